//! Addresses, HTTP policy, credentials, the item schema, the dependency closure and the embedded starter.

mod access;
mod address;
mod cache;
mod caller;
mod credentials;
mod endpoint;
mod fetch;
mod grants;
mod history;
mod http;
mod index;
mod item;
mod item_type;
mod locate;
mod preset;
mod query;
mod resolve;
mod retired;
mod session;
mod starter;
mod url_secrets;
mod variables;

pub use access::Authentication;
pub use address::{Address, SHADCN, STARTER, WENSITY, check_namespace};
pub use cache::{Cache, Freshness};
pub use caller::{Caller, Client};
pub use index::{Entry, Index};
pub use item::{CssVars, File, Font, Item, Meta};
pub use item_type::ItemType;
pub use preset::{Preset, base_of_style, is_preset, names_preset_font, shadcn_styles};
pub use resolve::{FILE_WITHOUT_CONTENT, Resolved, Role};
pub use retired::successor;
pub use session::{Config, Download, Registries, Session};
pub use starter::template;
