//! The threads that plan and write, and how they fit under `ulimit -v`.

use std::time::Duration;

use tokio::runtime::Builder;
use wensity_platform::{daemon, glibc};

/// Parsers recurse on nested input. Only the pages that are touched take memory.
const STACK_BYTES: usize = 64 << 20;
const MAX_WORKERS: usize = 64;
const IDLE_LIFE: Duration = Duration::from_secs(60);

/// Under a cap on the address space, stacks get a third of it and the heap the rest.
pub(super) fn configure(runtime: &mut Builder) -> &mut Builder {
    let cap = daemon::address_space_limit();
    if cap.is_some() {
        glibc::share_one_heap();
        wensity_source::parallel::forbid();
    }
    let fitting = cap.unwrap_or(usize::MAX) / 3 / STACK_BYTES;
    runtime
        .thread_stack_size(STACK_BYTES)
        .thread_keep_alive(IDLE_LIFE)
        .max_blocking_threads(fitting.clamp(1, MAX_WORKERS))
}
