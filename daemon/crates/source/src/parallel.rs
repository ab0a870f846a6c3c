//! Spreads the work on many files over the cores.

use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{panic, thread};

/// The parser counts on a stack as large as that of the daemon's own workers.
const STACK_BYTES: usize = 64 << 20;
const MAX_THREADS: usize = 8;
/// For fewer, a thread costs more than it saves.
const INPUTS_A_THREAD: usize = 8;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
static IS_ALLOWED: AtomicBool = AtomicBool::new(true);

/// Keeps all later work on its caller's thread, for a process that has no address space to spare for more stacks.
pub fn forbid() {
    IS_ALLOWED.store(false, Ordering::Relaxed);
}

/// The results are in the order of `inputs`.
pub fn map<I: Sync, O: Send>(inputs: &[I], work: impl Fn(&I) -> O + Sync) -> Vec<O> {
    map_beside(inputs, work, || ()).0
}

/// As [`map`], but the caller's thread runs `own_work` before it helps.
pub fn map_beside<I: Sync, O: Send, T>(
    inputs: &[I],
    work: impl Fn(&I) -> O + Sync,
    own_work: impl FnOnce() -> T,
) -> (Vec<O>, T) {
    // Files differ much in size, so each thread takes the next one when it is free.
    let next = AtomicUsize::new(0);
    let take = || {
        let position = next.fetch_add(1, Ordering::Relaxed);
        Some((position, work(inputs.get(position)?)))
    };
    let take_all = || std::iter::from_fn(take).collect::<Vec<_>>();
    let (mut outputs, own_result) = thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_all);
        let helpers: Vec<_> = (1..threads_for(inputs.len())).flat_map(spawn).collect();
        let own_result = own_work();
        let mut outputs = take_all();
        for helper in helpers {
            outputs.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        (outputs, own_result)
    });
    outputs.sort_by_key(|(position, _)| *position);
    (outputs.into_iter().map(|(_, output)| output).collect(), own_result)
}

fn threads_for(inputs: usize) -> usize {
    match IS_ALLOWED.load(Ordering::Relaxed) {
        true => (inputs / INPUTS_A_THREAD).min(*CORES).min(MAX_THREADS),
        false => 1,
    }
}

#[test]
fn results_keep_the_order_of_their_inputs() {
    for count in [0, 1, 16, 5_000] {
        let inputs = Vec::from_iter(0..count);
        let (outputs, own_result) = map_beside(&inputs, ToString::to_string, || "own");
        assert_eq!(outputs, Vec::from_iter(inputs.iter().map(ToString::to_string)));
        assert_eq!(own_result, "own");
    }
}
