//! `@starter` and the app templates, embedded from `starter/`.

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use serde_json::Value;
use wensity_base::Hash;

use crate::{Index, Item};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");
static LISTING: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(text("registry.json")).expect("the starter is JSON"));
static INDEX: LazyLock<Arc<Index>> = LazyLock::new(|| {
    Arc::new(
        Index::parse(text("registry.json").as_bytes(), "@starter")
            .expect("the starter has an index"),
    )
});

fn text(path: &str) -> &'static str {
    FILES
        .get_file(path)
        .and_then(|file| file.contents_utf8())
        .expect("the starter has every file that it names")
}

pub(crate) fn index() -> Arc<Index> {
    INDEX.clone()
}

/// Built as a registry would build it, and read by the same parser.
pub(crate) fn item(name: &str) -> Option<(Item, Hash)> {
    let mut built = LISTING["items"].as_array()?.iter().find(|item| item["name"] == name)?.clone();
    for file in built["files"].as_array_mut().into_iter().flatten() {
        file["content"] = text(file["path"].as_str()?).into();
    }
    let [stylesheet, example] =
        ["stylesheet", "example"].map(|key| built["meta"][key].as_str().map(text));
    let json = built.to_string();
    let item = Item {
        stylesheet,
        example,
        ..Item::parse(json.as_bytes(), name).expect("the starter's items are valid")
    };
    Some((item, Hash::of(json + stylesheet.unwrap_or_default())))
}

/// Each file of an app template, by its path in the app.
pub fn template(name: &str) -> Option<Vec<(String, &'static str)>> {
    let root = FILES
        .get_dir("templates")?
        .dirs()
        .find(|directory| directory.path().file_name() == Some(name.as_ref()))?;
    let mut files = Vec::new();
    let mut directories = vec![root];
    while let Some(directory) = directories.pop() {
        directories.extend(directory.dirs());
        for file in directory.files() {
            // Under its own name it would hide files from this repository.
            let path = file
                .path()
                .strip_prefix(root.path())
                .ok()?
                .to_str()?
                .replace('\\', "/")
                .replace("_gitignore", ".gitignore");
            files.push((path, file.contents_utf8()?));
        }
    }
    Some(files)
}
