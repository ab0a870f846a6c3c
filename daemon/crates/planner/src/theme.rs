//! A project's theme, and what a plan does to its contrast.

use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;
use wensity_base::{Code, Error, Result, paths};
use wensity_project::{Draft, Family, Flag, Package, Project, Setting, Settings};
use wensity_theme::{Pair, Sheet, Source, new_failures};

/// The stylesheet at `path` with the workspace's files that it imports. One that is absent is empty.
pub fn read_sheet(draft: &Draft<'_>, project: &Project, path: &Utf8Path) -> Result<Sheet> {
    let source = |path: &Utf8Path| {
        Ok(Source { path: draft.shown(path), text: draft.text(path)?.unwrap_or_default() })
    };
    Sheet::parse(&source(path)?, &mut |importer, address| {
        let importer = paths::join(&draft.location.dir, importer);
        imported(draft, project, &importer, address).map(|path| source(&path)).transpose()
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
    importer.ancestors().skip(1).find_map(|folder| {
        let path = paths::join(&folder.join("node_modules"), target);
        let Some(manifest) = draft.json(&path.join("package.json")).ok()? else {
            return draft.is_file(&path).then_some(path);
        };
        let exports = &manifest["exports"];
        let entry =
            [&exports["."]["style"], &exports["."], exports, &manifest["style"], &manifest["main"]];
        let entry =
            entry.into_iter().filter_map(|it| it.as_str()).find(|it| it.ends_with(".css"))?;
        Some(paths::join(&path, entry))
    })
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
