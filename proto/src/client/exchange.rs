//! One call, from its request through its events to its reply.

use std::time::Duration;

use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

use super::command::{self, CommandOutput};
use super::git;
use super::stream::Stream;
use crate::v1::reply::Outcome;
use crate::v1::{
    Answer, ClientMessage, Command, Question, Request, client_message, server_message,
};

/// Work that ends sooner shows no progress at all.
const FIRST_TICK: Duration = Duration::from_millis(200);
const TICK: Duration = Duration::from_millis(100);

/// What a front end does with the events of a call.
pub trait Frontend {
    fn is_interactive(&self) -> bool {
        false
    }

    fn progress(&mut self, _text: String) {}

    /// How far the step that `progress` named has come.
    fn progress_detail(&mut self, _text: &str) {}

    /// Called before git may ask for credentials on the terminal.
    fn release_terminal(&mut self) {}

    /// Called ten times a second while the work lasts.
    fn tick(&mut self) {}

    /// The index of the choice made. The first is the safe one.
    fn ask(&mut self, _question: &Question) -> usize {
        0
    }

    /// Called before the command runs.
    fn prepare_command(&mut self, _command: &Command) -> CommandOutput {
        CommandOutput::Captured
    }
}

/// Shows nothing and agrees to nothing.
pub struct Unattended;

impl Frontend for Unattended {}

pub(super) enum Ending {
    Replied(Box<Outcome>),
    OutOfReach,
    Lost,
}

pub(super) async fn run(
    mut stream: Stream,
    request: Request,
    frontend: &mut impl Frontend,
) -> Ending {
    use client_message::Kind as Sent;
    use server_message::Kind as Event;

    // A send fails only once the stream is closed, which the next read reports.
    let send = |kind| drop(stream.outgoing.send(ClientMessage { kind: Some(kind) }));
    let mut ticks = interval_at(Instant::now() + FIRST_TICK, TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    send(Sent::Request(request));
    let mut command_lock = None;
    loop {
        let Ok(Some(message)) = ticking(stream.incoming.message(), &mut ticks, frontend).await
        else {
            return Ending::Lost;
        };
        match message.kind {
            Some(Event::Reply(reply)) => {
                return reply.outcome.map(Box::new).map_or(Ending::Lost, Ending::Replied);
            }
            Some(Event::OutOfReach(_)) => return Ending::OutOfReach,
            Some(Event::Progress(text)) => frontend.progress(text),
            Some(Event::Question(question)) => {
                send(Sent::Answer(Answer {
                    choice: frontend.ask(&question).try_into().unwrap_or(0),
                }));
            }
            Some(Event::CommandLock(file)) => command_lock = Some(file),
            Some(Event::Run(command)) => {
                let running =
                    command::run(&command, frontend.prepare_command(&command), command_lock.take());
                send(Sent::Outcome(ticking(running, &mut ticks, frontend).await));
            }
            Some(Event::RunGit(command)) => {
                let send_stdout = |piece| send(Sent::GitStdout(piece));
                send(Sent::GitExit(git::run(&command, send_stdout, &mut ticks, frontend).await));
            }
            // An event of a newer daemon.
            None => {}
        }
    }
}

async fn ticking<T>(
    work: impl Future<Output = T>,
    ticks: &mut Interval,
    frontend: &mut impl Frontend,
) -> T {
    let mut work = std::pin::pin!(work);
    loop {
        tokio::select! {
            output = &mut work => return output,
            _ = ticks.tick() => frontend.tick(),
        }
    }
}
