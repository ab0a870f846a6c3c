use serde::{Deserialize, Serialize};

/// A section a detector, headed by its name.
const GUIDES: &str = include_str!("../guides.md");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detector {
    DomBloat,
    DuplicateRequests,
    ConsoleSpam,
    MemoryLeak,
    LayoutThrashing,
    UnoptimizedImages,
    LargeImages,
    LongTaskAttribution,
    ResourceBloat,
    WebEssentials,
    LowContrast,
    // Only VibeCheck's widget reports these three.
    HeavyLibrary,
    Seo,
    Aeo,
}

impl Detector {
    /// How to fix what it finds. No text from a page is in it.
    pub fn guide(self) -> &'static str {
        let name = self.to_string();
        guides().find(|(heading, _)| *heading == name).map_or("", |(_, guide)| guide)
    }

    /// The evidence that tells two of its issues on one page apart.
    pub(crate) fn subject_fields(self) -> &'static [&'static str] {
        match self {
            Self::DomBloat | Self::MemoryLeak | Self::LayoutThrashing => &[],
            Self::DuplicateRequests => &["method", "url"],
            Self::ConsoleSpam => &["method"],
            Self::UnoptimizedImages | Self::LargeImages => &["src"],
            Self::LongTaskAttribution => &["sourceURL"],
            Self::ResourceBloat => &["url"],
            Self::WebEssentials | Self::Seo | Self::Aeo => &["check"],
            Self::LowContrast => &["selector"],
            Self::HeavyLibrary => &["packageName"],
        }
    }
}

display_as_serialized!(Detector);

/// Each detector's name and guide.
pub(crate) fn guides() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = GUIDES.split("\n## ").skip(1).filter_map(|section| section.split_once('\n'));
    sections.map(|(name, guide)| (name.trim(), guide.trim()))
}
