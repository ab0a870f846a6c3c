//! A project's theme, and what a plan does to its contrast.

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexSet;
use serde::Deserialize;
use wensity_base::{Code, Error, Result, paths};
use wensity_project::record::StoredRecord;
use wensity_project::{
    Draft, Family, Flag, Package, Project, Setting, Settings, package_stylesheet,
};
use wensity_source::script::{class_strings, is_script};
use wensity_theme::{Pair, Sheet, Source, UsedPairs, new_failures};

/// The stylesheet at `path` with the files that it imports, from packages too. One that is absent is empty.
pub fn read_sheet(draft: &Draft<'_>, project: &Project, path: &Utf8Path) -> Result<Sheet> {
    let source = |path: &Utf8Path| {
        Ok(Source { path: draft.shown(path), text: draft.text(path)?.unwrap_or_default() })
    };
    Sheet::parse(&source(path)?, &mut |importer, address| {
        let importer = paths::join(&draft.location.dir, importer);
        let file = imported(draft, project, &importer, address)
            .or_else(|| import_target(draft, project, &importer, address));
        file.map(|path| source(&path)).transpose()
    })
}

/// The text of the stylesheet at `path`, and of the workspace's files that it imports itself.
pub(crate) fn stylesheet_texts(
    draft: &Draft<'_>,
    project: &Project,
    path: &Utf8Path,
) -> Vec<String> {
    let text = draft.text(path).ok().flatten().unwrap_or_default();
    let addresses = wensity_source::css::imports(&text).unwrap_or_default();
    let files = addresses.iter().filter_map(|address| imported(draft, project, path, address));
    files.filter_map(|file| draft.text(&file).ok()?).chain([text]).collect()
}

/// Tries what bundlers try: a relative path even without `./`, an alias, and each with `.css`.
pub(crate) fn imported(
    draft: &Draft<'_>,
    project: &Project,
    importer: &Utf8Path,
    address: &str,
) -> Option<Utf8PathBuf> {
    let extension = if address.ends_with(".css") { "" } else { ".css" };
    let found = ["./", ""].into_iter().find_map(|prefix| {
        project.resolve_import(draft, importer, &format!("{prefix}{address}{extension}"))
    })?;
    // The files that a plan could write are the workspace's own.
    Some(draft.absolute(&draft.destination(&found).ok()?))
}

/// The name of the base colour whose tokens the project's shadcn items use; `None` if it does without tokens.
pub(crate) fn base_color(settings: &Settings) -> Option<&str> {
    const USUAL: &str = "neutral";
    if settings.family != Family::Shadcn {
        return Some(USUAL);
    }
    let is_name = |name: &&str| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    let name = settings.get(Setting::BaseColor).filter(is_name).unwrap_or(USUAL);
    settings.is_on(Flag::CssVariables).then_some(name)
}

/// `contrast` in `wensity.json`.
pub fn declared_pairs(project: &Project) -> Result<Vec<Pair>> {
    let Some(settings) = &project.wensity else { return Ok(Vec::new()) };
    Option::deserialize(&settings.json["contrast"]).map(Option::unwrap_or_default).map_err(
        |cause| {
            Error::new(Code::ConfigInvalid, format!("`wensity.json`: `contrast` is wrong: {cause}"))
                .hint(
                    r#"it is a list of `{ "foreground": "…", "background": "…", "kind": "text" }`"#,
                )
                .detail("file", "wensity.json")
        },
    )
}

/// Never fails the plan: a theme that cannot be read is no reason to refuse an install.
pub(crate) fn contrast_warnings(draft: &Draft<'_>, project: &Project) -> Vec<String> {
    new_contrast_failures(draft, project)
        .unwrap_or_else(|error| vec![format!("contrast was not checked: {error}")])
}

fn new_contrast_failures(draft: &Draft<'_>, project: &Project) -> Result<Vec<String>> {
    let mut paths =
        [Family::Wensity, Family::Shadcn].map(|it| project.layout(draft, it).css).to_vec();
    paths.dedup();
    let before = Draft::new(draft.files, draft.location);
    let mut warnings = Vec::new();
    for path in paths {
        let old = read_sheet(&before, project, &path)?;
        let new = read_sheet(draft, project, &path)?;
        warnings.extend(new_failures(&old, &new, &declared_pairs(project)?)?);
    }
    Ok(warnings)
}

/// The file that a stylesheet's `@import` of `target` loads, in the workspace or in an installed package.
pub(crate) fn import_target(
    draft: &Draft<'_>,
    project: &Project,
    importer: &Utf8Path,
    target: &str,
) -> Option<Utf8PathBuf> {
    Some(paths::join(importer.parent().unwrap_or(importer), target))
        .filter(|file| draft.is_file(file))
        .or_else(|| imported(draft, project, importer, target))
        .or_else(|| project.resolve_import(draft, importer, target))
        .or_else(|| in_a_package(draft, importer, target))
}

/// A theme may come from npm. What Tailwind and shadcn define there is only a default.
fn in_a_package(draft: &Draft<'_>, importer: &Utf8Path, target: &str) -> Option<Utf8PathBuf> {
    if ["tailwindcss", "shadcn"].contains(&Package::name_in(target)) {
        return None;
    }
    package_stylesheet(draft, importer, target).or_else(|| {
        let mut files =
            importer.ancestors().skip(1).map(|it| paths::join(&it.join("node_modules"), target));
        files.find(|file| draft.is_file(file))
    })
}

/// The pairs that the classes in the project's component folders and in its installed files draw.
pub fn used_pairs(draft: &Draft<'_>, project: &Project) -> UsedPairs {
    const SEARCH_DEPTH: usize = 4;
    const MAX_FILES: usize = 1000;
    let layout = project.layout(draft, Family::of(Some(project.default_registry())));
    let record = StoredRecord::read(draft).map(|stored| stored.record).unwrap_or_default();
    let recorded = record.items(&draft.location.key()).values().flat_map(|item| item.files.keys());
    let folders = [&layout.ui, &layout.wensity, &layout.components];
    let found = folders.into_iter().flat_map(|folder| draft.walk(&folder.path, SEARCH_DEPTH));
    let files: IndexSet<Utf8PathBuf> = recorded.map(|it| draft.absolute(it)).chain(found).collect();
    let prefix = layout.settings.get(Setting::ClassPrefix).unwrap_or_default();
    let mut pairs = UsedPairs::default();
    for path in files.iter().filter(|path| is_script(path.as_str())).take(MAX_FILES) {
        let bytes = draft.read_source(path).unwrap_or_default();
        let shown = draft.shown(path);
        for classes in class_strings(path.as_str(), &String::from_utf8_lossy(&bytes)) {
            pairs.add(&shown, classes, prefix);
        }
    }
    pairs
}

/// What a new `dark` variant does to the user's own classes, if they have any.
pub(crate) fn dark_variant_warning(draft: &Draft<'_>, project: &Project) -> Option<String> {
    const MAX_FILES: usize = 200;
    let files = draft.files.walk(&project.source_root, 3);
    let mut components =
        files.iter().filter(|it| matches!(it.extension(), Some("tsx" | "jsx"))).take(MAX_FILES);
    let has_dark_classes = |file: &&Utf8PathBuf| {
        let bytes = draft.original(file).ok().flatten();
        bytes.is_some_and(|it| String::from_utf8_lossy(&it).contains("dark:"))
    };
    let shown = draft.shown(components.find(has_dark_classes)?);
    Some(format!(
        "`dark:` classes, as in `{shown}`, now follow `class=\"dark\"` on `<html>`, and no longer the system's setting"
    ))
}
