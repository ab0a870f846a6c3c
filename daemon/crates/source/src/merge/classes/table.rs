//! Tailwind's utilities, by what they set. `tests/oracle.rs` holds this against tailwind-merge.

/// The sides, corners or axes that a utility sets. The low four bits are physical, and each of the
/// next four is the logical counterpart of one of them.
pub(super) type Parts = u16;

pub(super) const WHOLE: Parts = Parts::MAX;

pub(super) fn physical(parts: Parts) -> Parts {
    (parts | (parts & 0xf0) >> 4) & !0xf0
}

/// The ending of a name, and the parts that it selects.
type Endings = &'static [(&'static str, Parts)];

#[rustfmt::skip]
const SIDES: Endings = &[
    ("", WHOLE), ("x", 0x33), ("y", 0xcc),
    ("l", 0x01), ("r", 0x02), ("t", 0x04), ("b", 0x08),
    ("s", 0x10), ("e", 0x20), ("bs", 0x40), ("be", 0x80),
];
#[rustfmt::skip]
const CORNERS: Endings = &[
    ("", WHOLE),
    ("tl", 0x01), ("tr", 0x02), ("bl", 0x04), ("br", 0x08),
    ("t", 0x03), ("b", 0x0c), ("l", 0x05), ("r", 0x0a),
    ("ss", 0x10), ("se", 0x20), ("es", 0x40), ("ee", 0x80), ("s", 0x50), ("e", 0xa0),
];
const AXES: Endings = &[("", WHOLE), ("x", 1), ("y", 2)];

const OFFSET: &str = "<step> auto full";
const SIZE: &str = "<step> <tshirt> auto full screen none prose min max fit lh dvw dvh lvw lvh svw svh \
                    screen-sm screen-md screen-lg screen-xl screen-2xl";
const WIDTH: &str = ". <number> <[length]>";
const AMOUNT: &str = "<number> <[]>";
const OPTIONAL_AMOUNT: &str = ". <number> <[]>";
const LINE: &str = "solid dashed dotted double wavy hidden none";
const SHADOW: &str = ". none inner <tshirt> <[shadow]>";
const STOP: &str = "<percent> <[length]>";
const PLACE: &str = "center top bottom left right top-left left-top top-right right-top \
                     bottom-left left-bottom bottom-right right-bottom <[position]>";
const ALIGN: &str = "auto normal start end center between around evenly stretch baseline \
                     baseline-last center-safe end-safe";
const REPEAT: &str = "no-repeat repeat repeat-x repeat-y repeat-space repeat-round";

/// Utilities with a name for each part: the start of the name, its endings, the values and the family.
const DIVIDED: &[(&str, Endings, &str, &str)] = &[
    ("p", SIDES, "<step>", "p"),
    ("m", SIDES, "<step> auto", "m"),
    ("scroll-p", SIDES, "<step>", "scroll-p"),
    ("scroll-m", SIDES, "<step>", "scroll-m"),
    ("border-", SIDES, WIDTH, "border-width"),
    ("border-", SIDES, "<any>", "border-color"),
    ("rounded-", CORNERS, ". none full <tshirt> <[]>", "rounded"),
    ("gap-", AXES, "<step>", "gap"),
    ("border-spacing-", AXES, "<step>", "border-spacing"),
    ("overflow-", AXES, "auto hidden clip visible scroll", "overflow"),
    ("overscroll-", AXES, "auto contain none", "overscroll"),
    ("translate-", AXES, "<step> full", "translate"),
];

#[rustfmt::skip]
const MASK_GRADIENTS: Endings = &[
    ("l", 0x01), ("r", 0x02), ("t", 0x04), ("b", 0x08), ("x", 0x03), ("y", 0x0c),
    ("linear", 0x100), ("radial", 0x200), ("conic", 0x400),
];
/// Each stop of a mask's gradient, with the families of its position and its colour.
const MASK_STOPS: [(&str, &str, &str); 2] = [
    ("from", "mask-from-position", "mask-from-color"),
    ("to", "mask-to-position", "mask-to-color"),
];

