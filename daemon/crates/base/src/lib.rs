//! The values that every daemon crate shares: errors, hashes, paths, change sets, limits and permissions.

mod change;
pub mod dotenv;
mod error;
mod hash;
mod item_id;
pub mod limits;
pub mod paths;
mod permissions;
mod rel_path;
mod suggest;

pub use change::{Change, ChangeSet};
pub use error::{Code, Error, ErrorData, Result};
pub use hash::Hash;
pub use item_id::ItemId;
pub use permissions::Permissions;
pub use rel_path::RelPath;
pub use suggest::suggest;
