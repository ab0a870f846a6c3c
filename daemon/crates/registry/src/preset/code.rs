//! shadcn's preset codes: a version letter, then a number in base 62 whose bit fields each choose from a list.

pub(super) const STYLES: &str = "nova vega maia lyra mira luma sera rhea";
const BASE_COLORS: &str = "neutral stone zinc gray mauve olive mist taupe";
const THEMES: &str = "neutral stone zinc gray amber blue cyan emerald fuchsia green indigo lime orange pink purple \
    red rose sky teal violet yellow mauve olive mist taupe";
const ICON_LIBRARIES: &str = "lucide hugeicons tabler phosphor remixicon";
pub(super) const FONTS: &str = "inter noto-sans nunito-sans figtree roboto raleway dm-sans public-sans outfit \
    jetbrains-mono geist geist-mono lora merriweather playfair-display noto-serif roboto-slab oxanium manrope \
    space-grotesk montserrat ibm-plex-sans source-sans-3 instrument-sans eb-garamond instrument-serif";
const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// From the lowest bits up: a parameter of the `/init` route, its width, and its values.
const FIELDS: [(&str, u32, &[&str]); 10] = [
    ("menuColor", 3, &["default inverted default-translucent inverted-translucent"]),
    ("menuAccent", 3, &["subtle bold"]),
    ("radius", 4, &["default none small medium large"]),
    ("font", 6, &[FONTS]),
    ("iconLibrary", 6, &[ICON_LIBRARIES]),
    ("theme", 6, &[THEMES]),
    ("baseColor", 6, &[BASE_COLORS]),
    ("style", 6, &[STYLES]),
    ("chartColor", 6, &[THEMES]),
    ("fontHeading", 5, &["inherit", FONTS]),
];
/// A code of version `a` has only this many of the fields.
const FIELDS_OF_VERSION_A: usize = 8;

/// Each parameter with its value.
pub(super) type Choices = Vec<(&'static str, &'static str)>;

/// `None` for a damaged code. shadcn takes a choice past the end of its list for the first one, so that
/// a mistyped name such as `blue` passes for a code; here it does not.
pub(super) fn decode(code: &str) -> Option<Choices> {
    let fields = match code.split_at_checked(1)? {
        (_, "") => return None,
        ("a", _) => &FIELDS[..FIELDS_OF_VERSION_A],
        ("b", _) => &FIELDS,
        _ => return None,
    };
    let mut number = code[1..].chars().try_fold(0_u64, |number, digit| {
        number.checked_mul(62)?.checked_add(DIGITS.find(digit)? as u64)
    })?;
    let mut choices = Choices::new();
    for (parameter, bits, lists) in fields {
        let position = usize::try_from(number % (1 << bits)).ok()?;
        choices.push((parameter, lists.iter().flat_map(|list| list.split(' ')).nth(position)?));
        number >>= bits;
    }
    (number == 0).then_some(choices)
}

/// The preset that shadcn names after a style.
pub(super) fn named(style: &str) -> Option<Choices> {
    let style = STYLES.split(' ').find(|known| *known == style)?;
    let (icons, font, heading, color) = match style {
        "nova" => ("lucide", "geist", "inherit", "neutral"),
        "maia" => ("hugeicons", "figtree", "inherit", "neutral"),
        "lyra" => ("phosphor", "jetbrains-mono", "inherit", "neutral"),
        "mira" => ("hugeicons", "inter", "inherit", "neutral"),
        "sera" => ("lucide", "noto-sans", "playfair-display", "taupe"),
        _ => ("lucide", "inter", "inherit", "neutral"),
    };
    let values = ["default", "subtle", "default", font, icons, color, color, style, color, heading];
    Some(FIELDS.iter().map(|(parameter, ..)| *parameter).zip(values).collect())
}
