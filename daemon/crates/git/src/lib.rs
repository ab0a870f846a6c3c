//! Reads git repositories through the user's own `git`. This crate chooses the arguments and reads the output; a
//! [`Git`] runs them. Every function blocks.

mod changes;
mod checkout;
mod command;
mod mirror;
mod objects;
mod published;
mod remote;
mod tags;
mod tree;

pub use checkout::Checkout;
pub use command::{Access, Command, Failure, Git};
pub use mirror::Cache;
pub use published::{History, Version, Wanted, name_of, published_history};
pub use remote::Remote;
pub use tree::{Tree, TreeFailure, TreeFile};