/// A family, its values, and the name of each part.
#[rustfmt::skip]
const NAMED_PARTS: &[(&str, &str, Endings)] = &[
    ("inset", OFFSET, &[
        ("inset", WHOLE), ("inset-x", 0x33), ("inset-y", 0xcc),
        ("left", 0x01), ("right", 0x02), ("top", 0x04), ("bottom", 0x08),
        ("start", 0x10), ("end", 0x20), ("inset-bs", 0x40), ("inset-be", 0x80),
    ]),
    ("size", SIZE, &[("size", WHOLE), ("w", 1), ("h", 2)]),
    ("flex", "<number> <[]> auto initial none", &[("flex", WHOLE)]),
    ("flex", OPTIONAL_AMOUNT, &[("grow", 1), ("shrink", 2)]),
    ("flex", SIZE, &[("basis", 4)]),
    ("place-content", ALIGN, &[("place-content", WHOLE), ("content", 1), ("justify", 2)]),
    ("place-items", ALIGN, &[("place-items", WHOLE), ("items", 1), ("justify-items", 2)]),
    ("place-self", ALIGN, &[("place-self", WHOLE), ("self", 1), ("justify-self", 2)]),
];

/// Names that are each a family of their own, and their values.
#[rustfmt::skip]
const OWN_FAMILY: &[(&str, &str)] = &[
    ("min-w min-h max-w max-h inline block min-inline min-block max-inline max-block", SIZE),
    ("space-x space-y indent translate-z", "<step> full"),
    ("divide-x divide-y inset-ring", WIDTH),
    ("shadow inset-shadow text-shadow drop-shadow", SHADOW),
    ("opacity delay zoom tab outline-offset skew skew-x skew-y", AMOUNT),
    ("brightness contrast saturate hue-rotate backdrop-opacity", AMOUNT),
    ("backdrop-brightness backdrop-contrast backdrop-saturate backdrop-hue-rotate", AMOUNT),
    ("grayscale invert sepia backdrop-grayscale backdrop-invert backdrop-sepia", OPTIONAL_AMOUNT),
    ("rotate rotate-x rotate-y rotate-z scale scale-x scale-y scale-z line-clamp", "none <number> <[]>"),
    ("z order col-start col-end row-start row-end underline-offset duration columns",
     "auto first last none initial <number> <tshirt> <[]>"),
    ("blur backdrop-blur filter backdrop-filter", ". none <tshirt> <[]>"),
    ("grid-cols grid-rows auto-cols auto-rows", "none subgrid auto min max fr <number> <[]>"),
    ("col row", "auto <number> <[]>"),
    ("aspect", "auto square video <number> <[]>"),
    ("leading", "none tight snug normal relaxed loose <step>"),
    ("tracking", "tighter tight normal wide wider widest <[]>"),
    ("animate", "none spin ping pulse bounce <[]>"),
    ("ease", "linear initial in out in-out <[]>"),
    ("transition", ". all colors opacity shadow transform none <[]>"),
    ("transform", ". none gpu cpu <[]>"),
    ("perspective", "dramatic near normal midrange distant none <[]>"),
    ("content list-image mask", "none <[]>"),
    ("list", "disc decimal none <[]>"),
    ("break", "normal all keep"),
    ("box", "border content"),
    ("object", "contain cover fill none scale-down"),
    ("scroll", "auto smooth"),
    ("scrollbar", "auto thin none"),
    ("select", "none text all auto"),
    ("resize", ". none x y"),
    ("touch", "auto none manipulation"),
    ("contain", "none content strict <[]>"),
    ("snap", "none x y both"),
    ("@container", ". normal size <[]>"),
    ("container truncate sr-only not-sr-only ring-inset scale-3d translate-3d translate-none", "."),
    ("space-x-reverse space-y-reverse divide-x-reverse divide-y-reverse", "."),
    ("normal-nums ordinal slashed-zero touch-pinch-zoom contain-layout contain-paint contain-style", "."),
    ("accent align appearance backface bg-blend bg-clip bg-origin box-decoration break-after \
      break-before break-inside caption caret clear cursor field-sizing fill float font-features \
      font-stretch forced-color-adjust grid-flow hyphens mask-clip mask-origin mask-type \
      mask-linear mask-radial mask-conic mask-radial-at mix-blend origin perspective-origin \
      placeholder pointer-events scheme scrollbar-gutter scrollbar-thumb scrollbar-track whitespace \
      will-change wrap", "<any>"),
];

