use super::*;
use crate::script::Prefix;

const SHEET: &str = "@custom-variant calm (&:where(.calm *));
@theme inline {
  --color-primary: var(--primary); --color-muted: var(--muted); --text-tiny: 9px;
  --breakpoint-wide: 99rem; --animate-turn: turn 1s; --animate-sway: 1s ease sway;
  @keyframes turn { to { rotate: 1turn } }
}
:root { --primary: red; --color-loose: red }
@utility bg-grid-* { color: red }
.text-fancy:hover { color: red }";

fn vocabulary() -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    vocabulary.add_stylesheet(SHEET).unwrap();
    vocabulary
}

fn lacking(vocabulary: &Vocabulary, classes: &str, prefix: Option<Prefix<'_>>) -> Vec<String> {
    let names = classes.split_whitespace().flat_map(|it| vocabulary.lacks_for_class(it, prefix));
    names.map(|name| name.to_string()).collect()
}

#[test]
fn what_tailwind_or_the_stylesheet_defines_is_not_lacking() {
    let classes = "flex bg-primary/90 !text-tiny text-sm text-center text-balance bg-red-500 bg-[#fff] \
        bg-(--x) border-t border-dashed border-b-2 bg-clip-text bg-linear-to-r from-10% ring-inset \
        bg-opacity-50 outline-hidden calm:wide:hover:p-1 group-has-data-[a=b]/c:p-1 *:p-1 @md:p-1 \
        not-last:p-1 in-range:p-1 [&>a]:p-1 data-inset:p-1 animate-spin animate-turn bg-grid-8 \
        text-fancy animate-[turn_1s] animate-[var(--x)] toaster";
    assert_eq!(lacking(&vocabulary(), classes, None), [""; 0]);
}

#[test]
fn each_kind_of_name_is_missed() {
    let classes = "border-t-brand bg-muted text-loose loud:p-1 group-data-open/x:p-1 animate-in \
        animate-sway animate-[2s_drift] shimmer";
    let mut vocabulary = vocabulary();
    let expected = [
        "the colour `brand`",
        "the colour `muted`",
        "the colour `loose`",
        "the variant `loud:`",
        "the variant `data-open:`",
        "the utility `animate-in`",
        "the keyframes `sway`",
        "the keyframes `drift`",
        "the utility `shimmer`",
    ];
    assert_eq!(lacking(&vocabulary, classes, None), expected);
    vocabulary.add_library(Library::Shadcn);
    vocabulary.add_library(Library::Animate);
    assert_eq!(lacking(&vocabulary, "data-open:animate-in shimmer", None), [""; 0]);
}

#[test]
fn a_prefix_and_a_config_are_understood() {
    let mut vocabulary = vocabulary();
    vocabulary.add_config("colors: { card: { foreground: 'red' } }");
    let v4 = lacking(&vocabulary, "tw:bg-card-foreground tw:bg-ring", Some(Prefix::V4("tw")));
    let v3 = lacking(&vocabulary, "tw-bg-card hover:tw-bg-ring", Some(Prefix::V3("tw-")));
    assert_eq!([v4, v3], [["the colour `ring`"]; 2]);
}

#[test]
fn only_a_known_variable_without_a_fallback_is_missed() {
    let text = "var(--primary) var(--ring, red) var(--own) w-(--radius) [--card:red] var(--card)";
    let lacking = vocabulary().lacks_for_text(text);
    assert_eq!(
        lacking,
        [(StyleName::Variable("--radius".into()), text.find("(--radius").unwrap())]
    );
}
