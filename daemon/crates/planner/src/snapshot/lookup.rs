//! From a name that someone typed to an installed item.

use wensity_base::{Code, Error, ItemId, Result, paths, suggest};
use wensity_registry::split_ref;

use super::Snapshot;

const MOST_SUGGESTIONS: usize = 5;

impl Snapshot<'_> {
    /// A bare name means the default registry's item, or else the only installed one of that name.
    pub(crate) fn find_installed(&self, name: &str) -> Result<ItemId> {
        let name = &*paths::text(name.trim().into());
        let name = if self.items().contains_key(name) { name } else { split_ref(name).0 };
        let items = self.items();
        let default = format!("{}/{name}", self.project.default_registry());
        let spellings = [name.to_owned(), default, format!("./{name}")].map(ItemId::new);
        if let Some(id) = spellings.into_iter().find(|id| items.contains_key(id)) {
            return Ok(id);
        }
        let named = |name: &str| Vec::from_iter(items.keys().filter(|id| id.name() == name));
        let suggestions = |ids: Vec<&ItemId>| {
            ids.into_iter().take(MOST_SUGGESTIONS).map(ItemId::to_string).collect()
        };
        match named(name).as_slice() {
            [only] => Ok((*only).clone()),
            [] => {
                let close = suggest(ItemId::new(name).name(), items.keys().map(ItemId::name));
                let hint = self.hint_at_other_projects().unwrap_or_else(|| {
                    "`wensity status` lists what is, and `wensity adopt` records components that another tool installed".to_owned()
                });
                Err(Error::new(Code::NotInstalled, format!("`{name}` is not installed here"))
                    .hint(hint)
                    .suggesting(suggestions(close.iter().flat_map(|name| named(name)).collect())))
            }
            several => Err(Error::new(
                Code::InvalidInput,
                format!("several installed items are called `{name}`"),
            )
            .suggesting(suggestions(several.to_vec()))),
        }
    }

    /// For a command at a workspace's root, when all the items belong to its apps.
    pub(crate) fn hint_at_other_projects(&self) -> Option<String> {
        let keys: Vec<&str> = self.record.keys().collect();
        (self.key == "." && self.items().is_empty() && !keys.is_empty()).then(|| {
            let apps = crate::wording::listed(&keys);
            format!("this workspace's items are installed in {apps}; name the app with `--cwd`")
        })
    }
}
