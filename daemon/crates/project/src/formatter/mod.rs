//! What the project's formatter would make of a new file. No formatter is run, and no config is executed.

mod biome;
mod editorconfig;
mod prettier;

use std::cell::RefCell;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::Value;
use wensity_base::paths;
use wensity_source::merge::Format;

use crate::aliases::{Aliases, Mapping};
use crate::package::split_specifier;
use crate::workspace::Workspace;
use crate::{Draft, deno, find_script};

enum Tool {
    /// Or oxfmt, which has the same options.
    Prettier,
    Biome,
    Deno,
}

struct Config {
    tool: Tool,
    folder: Utf8PathBuf,
    json: Value,
}

/// The formatter's config for each folder that has been asked about.
#[derive(Default)]
pub struct Formatters(RefCell<HashMap<Utf8PathBuf, Option<Rc<Config>>>>);

impl Formatters {
    /// `None` if the file has no formatter, or its formatter ignores it. A config that cannot be read counts as none.
    pub fn format_of(&self, draft: &Draft<'_>, file: &Utf8Path) -> Option<Format> {
        let config = folders_above(draft, file).find_map(|folder| {
            let read = || Config::read(draft, folder).map(Rc::new);
            self.0.borrow_mut().entry(folder.to_owned()).or_insert_with(read).clone()
        })?;
        match config.tool {
            Tool::Prettier => prettier::format(draft, &config, file),
            Tool::Biome => biome::format(draft, &config, file),
            Tool::Deno => deno_format(&config, file),
        }
    }
}

impl Config {
    /// Where both are set up, Biome is there to lint.
    fn read(draft: &Draft<'_>, folder: &Utf8Path) -> Option<Self> {
        let of_deno = || {
            let options = deno::Config::read(draft, folder).ok()??.json["fmt"].take();
            options.is_object().then_some((Tool::Deno, options))
        };
        let (tool, json) = (prettier::read(draft, folder).map(|json| (Tool::Prettier, json)))
            .or_else(|| Some((Tool::Biome, biome::read(draft, folder)?)))
            .or_else(of_deno)?;
        Some(Self { tool, folder: folder.to_owned(), json })
    }

    /// Whether `patterns`, one or a list of them, cover `file`.
    fn covers(&self, patterns: &Value, file: &Utf8Path) -> bool {
        covers(&self.folder, strings(patterns), file)
    }
}

fn deno_format(config: &Config, file: &Utf8Path) -> Option<Format> {
    let options = &config.json;
    let format = Format {
        single_quotes: options["singleQuote"].as_bool().or(Some(false)),
        semicolons: options["semiColons"].as_bool().or(Some(true)),
        tabs: options["useTabs"].as_bool().or(Some(false)),
        indent_width: number(&options["indentWidth"]).or(Some(2)),
        ..Format::default()
    };
    (!config.covers(&options["exclude"], file)).then_some(format)
}

/// The nearest first, up to the workspace's root.
fn folders_above<'a>(
    draft: &'a Draft<'_>,
    file: &'a Utf8Path,
) -> impl Iterator<Item = &'a Utf8Path> {
    file.ancestors().skip(1).take_while(|folder| folder.starts_with(&draft.location.root))
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    values.iter().filter_map(Value::as_str)
}

/// YAML and `.editorconfig` give numbers as text.
fn number(value: &Value) -> Option<usize> {
    let number = value.as_u64().or_else(|| value.as_str()?.parse().ok())?;
    usize::try_from(number).ok().filter(|width| (1..=24).contains(width))
}

/// As in a `.gitignore`: a pattern without a slash matches at any depth, and a later `!` takes a match back.
fn covers<'a>(folder: &Utf8Path, patterns: impl Iterator<Item = &'a str>, file: &Utf8Path) -> bool {
    let mut builder = GitignoreBuilder::new(folder);
    for pattern in patterns {
        // A pattern that is no glob covers nothing.
        let _ = builder.add_line(None, pattern.strip_prefix("./").unwrap_or(pattern));
    }
    let matcher = builder.build().unwrap_or_else(|_| Gitignore::empty());
    matcher.matched_path_or_any_parents(file, false).is_ignore()
}

/// The file that a config names as its base: a path, or a package of the workspace or of `node_modules`.
fn shared_config(draft: &Draft<'_>, folder: &Utf8Path, specifier: &str) -> Option<Utf8PathBuf> {
    if specifier.starts_with('.') {
        return Some(paths::join(folder, specifier));
    }
    let (name, subpath) = split_specifier(specifier);
    let mut installed = folder.ancestors().map(|above| above.join("node_modules").join(name));
    let member = || {
        let workspace = Workspace::read(draft, &draft.location.root).ok()??;
        Some(workspace.member(draft, name)?.0)
    };
    let package = installed.find(|package| draft.is_directory(package)).or_else(member)?;
    let manifest = draft.json(&package.join("package.json")).ok()??;
    let exports = Aliases { mappings: Mapping::of_manifest(&manifest["exports"], name, &package) };
    let file = subpath.strip_prefix('/').or(manifest["main"].as_str()).unwrap_or("index");
    let path = exports.resolve(specifier).unwrap_or_else(|| paths::join(&package, file));
    find_script(draft, &path)
}
