//! A project's theme, and what a plan does to its contrast.

use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;
use wensity_base::{Code, Error, Result, paths};
use wensity_project::{Draft, Family, Project};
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
