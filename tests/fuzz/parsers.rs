//! The fuzz targets. `run` builds this file, and `PARSER` chooses one.
#![no_main]

use std::sync::LazyLock;

use wensity_project::lockfile::Lockfile;
use wensity_registry::{Address, Item, WENSITY};
use wensity_source::css::{self, Brought, ItemCss, Outcome, Piece, Replace, Tailwind, Wanted};
use wensity_source::merge::{has_conflict_markers, merge, same_code};

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("address") => address,
    Ok("item") => item,
    Ok("css") => stylesheet,
    Ok("journal") => |bytes| _ = wensity_journal::is_journal(bytes),
    Ok("lockfile") => |bytes| _ = Lockfile::parse("wensity.lock", &String::from_utf8_lossy(bytes)),
    Ok("merge") => three_versions,
    _ => panic!("`PARSER` is one of address, item, css, journal, lockfile and merge"),
});

static SEED_PIECES: LazyLock<Vec<Piece>> = LazyLock::new(|| {
    pieces(&Item::parse(include_bytes!("seeds/item.json"), "seed").unwrap(), Tailwind::V4).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

/// A name becomes part of a URL or a path, and cannot leave its place there.
fn address(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let Ok(address) = Address::parse(&text, WENSITY, "/app/src".into()) else { return };
    address.id("/app".into());
    if let Address::Named { name, .. } = address {
        assert!(!name.contains(['?', '#', '%', '\\', '$', '{']));
        assert!(name.split('/').all(|part| !["", ".", ".."].contains(&part)));
    }
}

/// Any item, and its CSS into a fixed stylesheet.
fn item(bytes: &[u8]) {
    let Ok(item) = Item::parse(bytes, "item.json") else { return };
    let tailwind = if bytes.len() % 2 == 0 { Tailwind::V4 } else { Tailwind::V3 };
    if let Ok(pieces) = pieces(&item, tailwind) {
        edit(include_str!("seeds/css.css"), &pieces, item.is_pro(), Replace::Never);
    }
}

/// A fixed item's CSS into any stylesheet.
fn stylesheet(bytes: &[u8]) {
    let replace = if bytes.len() % 4 < 2 { Replace::Never } else { Replace::Always };
    edit(&String::from_utf8_lossy(bytes), &SEED_PIECES, bytes.len() % 2 == 0, replace);
}

fn pieces(item: &Item, tailwind: Tailwind) -> Result<Vec<Piece>, String> {
    let mut css = ItemCss::new(tailwind);
    css.variables([&item.css_vars.theme, &item.css_vars.light, &item.css_vars.dark])?;
    css.rules(&item.css)?;
    Ok(css.pieces)
}

/// A merge loses no byte unless it may replace, and both it and its removal leave CSS that parses.
fn edit(before: &str, pieces: &[Piece], is_marked: bool, replace: Replace<'_>) {
    let wanted: Vec<_> = pieces.iter().map(|piece| Wanted { piece, is_marked, replace }).collect();
    let Ok(merged) = css::merge(before, &[], &wanted) else { return };
    if matches!(replace, Replace::Never) {
        let mut rest = merged.text.bytes();
        assert!(before.bytes().all(|byte| rest.any(|other| other == byte)), "{}", merged.text);
    }
    let brought = merged.outcomes.into_iter().zip(pieces).filter_map(|pair| match pair {
        (Outcome::Added(piece), _) => Some(Brought { piece, replaced: None }),
        (Outcome::Replaced(old), piece) => {
            Some(Brought { piece: piece.clone(), replaced: Some(old) })
        }
        _ => None,
    });
    let brought: Vec<_> = brought.collect();
    let (restored, _) = css::remove(&merged.text, &brought.iter().collect::<Vec<_>>())
        .unwrap_or_else(|error| panic!("{error:?} in\n{}", merged.text));
    assert!(css::imports(&restored).is_ok(), "{restored}");
}

/// A file's name, and its base, the user's version and the registry's, with a line of `%%` between them.
fn three_versions(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let parts: Vec<_> = text.split("\n%%\n").collect();
    let [path, base, ours, theirs] = parts[..] else { return };
    // Texts that differ in blank lines say the same only if they parse.
    let parses = |text: &str| same_code(path, text, &format!("{text}\n \n"));

    let merged = merge(path, base, ours, theirs);
    if merged.conflicts == 0 && [base, ours, theirs].into_iter().all(parses) {
        assert!(parses(&merged.text), "a clean merge does not parse:\n{}", merged.text);
    }
    assert!(merged.conflicts == 0 || has_conflict_markers(&merged.text), "{}", merged.text);

    let reformatted = parses(base).then(|| format!("{base}\n \n")).filter(|_| parses(theirs));
    for unedited in [Some(base), reformatted.as_deref()].into_iter().flatten() {
        let updated = merge(path, base, unedited, theirs);
        let is_theirs = updated.conflicts == 0 && same_code(path, &updated.text, theirs);
        assert!(is_theirs, "an unedited file did not become the new version:\n{}", updated.text);
    }
}
