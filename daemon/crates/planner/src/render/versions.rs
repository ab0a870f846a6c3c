//! Fits an earlier version of an item's file to the project, exactly as today's version is fitted.

use wensity_base::{ItemId, Result};

use super::imports::Resolver;
use super::place::{Placed, place_all};
use super::{RenderedFile, render, render_file};
use crate::Sources;
use crate::snapshot::Snapshot;

/// Given an item, its file as it is rendered today and another text of that file: that text for this project.
pub(crate) type RenderVersion<'r> = dyn FnMut(&ItemId, &RenderedFile, &str) -> String + 'r;

pub(crate) fn with_version_renderer<T>(
    snapshot: &Snapshot<'_>,
    sources: &Sources,
    work: impl FnOnce(&mut RenderVersion<'_>) -> Result<T>,
) -> Result<T> {
    // What an old version imports and warns of lands here, and is of no interest.
    let mut notes = render(snapshot, sources, None)?;
    let (_, placed) = place_all(snapshot, &sources.items, None)?;
    let resolver = Resolver::new(snapshot, &sources.items, &placed);
    work(&mut |id, file, content| {
        let is_it = |it: &&Placed<'_>| notes[it.item].id == *id && it.file.path == file.source;
        let Some(today) = placed.iter().find(is_it) else { return content.to_owned() };
        let version =
            Placed { content, path: today.path.clone(), package: today.package.clone(), ..*today };
        let mut settings = today.package.transform_settings(sources);
        settings.strip_types = today.strips_types;
        render_file(snapshot, &resolver, &version, &settings, &mut notes[today.item])
    })
}
