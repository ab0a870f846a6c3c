//! Addresses, HTTP policy, credentials, the item schema, the dependency closure and the embedded starter.

mod access;
mod address;
mod cache;
mod caller;
mod credentials;
mod endpoint;
mod fetch;
mod github;
mod grants;
mod history;
mod http;
mod index;
mod item;
mod item_type;
mod links;
mod listing;
mod locate;
mod pins;
mod preset;
mod query;
mod resolve;
mod retired;
mod session;
mod source;
mod starter;
mod typed;
mod url_secrets;
mod variables;

pub use access::Authentication;
pub use address::{
    Address, SHADCN, STARTER, WENSITY, check_namespace, is_item_name, namespace_for,
};
pub use cache::{Cache, Freshness};
pub use caller::{Caller, Client};
pub use endpoint::check_template;
pub use github::{DEFAULT_REF, GitHub, check_ref, split_ref, with_ref};
pub use index::{Entry, Index, Pagination};
pub use item::{CssVars, File, Font, Item, Meta};
pub use item_type::ItemType;
pub use pins::Pin;
pub use preset::{Preset, base_of_style, is_preset, names_preset_font, shadcn_styles};
pub use resolve::{FILE_WITHOUT_CONTENT, Resolved, Role};
pub use retired::successor;
pub use session::{Config, Download, Registries, Session};
pub use source::{
    GIT_PREFIX, Revision, Source, SourceItem, SourceKind, SourceReader, SourceRegistry,
};
pub use starter::template;
