//! Finds the version that a file was installed from.
//!
//! Only what the registry has published is considered, unless the user names a ref. Their first commit may already
//! hold edits, and an update would take those back if it were the base.

use wensity_base::ItemId;
use wensity_project::without_script_extension;

use super::{Evidence, PublishedFile, Version};
use crate::render::{RenderVersion, Rendered, RenderedFile};
use crate::snapshot::{Snapshot, Words};

/// Comparing words is cheap and comparing code is not, so only this many versions are fitted to the project…
const FITTED: usize = 10;
/// …and this many of those compared as code.
const COMPARED: usize = 3;
/// A revision that is less like the file is of another style, whose dates say nothing.
const EDITED_BACK_RESEMBLANCE: f32 = 0.8;

/// A file's base.
pub(super) struct Found {
    pub text: String,
    pub version: Version,
    /// From 0 to 1: how much the file looks like it. 0 if the two only share a name.
    pub resemblance: f32,
}

struct Candidate {
    text: String,
    version: Version,
    /// How many words the file has more or fewer.
    distance: usize,
}

struct Search<'s, 'r> {
    snapshot: &'s Snapshot<'s>,
    id: &'s ItemId,
    file: &'s RenderedFile,
    published: Vec<(&'s PublishedFile, Words)>,
    render: &'s mut RenderVersion<'r>,
}

pub(super) fn find_base(
    snapshot: &Snapshot<'_>,
    evidence: &Evidence,
    item: &Rendered<'_>,
    file: &RenderedFile,
    current: &str,
    render: &mut RenderVersion<'_>,
) -> Found {
    let versions = published_versions(evidence, item, file).iter();
    let published = versions.map(|version| (version, Words::of(&version.text))).collect();
    let mut search = Search { snapshot, id: &item.id, file, published, render };
    let earlier = evidence.revisions.get(&file.path).into_iter().flatten();
    let closest = search.closest(current, earlier.map(|text| &**text));
    let resemblance = Words::of(current).resemblance(&Words::of(&closest.text));
    let given =
        evidence.given_base.as_ref().and_then(|(name, texts)| Some((name, texts.get(&file.path)?)));
    match given {
        Some((name, text)) => {
            Found { text: text.to_string(), version: Version::Given(name.clone()), resemblance }
        }
        None => Found { text: closest.text, version: closest.version, resemblance },
    }
}

fn published_versions<'e>(
    evidence: &'e Evidence,
    item: &Rendered<'_>,
    file: &RenderedFile,
) -> &'e [PublishedFile] {
    let stem = without_script_extension(&file.source);
    let mut names =
        [stem.trim_end_matches("/index"), stem].into_iter().filter_map(|it| it.rsplit('/').next());
    let files =
        item.resolved.address.namespace().and_then(|namespace| evidence.published.get(namespace));
    names.find_map(|name| files?.get(name)).map_or(&[], Vec::as_slice)
}

impl Search<'_, '_> {
    fn closest<'t>(
        &mut self,
        current: &str,
        mut earlier: impl Iterator<Item = &'t str>,
    ) -> Candidate {
        let mut nearest = self.nearest(current, FITTED);
        if let Some(position) = self.position_of_equal(&nearest, current) {
            let equal = nearest.swap_remove(position);
            return self.edited_back_from(&equal, current, earlier).unwrap_or(equal);
        }
        let nearest = nearest.swap_remove(0);
        if self.published.is_empty() {
            return Candidate { version: Version::Unknown, ..nearest };
        }
        let installed = earlier.find_map(|revision| self.equal_to(revision));
        // The user's history settles it, unless they have since installed a far closer version and edited that
        // before committing it.
        let is_superseded = |installed: &Candidate| {
            is_newer(&nearest.version, &installed.version)
                && nearest.distance * 2 < Words::of(current).distance(&Words::of(&installed.text))
        };
        installed.filter(|installed| !is_superseded(installed)).unwrap_or(nearest)
    }

    /// An edit may take back a change of the registry's, and so make the file equal an older version. The user's
    /// history then has the newer one.
    fn edited_back_from<'t>(
        &mut self,
        equal: &Candidate,
        current: &str,
        earlier: impl Iterator<Item = &'t str>,
    ) -> Option<Candidate> {
        if self.snapshot.merger().same_code(self.file.path.as_str(), &self.file.text, current) {
            return None;
        }
        let words = Words::of(current);
        let is_close = |revision: &&str| {
            *revision != current
                && words.resemblance(&Words::of(revision)) >= EDITED_BACK_RESEMBLANCE
        };
        let installed =
            Vec::from_iter(earlier.filter(is_close).filter_map(|revision| self.equal_to(revision)));
        installed.into_iter().find(|it| {
            is_newer(&it.version, &equal.version)
                && self.position_of_equal(std::slice::from_ref(it), current).is_none()
        })
    }

    fn equal_to(&mut self, revision: &str) -> Option<Candidate> {
        let mut candidates = self.nearest(revision, COMPARED);
        Some(candidates.swap_remove(self.position_of_equal(&candidates, revision)?))
    }

    /// Today's version and the `count` published ones that are most like `text`, the nearest first.
    fn nearest(&mut self, text: &str, count: usize) -> Vec<Candidate> {
        let words = Words::of(text);
        let mut ranked: Vec<(usize, &PublishedFile)> = self
            .published
            .iter()
            .map(|(version, its_words)| (words.distance(its_words), *version))
            .collect();
        ranked.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.date.cmp(&one.1.date)));
        let fitted = ranked.into_iter().take(count).map(|(_, version)| {
            (
                (self.render)(self.id, self.file, &version.text),
                Version::Published(version.date.clone()),
            )
        });
        let all = fitted.chain([(self.file.text.clone(), Version::Current)]);
        let measured = all.map(|(text, version)| Candidate {
            distance: words.distance(&Words::of(&text)),
            text,
            version,
        });
        let mut candidates: Vec<Candidate> = measured.collect();
        candidates.sort_by_key(|candidate| candidate.distance);
        candidates
    }

    fn position_of_equal(&self, nearest: &[Candidate], text: &str) -> Option<usize> {
        let says_the_same = |it: &Candidate| {
            self.snapshot.merger().same_code(self.file.path.as_str(), &it.text, text)
        };
        nearest.iter().take(COMPARED).position(says_the_same)
    }
}

fn is_newer(one: &Version, other: &Version) -> bool {
    match (one, other) {
        (Version::Published(one), Version::Published(other)) => one > other,
        (one, other) => *one == Version::Current && *other != Version::Current,
    }
}
