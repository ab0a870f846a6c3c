//! Tells what kind of value follows a utility's name, which decides whether `text-…` is a size or a colour.

const LENGTH_UNITS: [&str; 20] = [
    "%", "px", "em", "rem", "vh", "vw", "vm", "svh", "svw", "dvh", "dvw", "lvh", "lvw", "pt", "cm",
    "mm", "ch", "ex", "lh", "cq",
];
const COLOUR_FUNCTIONS: &str =
    "rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix light-dark --alpha";

/// Whether `value` fits `pattern`: a word, `.` for no value, or a kind of value in angle brackets.
pub(super) fn fits(pattern: &str, value: &str) -> bool {
    if !pattern.starts_with('<') {
        return pattern == value || (pattern == "." && value.is_empty());
    }
    let arbitrary = Arbitrary::of(value);
    let is = |labels: &[&str], looks_so: fn(&str) -> bool| {
        arbitrary.is_some_and(|it| match it.label {
            Some(label) => labels.contains(&label),
            None => looks_so(it.content),
        })
    };
    match pattern {
        "<any>" => !value.is_empty(),
        "<name>" => !value.is_empty() && arbitrary.is_none(),
        "<[family]>" => is(&["family-name"], |_| false),
        "<number>" => is_number(value),
        "<percent>" => value.strip_suffix('%').is_some_and(is_number),
        "<step>" => value == "px" || is_number(value) || arbitrary.is_some(),
        "<tshirt>" => ["xs", "sm", "md", "lg", "xl"].iter().any(|size| {
            value.strip_suffix(size).is_some_and(|times| times.is_empty() || is_number(times))
        }),
        "<[]>" => arbitrary.is_some(),
        "<[length]>" => is(&["length"], is_length),
        "<[number]>" => is(&["number"], is_number),
        "<[weight]>" => is(&["number", "weight"], |_| true),
        "<[position]>" => is(&["position", "percentage"], |_| false),
        "<[size]>" => is(&["length", "size", "bg-size"], |_| false),
        "<[image]>" => is(&["image", "url"], is_image),
        "<[shadow]>" => is(&["shadow"], |it| it.starts_with("--") || is_shadow(it)),
        _ => unreachable!("the table of utilities names no kind of value {pattern}"),
    }
}

/// `[label:content]` or `(label:--variable)`.
#[derive(Clone, Copy)]
struct Arbitrary<'a> {
    label: Option<&'a str>,
    content: &'a str,
}

impl<'a> Arbitrary<'a> {
    fn of(value: &'a str) -> Option<Self> {
        let inner = value.strip_prefix(['[', '('])?.strip_suffix([']', ')'])?;
        let is_label = |text: &str| text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        Some(match inner.split_once(':').filter(|(label, _)| is_label(label)) {
            Some((label, content)) => Self { label: Some(label), content },
            None => Self { label: None, content: inner },
        })
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit() || it == b'.')
}

fn function_name(content: &str) -> &str {
    content.split_once('(').map_or("", |(name, _)| name)
}

fn is_length(content: &str) -> bool {
    let function = function_name(content);
    let has_unit = content
        .split(|it: char| it.is_ascii_digit())
        .skip(1)
        .any(|after_digit| LENGTH_UNITS.iter().any(|unit| after_digit.starts_with(unit)));
    let is_computed = matches!(function, "calc" | "min" | "max" | "clamp" | "--spacing");
    (has_unit || is_computed || content == "0")
        && !COLOUR_FUNCTIONS.split(' ').any(|it| it == function)
}

fn is_image(content: &str) -> bool {
    let function = function_name(content);
    matches!(function, "url" | "image" | "image-set" | "cross-fade" | "element")
        || function.ends_with("-gradient")
}

/// A shadow starts with its two offsets.
fn is_shadow(content: &str) -> bool {
    let offsets = content.strip_prefix("inset_").unwrap_or(content).split('_').take(2);
    let is_offset =
        |it: &&str| it.trim_start_matches(['-', '.']).starts_with(|it: char| it.is_ascii_digit());
    offsets.filter(is_offset).count() == 2
}
