//! Applies a change set: lock, staged write, rollback and recovery. It knows nothing of components.
//!
//! ```text
//! stage + back up → sync → journal.json → sync → swap each file → sync → verify → unlink the journal
//!     old ─────────────────┤├────────── either end can be reached ───────────────┤├──────────── new
//! ```

mod command_lock;
mod deleted;
mod disk;
mod interrupted;
mod local;
mod lock;
mod record;
mod recover;
mod stage;
mod swap;
mod write;

#[cfg(test)]
mod tests;

pub use command_lock::check_no_command_runs;
pub use interrupted::Interrupted;
pub use local::LocalFolder;
pub use lock::{ProjectLock, check_idle, create_root, has_journal};
pub use recover::{End, Outcome, Recovered};

/// Reads `bytes` as a journal, for fuzzing.
#[cfg(feature = "test-hooks")]
pub fn is_journal(bytes: &[u8]) -> bool {
    record::Journal::parse(bytes).is_ok()
}
