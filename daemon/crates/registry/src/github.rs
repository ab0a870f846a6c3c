//! Repositories on GitHub, named as shadcn names them: `owner/repo`, with an optional `#ref`.
//!
//! Such a name stands in an [`Address`] where a namespace would, so `acme/ui/button#v1` is the item `button` of the
//! registry `acme/ui#v1`. An id leaves the ref out: a project has an item once, at one ref.

use wensity_base::{Code, Error, Result};

use crate::Address;

/// The ref that means the default branch.
pub const DEFAULT_REF: &str = "HEAD";
const MAX_OWNER_BYTES: usize = 39;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GitHub<'a> {
    /// `owner/repo`
    pub repository: &'a str,
    pub reference: Option<&'a str>,
}

impl<'a> GitHub<'a> {
    /// `None` unless `text` is `owner/repo[#ref]`. The ref is not checked.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (repository, reference) = split_ref(text);
        let (owner, name) = repository.split_once('/')?;
        let is_word = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric());
        let is_owner = owner.len() <= MAX_OWNER_BYTES && owner.split('-').all(is_word);
        let is_name = !["", ".", ".."].contains(&name)
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
        (is_owner && is_name).then_some(Self { repository, reference })
    }

    /// The repository and the item's name of `owner/repo/name[#ref]`.
    pub(crate) fn of_item(text: &'a str) -> Option<(Self, &'a str)> {
        let (path, reference) = split_ref(text);
        let (slash, _) = path.match_indices('/').nth(1)?;
        Some((Self { reference, ..Self::parse(&path[..slash])? }, &path[slash + 1..]))
    }

    pub fn url(self) -> String {
        format!("https://github.com/{}.git", self.repository.trim_end_matches(".git"))
    }

    pub(crate) fn item(self, name: &str) -> Address {
        Address::named(&with_ref(self.repository, self.reference), name)
    }
}

pub fn split_ref(text: &str) -> (&str, Option<&str>) {
    text.split_once('#').map_or((text, None), |(start, reference)| (start, Some(reference)))
}

pub fn with_ref(text: &str, reference: Option<&str>) -> String {
    reference.map_or_else(|| text.to_owned(), |reference| format!("{text}#{reference}"))
}

/// Refuses what git would read as an option, a range or a pattern, and what a shell would act on in a hint.
pub fn check_ref(reference: &str, code: Code) -> Result<()> {
    let is_special = |it: char| !it.is_alphanumeric() && !"-_./@+=,#%".contains(it);
    if reference.is_empty() || reference.starts_with('-') || reference.contains(is_special) {
        let shown = reference.split('?').next().unwrap_or_default();
        return Err(Error::new(
            code,
            format!("`#{shown}` does not name a branch, a tag or a commit"),
        )
        .hint("write it like `#main` or `#v1.2.0`, or give a commit's whole hash"));
    }
    Ok(())
}

impl Address {
    /// The item's repository, if it is named as one on GitHub.
    pub fn github(&self) -> Option<GitHub<'_>> {
        GitHub::parse(self.namespace()?)
    }
}
