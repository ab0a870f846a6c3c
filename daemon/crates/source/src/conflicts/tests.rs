use super::{Side, find, take};

const MARKED: &str = "\
<<<<<<< HEAD
import a from 'a'
=======
import b from 'b'
>>>>>>> 1f2e3d (Use b)
export function Card() {
<<<<<<< yours
  return 1
||||||| as installed
  return 0
=======
  return 2
>>>>>>> registry
}
<<<<<<< yours
=======
const CardTitle = () => null
>>>>>>> registry
";

fn places(path: &str, text: &str) -> Vec<String> {
    let conflicts = find(path, text).into_iter();
    conflicts.map(|it| format!("{} {}", it.line, it.component.unwrap_or_default())).collect()
}

#[test]
fn each_conflict_has_its_line_and_component_however_the_file_is_saved() {
    let saved_forms: [fn(&str) -> String; 2] =
        [str::to_owned, |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))];
    for saved in saved_forms {
        let text = saved(MARKED);
        assert_eq!(places("a.tsx", &text), ["1 ", "7 Card", "15 CardTitle"]);
        assert_eq!(
            take(&text, Side::Ours),
            saved("import a from 'a'\nexport function Card() {\n  return 1\n}\n")
        );
        assert_eq!(find("a.tsx", &text)[0].theirs.label, "1f2e3d (Use b)");
    }
    assert_eq!(places("a.md", MARKED), ["1 ", "7 ", "15 "]);
}

#[test]
fn a_file_that_does_not_parse_still_names_its_components() {
    assert_eq!(places("a.tsx", &MARKED.replace("()", "(")), ["1 ", "7 Card", "15 CardTitle"]);
}

#[test]
fn nested_conflicts_are_settled_from_the_outside() {
    let text =
        "<<<<<<< HEAD\n<<<<<<< yours\na\n=======\nb\n>>>>>>> registry\n=======\nc\n>>>>>>> main";
    assert_eq!(places("a.txt", text), ["1 "]);
    assert_eq!(take(text, Side::Ours), "a\n");
    assert_eq!(take(text, Side::Theirs), "c\n");
}

#[test]
fn markers_that_cannot_be_read_with_certainty_stay() {
    for text in [
        "<<<<<<< yours\nHeading\n=======\n=======\nb\n>>>>>>> registry\n",
        "<<<<<<< yours\na\n=======\nb\n",
        "<<<<<<< yours\na\n>>>>>>> registry\n",
        "<<<<<<<< a\n=======\n>>>>>>>> b\n",
    ] {
        assert_eq!(take(text, Side::Theirs), text);
    }
    let heading = "<<<<<<< a\nHeading\n=======\n||||||| b\n=======\nc\n>>>>>>> d\n";
    assert_eq!(take(heading, Side::Ours), "Heading\n=======\n");
}
