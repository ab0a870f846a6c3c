//! The npm packages that a plan wants, and the commands that add the missing ones.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::{IndexMap, IndexSet};
use wensity_base::{Code, Error, Result};
use wensity_project::{Draft, Installer, Package, ranges_overlap};

use crate::{Command, Dependencies};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Runtime,
    Development,
}

#[derive(Debug, Clone)]
pub(crate) struct Spec {
    pub text: String,
    /// Empty where only the package manager can find it out, as for a URL.
    pub name: String,
    range: String,
}

impl Spec {
    /// The text becomes an argument of the package manager, and must never be read as an option.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let (name, range) = text
            .char_indices()
            .skip(1)
            .find(|(_, it)| *it == '@')
            .map_or((text, ""), |(at, _)| (&text[..at], &text[at + 1..]));
        let is_part = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|it| it.is_ascii_alphanumeric() || "-_.~".contains(it))
        };
        let is_name = name.strip_prefix('@').map_or_else(
            || is_part(name),
            |scoped| {
                scoped.split_once('/').is_some_and(|(scope, name)| is_part(scope) && is_part(name))
            },
        );
        let is_location = text.contains([':', '/']) || text.starts_with('.');
        let is_range =
            range.chars().all(|it| it.is_ascii_alphanumeric() || "^~<>=|*.-+ ".contains(it))
                && !range.contains("--");
        if text.starts_with('-')
            || text.contains(char::is_control)
            || !((is_name && is_range) || (is_location && !text.contains(' ')))
        {
            return Err(Error::new(
                Code::RegistryInvalid,
                format!("refusing the dependency `{text}`: it does not name a package"),
            )
            .hint("nothing was changed; tell the registry's owner"));
        }
        Ok(Self {
            text: text.to_owned(),
            name: if is_name { name } else { "" }.to_owned(),
            range: range.to_owned(),
        })
    }

    /// From git, a URL or a file, where it is not what a package registry has published.
    pub(crate) fn is_unpublished(&self) -> bool {
        let is_alias = self
            .range
            .strip_prefix("npm:")
            .and_then(|aliased| Self::parse(aliased).ok())
            .is_some_and(|aliased| !aliased.is_unpublished());
        let is_archive = [".tgz", ".tar.gz", ".tar"]
            .iter()
            .any(|extension| self.text.to_lowercase().ends_with(extension));
        self.name.is_empty()
            || is_archive
            || (!is_alias && (self.range.contains([':', '/']) || self.range.starts_with('.')))
    }

    fn is_open(&self) -> bool {
        matches!(self.range.as_str(), "" | "latest")
    }
}

/// By the folder of a `package.json`, and by name.
#[derive(Default)]
pub(crate) struct Packages(BTreeMap<Utf8PathBuf, IndexMap<String, Vec<(Section, Spec)>>>);

impl Packages {
    pub(crate) fn want(&mut self, package: &Utf8Path, section: Section, spec: &Spec) {
        let name = if spec.name.is_empty() { &spec.text } else { &spec.name };
        self.0
            .entry(package.to_owned())
            .or_default()
            .entry(name.clone())
            .or_default()
            .push((section, spec.clone()));
    }

    pub(crate) fn is_wanted(&self, package: &Utf8Path, name: &str) -> bool {
        self.0.get(package).is_some_and(|wanted| wanted.contains_key(name))
    }

    /// A declared package keeps its spec, with a warning if an item asks for another.
    pub(crate) fn into_commands(
        self,
        draft: &Draft<'_>,
        manager: Installer,
    ) -> Result<(Dependencies, IndexSet<String>)> {
        let mut warnings = IndexSet::new();
        let mut dependencies =
            Dependencies { package_manager: manager.name().to_owned(), ..Dependencies::default() };
        for (dir, wanted) in self.0 {
            let package = Package::read(draft, &dir)?;
            let mut runtime = Vec::new();
            let mut development = Vec::new();
            for (name, specs) in wanted {
                let chosen = specs
                    .iter()
                    .map(|(_, spec)| spec)
                    .find(|spec| !spec.is_open())
                    .unwrap_or(&specs[0].1);
                let declared = package.declared(&name);
                for (_, other) in specs.iter().filter(|(_, spec)| {
                    !ranges_overlap(declared.unwrap_or(&chosen.range), &spec.range)
                }) {
                    warnings.insert(format!(
                        "an item asks for `{}`, but this project {} `{}`",
                        other.text,
                        if declared.is_some() { "keeps its" } else { "gets" },
                        declared.unwrap_or(&chosen.range)
                    ));
                }
                if declared.is_none() && package.manifest["name"] != name {
                    let is_runtime = specs.iter().any(|(section, _)| *section == Section::Runtime);
                    let section = if is_runtime { &mut runtime } else { &mut development };
                    section.push(chosen.text.clone());
                }
            }
            let commands = manager.add_commands(draft, &package, &runtime, &development);
            dependencies
                .commands
                .extend(commands.into_iter().map(|argv| Command { cwd: dir.clone(), argv }));
            dependencies.packages.extend(runtime);
            dependencies.dev_packages.extend(development);
        }
        Ok((dependencies, warnings))
    }
}
