//! Which paths of a registry's repository hold what it published. The repository also has the registry's site, its
//! tests and its templates, with files of the same names that nobody was ever sent.

use std::collections::{HashMap, HashSet};

/// Nothing below these is published. `bases` holds what shadcn builds its styles from.
const UNPUBLISHED: [&str; 14] = [
    "__fixtures__",
    "__registry__",
    "__tests__",
    "bases",
    "e2e",
    "example",
    "examples",
    "fixtures",
    "node_modules",
    "template",
    "templates",
    "test",
    "tests",
    "ui-rtl",
];
/// Every site has folders and files of these names, so the name alone says nothing.
const COMMON_FOLDERS: [&str; 7] = ["", "app", "components", "hooks", "lib", "src", "utils"];
const COMMON_NAMES: [&str; 4] = ["index", "layout", "page", "route"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Source,
    BuiltItem,
}

impl Kind {
    pub(super) fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "tsx" | "ts" | "jsx" | "js" => Some(Self::Source),
            "json" => Some(Self::BuiltItem),
            _ => None,
        }
    }
}

/// The items and files whose earlier versions are looked for.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    items: HashSet<String>,
    /// The paths that the items give their files today, by [`name_of`].
    files: HashMap<String, Vec<String>>,
}

impl Wanted {
    pub fn add_file(&mut self, item: &str, path: &str) {
        if Kind::of(path) == Some(Kind::Source) {
            self.items.insert(name_of(item).to_owned());
            self.files.entry(name_of(path).to_owned()).or_default().push(path.to_owned());
        }
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        Kind::of(path) == Some(Kind::Source) && self.files.contains_key(name_of(path))
    }

    /// What the repository's `path` holds, if it is wanted and was published.
    pub(super) fn kind_at(&self, path: &str) -> Option<Kind> {
        let name = name_of(path);
        let today = self.files.get(name);
        if today.is_none() && !self.items.contains(name) {
            return None;
        }
        let kind = Kind::of(path)?;
        let folders = folders_of(path);
        let is_published = match kind {
            Kind::BuiltItem => !is_set_apart(&folders),
            Kind::Source => today?.iter().any(|today| {
                is_same_place(path, today)
                    || (!is_set_apart(&folders) && may_have_moved(path, today))
            }),
        };
        is_published.then_some(kind)
    }
}

/// A file's name without folder or extension. `NAME/index.tsx` is named after its folder.
pub fn name_of(path: &str) -> &str {
    without_ending(path).rsplit('/').next().unwrap_or_default()
}

fn without_ending(path: &str) -> &str {
    let stem = Kind::of(path).and(path.rsplit_once('.')).map_or(path, |(stem, _)| stem);
    stem.strip_suffix("/index").unwrap_or(stem)
}

fn folders_of(path: &str) -> Vec<&str> {
    without_ending(path).rsplit_once('/').map_or(Vec::new(), |(it, _)| it.split('/').collect())
}

fn is_set_apart(folders: &[&str]) -> bool {
    // Many registries are served by their documentation's site.
    let mut from_docs = folders.iter().skip_while(|folder| **folder != "docs").peekable();
    let is_docs =
        from_docs.peek().is_some() && !from_docs.any(|it| ["public", "r", "registry"].contains(it));
    is_docs || folders.iter().any(|folder| UNPUBLISHED.contains(folder))
}

/// An item's paths start from its site's folder, which may lie anywhere. `lib/utils.ts` is too short to tell by.
fn is_same_place(path: &str, today: &str) -> bool {
    match without_ending(path).strip_suffix(without_ending(today)) {
        Some("") => true,
        Some(site) => {
            site.ends_with('/') && folders_of(today).len() >= 2 && !is_set_apart(&folders_of(site))
        }
        None => false,
    }
}

fn may_have_moved(path: &str, today: &str) -> bool {
    let folders = folders_of(path);
    let Some((folder, above)) = folders.split_last() else { return false };
    let is_namesake = folders_of(today).last() == Some(folder) && !COMMON_FOLDERS.contains(folder);
    let is_in_registry = above.contains(&"registry") || folders == ["registry"];
    !COMMON_NAMES.contains(&name_of(path)) && (*folder == "ui" || is_namesake || is_in_registry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_published_is_wanted() {
        let mut wanted = Wanted::default();
        wanted.add_file("button", "registry/plain/ui/button.tsx");
        wanted.add_file("utils", "lib/utils.ts");
        wanted.add_file("login", "registry/blocks/login/page.tsx");
        wanted.add_file("globe", "registry/magic/globe/index.tsx");
        for (path, is_wanted) in [
            ("apps/www/components/ui/button.tsx", true),
            ("apps/www/registry/bold/ui/button/index.tsx", true),
            ("apps/www/styles/bold/ui/button.jsx", true),
            ("apps/docs/public/r/button.json", true),
            ("apps/docs/registry/plain/ui/button.tsx", true),
            ("apps/www/registry/bold/lib/utils.ts", true),
            ("apps/www/registry/blocks/login/page.tsx", true),
            ("public/r/login.json", true),
            ("components/magic/globe.tsx", true),
            ("apps/www/lib/utils.ts", false),
            ("packages/cli/src/registry/utils.ts", false),
            ("apps/www/components/button.tsx", false),
            ("apps/www/registry/blocks/other/page.tsx", false),
            ("apps/www/registry/plain/ui/card.tsx", false),
            ("docs/components/ui/button.tsx", false),
            ("templates/next/components/ui/button.tsx", false),
            ("test/fixtures/registry/plain/ui/button.tsx", false),
            ("test/fixtures/r/button.json", false),
        ] {
            assert_eq!(wanted.kind_at(path).is_some(), is_wanted, "{path}");
        }
    }
}
