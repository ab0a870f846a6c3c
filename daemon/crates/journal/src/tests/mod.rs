mod model;
#[cfg(unix)]
mod real;
mod sweep;

use std::sync::Arc;

use wensity_base::{Change, ChangeSet, Hash, RelPath};

use self::model::Tree;

/// A write that modifies, creates and deletes, in old folders and new ones.
const FILES: [(&str, Option<&str>, Option<&str>); 7] = [
    ("lib/gone.ts", Some("export const gone = 1\n"), None),
    ("package.json", Some("{}\n"), Some("{}\n")),
    ("src/index.css", Some("body { margin: 0 }\n"), Some("body { margin: 0 }\n:root { --a: 1 }\n")),
    ("src/ui/button.tsx", None, Some("export const Button = 1\n")),
    ("src/ui/parts/icon.tsx", None, Some("export const Icon = 1\n")),
    ("styles/theme.css", Some("a { color: red }\n"), Some("a { color: blue }\n")),
    ("wensity.lock", None, Some("{ \"lockfileVersion\": 1 }\n")),
];

fn old_tree() -> Tree {
    FILES.iter().filter_map(|(path, old, _)| Some(((*path).to_owned(), (*old)?.into()))).collect()
}

fn new_tree() -> Tree {
    FILES.iter().filter_map(|(path, _, new)| Some(((*path).to_owned(), (*new)?.into()))).collect()
}

fn changes() -> ChangeSet {
    let changed = FILES.iter().filter(|(_, old, new)| old != new);
    let change = |old: Option<&str>, new: Option<&str>| Change {
        before: old.map(Hash::of),
        after: new.map(|text| Arc::from(text.as_bytes())),
    };
    changed.map(|(path, old, new)| (RelPath::new(path).unwrap(), change(*old, *new))).collect()
}
