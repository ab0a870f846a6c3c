//! How code is written in one project. Every note follows from a fact about that project.

mod installed;
mod notes;

use std::collections::BTreeSet;

use wensity_base::{Code, Error, Result, suggest};

pub use self::installed::Installed;

/// What the notes are made from.
#[derive(Debug, Default)]
pub struct Facts {
    /// What an import of `cn` names.
    pub utils_import: String,
    pub has_utils: bool,
    /// What imports of components start with.
    pub component_imports: Vec<String>,
    pub is_typescript: bool,
    pub has_server_components: bool,
    pub renders_on_server: bool,
    pub react_major: Option<u64>,
    pub tailwind_major: Option<u64>,
    pub class_prefix: Option<String>,
    pub stylesheet: Option<String>,
    /// The custom properties that the stylesheet declares, without `--`.
    pub tokens: BTreeSet<String>,
    /// Those that `package.json` declares.
    pub packages: BTreeSet<String>,
    pub installed: Vec<Installed>,
}

/// What `components.json` says, which holds before anything is installed.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Configured {
    pub library: Option<Library>,
    /// The npm package of its `iconLibrary`.
    pub icon_package: Option<String>,
}

/// What a style's components are built on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Library {
    BaseUi,
    Radix,
    ReactAria,
}

impl Library {
    /// As shadcn's styles and `--base` name it.
    pub fn named(base: &str) -> Option<Self> {
        let all = [("base", Self::BaseUi), ("radix", Self::Radix), ("aria", Self::ReactAria)];
        all.into_iter().find(|(name, _)| *name == base).map(|(_, library)| library)
    }

    pub fn of_package(package: &str) -> Option<Self> {
        match package {
            "@base-ui/react" | "@base-ui-components/react" => Some(Self::BaseUi),
            "react-aria-components" => Some(Self::ReactAria),
            "@radix-ui/react-icons" => None,
            _ => (package == "radix-ui" || package.starts_with("@radix-ui/react-"))
                .then_some(Self::Radix),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Topic {
    pub name: &'static str,
    write: fn(&notes::Project<'_>) -> Vec<String>,
}

const ALL: &str = "all";
const TOPICS: [Topic; 8] = [
    Topic { name: "imports", write: notes::imports },
    Topic { name: "styling", write: notes::styling },
    Topic { name: "forms", write: notes::forms },
    Topic { name: "controlled", write: notes::controlled },
    Topic { name: "composition", write: notes::composition },
    Topic { name: "animation", write: notes::animation },
    Topic { name: "ssr", write: notes::ssr },
    Topic { name: "theming", write: notes::theming },
];

impl Topic {
    /// The one named, or every one for `all` and for no name.
    pub fn select(name: Option<&str>) -> Result<Vec<Self>> {
        let name = name.unwrap_or(ALL);
        let topics: Vec<Self> = TOPICS
            .into_iter()
            .filter(|topic| name == ALL || name.eq_ignore_ascii_case(topic.name))
            .collect();
        if !topics.is_empty() {
            return Ok(topics);
        }
        let names: Vec<&str> = TOPICS.iter().map(|topic| topic.name).chain([ALL]).collect();
        Err(Error::new(Code::UnknownTopic, format!("no topic `{name}`"))
            .suggesting(suggest(name, names.iter().copied()))
            .hint(format!("the topics are: {}", names.join(", "))))
    }

    pub fn notes(self, facts: &Facts) -> Vec<String> {
        self.notes_with(facts, &Configured::default())
    }

    /// As [`Self::notes`], for a project whose settings say what its components will be built on.
    pub fn notes_with(self, facts: &Facts, configured: &Configured) -> Vec<String> {
        (self.write)(&notes::Project { facts, configured })
    }
}

#[cfg(test)]
mod tests;
