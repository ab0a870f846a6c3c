mod classes;
mod elements;
mod migrations;
mod modules;
mod strip;
mod user_files;

use super::*;

/// Transforms `source` as a `.tsx` file, with LF line ends and again with CRLF and a BOM.
#[track_caller]
fn check(settings: &Settings<'_>, source: &str, expected: &str) -> Transformed {
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let result = transform("a.tsx", source, settings, &mut |_| None);
    assert_eq!(result.text, expected, "{:?}", result.warnings);
    parse("a.tsx", expected, |_| ()).unwrap();
    if source.contains('\n') {
        let saved = transform("a.tsx", &as_saved(source), settings, &mut |_| None);
        assert_eq!(saved.text, as_saved(expected));
    }
    result
}
