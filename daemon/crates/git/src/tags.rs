//! Orders the tags that name versions.

use std::cmp::Reverse;

/// `ui@1.2.0-beta.3` is of the series `ui@`, with the numbers 1 and 2 and the prerelease `beta.3`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Version<'a> {
    series: &'a str,
    /// Without trailing zeros, so that `v1` and `v1.0.0` are one version.
    numbers: Vec<u64>,
    /// A release comes after its prereleases.
    is_release: bool,
    prerelease: Vec<Result<u64, &'a str>>,
}

impl<'a> Version<'a> {
    fn of(tag: &'a str) -> Option<Self> {
        let name = tag.rfind(['/', '@']).map_or(0, |separator| separator + 1);
        let (series, version) =
            tag.split_at(name + tag[name..].find(|it: char| it.is_ascii_digit())?);
        let mut parts = version.split('+').next()?.split(['.', '-']).peekable();
        let mut numbers = Vec::new();
        while let Some(number) = parts.peek().and_then(|part| part.parse().ok()) {
            numbers.push(number);
            parts.next();
        }
        numbers.first()?;
        while numbers.pop_if(|number| *number == 0).is_some() {}
        let prerelease: Vec<_> = parts.map(|part| part.parse().map_err(|_| part)).collect();
        let series = series.trim_end_matches('v');
        Some(Self { series, numbers, is_release: prerelease.is_empty(), prerelease })
    }
}

/// Those of `tags` that are later versions of `current`, the latest first. Prereleases count only after a prerelease.
pub(crate) fn newer<'a>(current: &str, tags: impl Iterator<Item = &'a str>) -> Vec<String> {
    let Some(current) = Version::of(current) else { return Vec::new() };
    let mut newer: Vec<_> =
        tags.filter_map(|tag| Some((Reverse(Version::of(tag)?), tag))).collect();
    newer.retain(|(Reverse(it), _)| {
        it.series == current.series && *it > current && (it.is_release || !current.is_release)
    });
    newer.sort();
    newer.into_iter().map(|(_, tag)| tag.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn later_versions_of_the_same_series_are_newer() {
        let tags = "v1 v1.2.0 v1.10.0 2.0.0-rc.2 v2.0.0-rc.10 v2.0.0 ui@3.0.0 ui@3.1.0 spring";
        let newer = |current| super::newer(current, tags.split(' ')).join(" ");
        assert_eq!(newer("v1.0.0"), "v2.0.0 v1.10.0 v1.2.0");
        assert_eq!(newer("v2.0.0-rc.2"), "v2.0.0 v2.0.0-rc.10");
        assert_eq!(newer("ui@3.0.0"), "ui@3.1.0");
        assert_eq!(newer("v2.0.0"), "");
        assert_eq!(newer("spring"), "");
    }
}