/// Names that share a family: the names, their values and the family.
#[rustfmt::skip]
const SHARED_FAMILY: &[(&str, &str, &str)] = &[
    ("block inline-block inline flex inline-flex grid inline-grid contents hidden flow-root \
      list-item table inline-table table-caption table-cell table-column table-column-group \
      table-footer-group table-header-group table-row-group table-row", ".", "display"),
    ("static fixed absolute relative sticky", ".", "position"),
    ("visible invisible collapse", ".", "visibility"),
    ("isolate isolation-auto", ".", "isolation"),
    ("antialiased subpixel-antialiased", ".", "font-smoothing"),
    ("italic not-italic", ".", "font-style"),
    ("underline overline line-through no-underline", ".", "decoration-line"),
    ("uppercase lowercase capitalize normal-case", ".", "text-transform"),
    ("lining-nums oldstyle-nums", ".", "numeric-figure"),
    ("proportional-nums tabular-nums", ".", "numeric-spacing"),
    ("diagonal-fractions stacked-fractions", ".", "numeric-fraction"),
    ("flex", "row row-reverse col col-reverse", "flex-direction"),
    ("flex", "wrap nowrap wrap-reverse", "flex-wrap"),
    ("col-span", "full <number> <[]>", "col"),
    ("row-span", "full <number> <[]>", "row"),
    ("object", "<any>", "object-position"),
    ("table", "auto fixed", "table-layout"),
    ("list", "inside outside", "list-position"),
    ("contain", "size inline-size", "contain-size"),
    ("touch-pan", "x left right", "touch-x"),
    ("touch-pan", "y up down", "touch-y"),
    ("snap", "start end center align-none", "snap-align"),
    ("snap", "normal always", "snap-stop"),
    ("snap", "mandatory proximity", "snap-strictness"),
    ("transition", "normal discrete", "transition-behavior"),
    ("transform", "3d flat", "transform-style"),
    ("transform", "content border fill stroke view", "transform-box"),
    ("text", "base <tshirt> <[length]>", "font-size"),
    ("text", "left center right justify start end", "text-align"),
    ("text", "ellipsis clip", "text-overflow"),
    ("text", "wrap nowrap balance pretty", "text-wrap"),
    ("text", "<any>", "text-color"),
    ("font", "thin extralight light normal medium semibold bold extrabold black <[weight]>", "font-weight"),
    ("font", "<name> <[family]>", "font-family"),
    ("decoration", LINE, "decoration-style"),
    ("decoration", "auto from-font <number> <[length]>", "decoration-thickness"),
    ("decoration", "<any>", "decoration-color"),
    ("bg", "fixed local scroll", "bg-attachment"),
    ("bg", PLACE, "bg-position"),
    ("bg-position", "<[]>", "bg-position"),
    ("bg", REPEAT, "bg-repeat"),
    ("bg", "auto cover contain <[size]>", "bg-size"),
    ("bg-size", "<[]>", "bg-size"),
    ("bg", "none <[image]>", "bg-image"),
    ("bg-linear bg-radial bg-conic", ". <any>", "bg-image"),
    ("bg", "<any>", "bg-color"),
    ("mask", PLACE, "mask-position"),
    ("mask-position", "<[]>", "mask-position"),
    ("mask", REPEAT, "mask-repeat"),
    ("mask", "auto cover contain", "mask-size"),
    ("mask-size", "<[]>", "mask-size"),
    ("mask", "add subtract intersect exclude", "mask-composite"),
    ("mask", "alpha luminance match", "mask-mode"),
    ("mask", "circle ellipse", "mask-shape"),
    ("mask-no-clip", ".", "mask-clip"),
    ("from", STOP, "from-position"),
    ("via", STOP, "via-position"),
    ("to", STOP, "to-position"),
    ("from", "<any>", "from-color"),
    ("via", "<any>", "via-color"),
    ("to", "<any>", "to-color"),
    ("border", LINE, "border-style"),
    ("border", "collapse separate", "border-collapse"),
    ("divide", LINE, "divide-style"),
    ("divide", "<any>", "divide-color"),
    ("outline", LINE, "outline-style"),
    ("outline", WIDTH, "outline-width"),
    ("outline", "<any>", "outline-color"),
    ("ring", WIDTH, "ring-width"),
    ("ring", "<any>", "ring-color"),
    ("ring-offset", WIDTH, "ring-offset-width"),
    ("ring-offset", "<any>", "ring-offset-color"),
    ("inset-ring", "<any>", "inset-ring-color"),
    ("shadow", "<any>", "shadow-color"),
    ("inset-shadow", "<any>", "inset-shadow-color"),
    ("text-shadow", "<any>", "text-shadow-color"),
    ("drop-shadow", "<any>", "drop-shadow-color"),
    ("stroke", "<number> <[length]> <[number]>", "stroke-width"),
    ("stroke", "<any>", "stroke-color"),
];

