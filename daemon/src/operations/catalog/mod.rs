//! Finding items, and reading about them. None of it changes a project.

mod conventions;
mod install_command;
mod item;
mod item_source;
mod own;
mod search;
mod server_matches;
mod shelves;
mod stand_in;
mod suggestions;
mod view;

use std::collections::BTreeSet;
use std::sync::Arc;

use wensity_base::Result;
use wensity_catalog::conventions::Library;
use wensity_project::record::StoredRecord;
use wensity_project::{Draft, Project, Seen, Setting};
use wensity_proto::v1::ItemDocs;
use wensity_registry::{Cache, Meta, base_of_style};

pub(super) use self::conventions::run as conventions;
pub(super) use self::install_command::run as install_command;
pub(super) use self::item::{run as item, run_for_several as items};
pub(super) use self::own::{ensure_none_is_own, name_to_adopt, own_id};
pub(super) use self::search::run as search;
pub(super) use self::suggestions::suggesting;
pub(super) use self::view::view;
use crate::scope::CallScope;

const PRO: &str = "pro";
const FREE: &str = "free";

pub(crate) struct Caches {
    /// By the hash of the registry's index, so an entry is never stale.
    indexes: Cache<Arc<wensity_catalog::Index>>,
    /// Each with what it was read from, so that an edit or an install shows at once.
    docs: Cache<Arc<(ItemDocs, Seen)>>,
}

impl Default for Caches {
    fn default() -> Self {
        Self { indexes: Cache::new(32), docs: Cache::new(256) }
    }
}

/// A damaged lockfile is for `status` to report: the catalogue only goes without its marks.
async fn installed_ids(scope: &CallScope) -> BTreeSet<String> {
    let Some(reader) = &scope.reader else { return BTreeSet::new() };
    let ids = reader.read(|context| {
        let record = StoredRecord::read(&Draft::new(context.files, context.location))?.record;
        Result::Ok(record.items(&context.location.key()).keys().map(ToString::to_string).collect())
    });
    ids.await.unwrap_or_default()
}

/// What `components.json` says that the project's components are built on.
fn configured_library(project: &Project) -> Option<Library> {
    Library::named(base_of_style(project.shadcn.as_ref()?.get(Setting::Style)?))
}

fn tier(is_pro: bool) -> String {
    if is_pro { PRO } else { FREE }.to_owned()
}

fn access_label(is_pro: bool, has_access: impl FnOnce() -> bool) -> String {
    match is_pro {
        false => "Free",
        true if has_access() => "Pro",
        true => "Needs Pro",
    }
    .to_owned()
}

/// Some registries list the tier among the categories.
fn category(meta: &Meta, categories: &[String]) -> String {
    let is_tier = |name: &str| [PRO, FREE].iter().any(|tier| name.eq_ignore_ascii_case(tier));
    meta.category.iter().chain(categories).find(|name| !is_tier(name)).cloned().unwrap_or_default()
}

/// `@scope/name` of `@scope/name@^1`.
fn package_name(spec: &str) -> &str {
    spec.match_indices('@').find(|(at, _)| *at > 0).map_or(spec, |(at, _)| &spec[..at])
}
