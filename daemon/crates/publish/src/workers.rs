//! Spreads the reading and parsing of many files over the cores.

use std::num::NonZero;
use std::{panic, thread};

/// The parser counts on a stack as large as that of the daemon's own workers.
const STACK_BYTES: usize = 64 << 20;
const MAX_THREADS: usize = 8;
/// For fewer, a thread costs more than it saves.
const INPUTS_A_THREAD: usize = 32;

/// The results are in the order of `inputs`.
pub(crate) fn map<I: Sync, O: Send>(inputs: &[I], work: impl Fn(&I) -> O + Sync) -> Vec<O> {
    let run = |inputs: &[I]| inputs.iter().map(&work).collect::<Vec<O>>();
    if inputs.len() <= INPUTS_A_THREAD {
        return run(inputs);
    }
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
    let mut shares = inputs.chunks(inputs.len().div_ceil(threads).max(INPUTS_A_THREAD));
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let spawn = |share| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, move || run(share)).map_err(|_| share)
        };
        let others: Vec<_> = shares.map(spawn).collect();
        let mut outputs = run(own);
        for other in others {
            outputs.extend(match other {
                Ok(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
                // Under a cap on the address space there may be no room for another stack.
                Err(share) => run(share),
            });
        }
        outputs
    })
}