/// Whether a utility of the family `later` makes one of another family idle.
pub(super) fn resets(later: &str, earlier: &str, earlier_parts: Parts) -> bool {
    let undoes = |reset: &str, family: &str| match reset {
        "normal-nums" => {
            family.starts_with("numeric-") || matches!(family, "ordinal" | "slashed-zero")
        }
        "translate-none" => family.starts_with("translate"),
        "touch" => family.starts_with("touch-"),
        "contain" => family.starts_with("contain-"),
        "not-sr-only" => family == "sr-only",
        _ => false,
    };
    match (later, earlier) {
        ("font-size", "leading") | ("line-clamp", "display") => true,
        ("line-clamp", "overflow") => earlier_parts == WHOLE,
        ("truncate", "text-overflow" | "overflow" | "whitespace") => true,
        ("sr-only", "position" | "size" | "p" | "m" | "overflow" | "whitespace") => true,
        _ => undoes(later, earlier) || undoes(earlier, later),
    }
}

pub(super) struct Row {
    pub name: String,
    /// Patterns for `values::fits`, with spaces between.
    pub values: &'static str,
    pub family: &'static str,
    pub parts: Parts,
}

/// Of the rows with one name the first that fits counts, so a colour, which may be any word, comes last.
pub(super) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |name: &str, values, family, parts| {
        rows.push(Row { name: name.to_owned(), values, family, parts });
    };
    for &(family, values, names) in NAMED_PARTS {
        names.iter().for_each(|&(name, parts)| add(name, values, family, parts));
    }
    for &(names, values) in OWN_FAMILY {
        names.split(' ').for_each(|name| add(name, values, name, WHOLE));
    }
    for &(names, values, family) in SHARED_FAMILY {
        names.split(' ').for_each(|name| add(name, values, family, WHOLE));
    }
    for &(start, endings, values, family) in DIVIDED {
        for &(ending, parts) in endings {
            add(format!("{start}{ending}").trim_end_matches('-'), values, family, parts);
        }
    }
    for (stop, positions, colours) in MASK_STOPS {
        for &(gradient, parts) in MASK_GRADIENTS {
            let name = format!("mask-{gradient}-{stop}");
            add(&name, "<number> <percent> <[length]>", positions, parts);
            add(&name, "<any>", colours, parts);
        }
    }
    rows
}
