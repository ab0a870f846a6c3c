use std::collections::BTreeSet;

use proptest::prelude::*;
use wensity_base::Code;

use super::text::render;
use super::*;
use crate::lockfile::Lockfile;
use crate::{Draft, Location, Memory};

fn record(names: &BTreeSet<String>) -> Record {
    let mut record = Record::default();
    for name in names {
        let mut item = ItemRecord::new("https://a.test".to_owned(), Hash::of(name));
        let mut file = FileRecord::new(Hash::of(name), Ownership::Created);
        file.source = Some(format!("ui/{name}.tsx"));
        let stem = if cfg!(windows) { name.replace('"', "'") } else { name.to_string() };
        item.files.insert(RelPath::new(&format!("src/{stem}.tsx")).unwrap(), file);
        item.git = Some(GitRevision { reference: None, commit: name.clone() });
        record.items_mut(".").insert(ItemId::new(format!("@acme/{name}")), item);
    }
    record
}

fn parse(text: &str) -> wensity_base::Result<Record> {
    Ok(StoredRecord::parse(FILE_NAME, text)?.record)
}

fn names() -> impl Strategy<Value = BTreeSet<String>> {
    prop::collection::btree_set("[a-f\"é]{1,2}", 1..5)
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    let whole = render(&record(&["a".to_owned()].into()));
    for text in [
        "",
        "[]",
        "{",
        "{}",
        r#"{"lockfileVersion":3}"#,
        r#"{"lockfileVersion":1,"packages":[1]}"#,
        &whole.replace("src/a.tsx", "../a.tsx"),
        &whole.replace("\".\"", "\"../other\""),
    ] {
        assert_eq!(parse(text).unwrap_err().code, Code::LockfileInvalid, "{text}");
    }
}

#[test]
fn a_change_through_the_first_releases_types_keeps_what_they_do_not_know() {
    let both = record(&["a".to_owned(), "b".to_owned()].into());
    let files = Memory::from_iter([("/app/wensity.lock", render(&both))]);
    let location = Location::at("/app".into());
    let mut draft = Draft::new(&files, &location);
    let old = Lockfile::read(&draft).unwrap();
    let mut new = old.clone();
    new.packages.get_mut(".").unwrap().remove("@acme/b");
    new.write(&old, &mut draft).unwrap();
    assert_eq!(StoredRecord::read(&draft).unwrap().record, record(&["a".to_owned()].into()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back_however_it_is_saved(names in names()) {
        let text = render(&record(&names));
        for saved in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            prop_assert_eq!(parse(&saved).unwrap(), record(&names));
        }
    }

    #[test]
    fn conflict_markers_give_both_sides_items(ours in names(), theirs in names()) {
        let [one, other] = [&ours, &theirs].map(|names| render(&record(names)));
        let shared = one.lines().zip(other.lines()).take_while(|(a, b)| a == b).map(|(line, _)| line.len() + 1).sum();
        let text = format!("{}<<<<<<< HEAD\n{}||||||| base\n}}\n=======\n{}>>>>>>> topic\n", &one[..shared], &one[shared..], &other[shared..]);
        prop_assert_eq!(parse(&text).unwrap(), record(&(&ours | &theirs)));
    }

    #[test]
    fn a_cut_file_is_an_error_and_never_an_empty_one(names in names(), cut in 0..1_000usize) {
        let text = render(&record(&names));
        prop_assert!(parse(&text[..text.floor_char_boundary(cut)]).is_err());
    }
}

#[test]
fn a_base_is_plain_gzip_whatever_was_compressed_before() {
    use std::io::Write;
    for text in ["one ".repeat(50_000), String::new(), "two".to_owned()] {
        let mut plain = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        plain.write_all(text.as_bytes()).unwrap();
        assert_eq!(compress(text.as_bytes()), plain.finish().unwrap());
    }
}
