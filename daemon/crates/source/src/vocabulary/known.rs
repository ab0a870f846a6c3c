//! The names that Tailwind, shadcn and the usual animation packages define.

/// The colours that `shadcn init` defines, and that its items count on.
pub const SHADCN_COLORS: &str = "background foreground card card-foreground popover \
    popover-foreground primary primary-foreground secondary secondary-foreground muted \
    muted-foreground accent accent-foreground destructive border input ring chart-1 chart-2 chart-3 \
    chart-4 chart-5 sidebar sidebar-foreground sidebar-primary sidebar-primary-foreground \
    sidebar-accent sidebar-accent-foreground sidebar-border sidebar-ring";

/// Utilities that take a colour, a longer name before any that it starts with.
pub(super) const COLOR_UTILITIES: [&str; 21] = [
    "bg-",
    "text-",
    "border-t-",
    "border-r-",
    "border-b-",
    "border-l-",
    "border-x-",
    "border-y-",
    "border-s-",
    "border-e-",
    "border-",
    "ring-offset-",
    "ring-",
    "outline-",
    "divide-",
    "from-",
    "via-",
    "to-",
    "fill-",
    "stroke-",
    "caret-",
];
/// The theme namespaces from which one of those utilities may take its value.
pub(super) const COLOR_NAMESPACES: &str = "color text background-color background-image text-color \
    border-color border-width ring-color ring-width outline-color fill stroke gradient-color-stops";
pub(super) const PLAIN_COLORS: &str = "inherit current transparent black white none";
pub const PALETTES: &str = "red orange amber yellow lime green emerald teal cyan sky blue \
    indigo violet purple fuchsia pink rose slate gray zinc neutral stone mauve olive mist taupe";
/// Their names are those of the keyframes too.
pub(super) const ANIMATIONS: &str = "spin ping pulse bounce none";

/// Each turns the variant that follows it into another.
pub(super) const VARIANT_WRAPPERS: [&str; 5] = ["group-", "peer-", "not-", "has-", "in-"];
/// Each takes any value.
pub(super) const OPEN_VARIANTS: [&str; 6] = ["data-", "aria-", "supports-", "nth-", "min-", "max-"];
pub(super) const VARIANTS: &str = "sm md lg xl 2xl dark print portrait landscape ltr rtl starting \
    noscript motion-safe motion-reduce contrast-more contrast-less forced-colors inverted-colors \
    pointer-none pointer-coarse pointer-fine any-pointer-none any-pointer-coarse any-pointer-fine \
    hover focus focus-within focus-visible active visited target first last only odd even \
    first-of-type last-of-type only-of-type empty disabled enabled checked indeterminate default \
    optional required valid invalid user-valid user-invalid in-range range out-of-range \
    placeholder-shown autofill read-only open inert before after first-letter first-line marker \
    selection file backdrop placeholder details-content";

/// A package of CSS that items count on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Library {
    /// `shadcn/tailwind.css`
    Shadcn,
    /// `tw-animate-css`
    Animate,
    /// `tailwindcss-animate`, which came before it.
    AnimatePlugin,
}

impl Library {
    const ALL: [Self; 3] = [Self::Shadcn, Self::Animate, Self::AnimatePlugin];

    pub fn package(self) -> &'static str {
        match self {
            Self::Shadcn => "shadcn",
            Self::Animate => "tw-animate-css",
            Self::AnimatePlugin => "tailwindcss-animate",
        }
    }

    /// What a stylesheet imports.
    pub fn stylesheet(self) -> &'static str {
        if self == Self::Shadcn { "shadcn/tailwind.css" } else { self.package() }
    }

    pub fn of_package(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|library| library.package() == name)
    }

    /// Tailwind has `data-open:` by itself, but only for an attribute of that very name.
    pub(super) fn has_variant(self, name: &str) -> bool {
        let states = "open closed checked unchecked selected disabled active horizontal vertical";
        self == Self::Shadcn && name.strip_prefix("data-").is_some_and(|it| has_word(states, it))
    }

    pub(super) fn has_utility(self, name: &str) -> bool {
        let is_of = |family: &str| {
            name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        self == Self::Shadcn && (name == "no-scrollbar" || is_of("shimmer") || is_of("scroll-fade"))
    }

    pub(super) fn animations(self) -> &'static str {
        match self {
            Self::Shadcn => "",
            Self::Animate => {
                "in out accordion-down accordion-up collapsible-down collapsible-up caret-blink"
            }
            Self::AnimatePlugin => "in out",
        }
    }

    pub(super) fn has_keyframes(self, name: &str) -> bool {
        match self {
            Self::Shadcn => has_word("accordion-down accordion-up tw-shimmer", name),
            _ => has_word("enter exit", name) || has_word(self.animations(), name),
        }
    }
}

pub(super) fn has_word(words: &str, word: &str) -> bool {
    words.as_bytes().split(|byte| *byte == b' ').any(|it| it == word.as_bytes())
}
