//! The service: socket, request handling, plan records and the lock manager. It wires the crates under
//! `crates/` together and holds no domain logic.

mod apps;
mod call;
mod change;
mod clock;
mod download;
mod error;
mod evidence;
mod git;
mod hub;
mod locks;
mod operations;
mod process;
mod refs;
mod scope;
mod service;
mod sources;
mod state;
mod test_hooks;
mod typed_names;

pub use process::main;
