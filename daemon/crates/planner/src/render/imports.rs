//! What an import in a registry's file means in this project, going by where every file lands.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::paths;
use wensity_project::{Layout, Package, find_script, without_script_extension};
use wensity_registry::Resolved;
use wensity_source::script::{CN_PACKAGE, Import};

use super::cn;
use super::place::{Placed, Purpose};
use crate::snapshot::Snapshot;

/// How registries spell the root of their own sources.
const ROOTS: [&str; 6] = ["@/", "~/", "#/", "#", "src/", "@workspace/ui/"];

pub(super) enum Target<'a> {
    Planned(&'a Placed<'a>),
    /// The project's `cn` helper.
    Helper(Utf8PathBuf),
    Existing(Utf8PathBuf),
    /// With the place where such a file would usually be, and the names of items that might have it.
    Missing {
        usual: Utf8PathBuf,
        names: Vec<String>,
        /// From the root of the registry's sources, without its extension.
        wanted: String,
    },
    Package(String),
    /// A built-in or a virtual module.
    Other,
}

pub(super) struct Resolver<'a> {
    snapshot: &'a Snapshot<'a>,
    pub items: &'a [Resolved],
    /// By the last part of an import that could mean them.
    by_name: HashMap<&'a str, Vec<&'a Placed<'a>>>,
}

/// A path as an import spells it: no script extension, and no `/index`.
fn stem(path: &str) -> &str {
    let stem = without_script_extension(path);
    stem.strip_suffix("/index").unwrap_or(stem)
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn shared_tail(one: &str, other: &str) -> usize {
    one.rsplit('/')
        .zip(other.rsplit('/'))
        .take_while(|(one, other)| *one == other.trim_start_matches('@'))
        .count()
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        snapshot: &'a Snapshot<'a>,
        items: &'a [Resolved],
        placed: &'a [Placed<'a>],
    ) -> Self {
        let mut by_name: HashMap<&str, Vec<&Placed<'_>>> = HashMap::new();
        for file in placed.iter().filter(|file| file.purpose != Purpose::Env) {
            let mut names = [&*file.file.path, &file.file.target, file.path.as_str()]
                .map(|path| last_part(stem(path)))
                .to_vec();
            names.dedup();
            names.into_iter().for_each(|name| by_name.entry(name).or_default().push(file));
        }
        Self { snapshot, items, by_name }
    }

    pub(super) fn resolve(&self, importer: &Placed<'_>, import: &Import) -> Target<'a> {
        let specifier = import.specifier.split('?').next().unwrap_or_default();
        let layout = &importer.package.layout;
        let from = |file: &str| {
            paths::join(Utf8Path::new("/").join(file).parent().unwrap_or("/".into()), specifier)
        };
        let (spelled, usual) = if specifier.starts_with('.') {
            (from(&importer.file.path).as_str()[1..].to_owned(), from(importer.path.as_str()))
        } else if let Some(below) = ROOTS
            .iter()
            .find_map(|root| specifier.strip_prefix(root))
            .or(specifier.starts_with("registry/").then_some(specifier))
        {
            (below.to_owned(), usual_place(layout, &importer.package.project.source_root, below))
        } else if specifier == CN_PACKAGE && self.takes_projects_cn(importer, import) {
            return Target::Helper(layout.utils.path.clone());
        } else {
            return self.bare(importer, specifier);
        };
        let usual = self.snapshot.draft.spelled_import(&usual);
        // The transform that needs it has already taken its place.
        if spelled.ends_with("/icon-placeholder") {
            return Target::Other;
        }
        let wanted = stem(&spelled);
        let is_exact = |file: &&Placed<'_>| {
            let is_named = |path: &str| {
                !path.is_empty()
                    && [stem(path), wanted].iter().any(|shorter| {
                        shorter.contains('/')
                            && shared_tail(wanted, stem(path)) == shorter.split('/').count()
                    })
            };
            stem(&file.file.path) == wanted
                || stem(file.path.as_str()) == stem(usual.as_str())
                || is_named(&file.file.path)
                || is_named(&file.file.target)
        };
        let exact = self.nearest(importer, wanted, is_exact);
        let wants_cn = import.names.iter().any(|name| name == "cn");
        let is_helper = format!("/{wanted}").ends_with("/lib/utils")
            || (wants_cn && ["utils", "cn"].contains(&last_part(wanted)));
        let existing = || find_script(&self.snapshot.draft, &usual);
        match exact {
            Some(file) if file.purpose == Purpose::Source => Target::Planned(file),
            Some(_) => Target::Helper(layout.utils.path.clone()),
            None if is_helper && (last_part(wanted) == "utils" || existing().is_none()) => {
                Target::Helper(layout.utils.path.clone())
            }
            None => {
                let own = self
                    .nearest(importer, wanted, |file| file.item == importer.item)
                    .map(Target::Planned);
                let found = own
                    .or_else(|| existing().map(Target::Existing))
                    .or_else(|| self.nearest(importer, wanted, |_| true).map(Target::Planned));
                found.unwrap_or_else(|| Target::Missing {
                    names: item_names(wanted),
                    usual,
                    wanted: wanted.to_owned(),
                })
            }
        }
    }

    /// The package has other exports, which a helper lacks.
    fn takes_projects_cn(&self, importer: &Placed<'_>, import: &Import) -> bool {
        importer.purpose == Purpose::Source
            && import.names == ["cn"]
            && !cn::keeps_package(self.snapshot, importer)
    }

    /// Of the planned files that `accept`s, the one that is closest to the importer, and then to `wanted`.
    fn nearest(
        &self,
        importer: &Placed<'_>,
        wanted: &str,
        accept: impl Fn(&&Placed<'_>) -> bool,
    ) -> Option<&'a Placed<'a>> {
        let own = &self.items[importer.item];
        let candidates = self
            .by_name
            .get(last_part(wanted))?
            .iter()
            .rev()
            .copied()
            .filter(|file| file.path != importer.path)
            .filter(accept);
        candidates.max_by_key(|file| {
            let other = &self.items[file.item];
            let tail = [&*file.file.path, &file.file.target]
                .map(|path| shared_tail(wanted, stem(path)))
                .into_iter()
                .max();
            (
                file.item == importer.item,
                own.needs.contains(&other.id),
                tail,
                own.address.namespace() == other.address.namespace(),
            )
        })
    }

    fn bare(&self, importer: &Placed<'_>, specifier: &str) -> Target<'a> {
        let name = Package::name_in(specifier);
        let project = &importer.package.project;
        match project.resolve_import(&self.snapshot.draft, &importer.path, specifier) {
            Some(_) if project.is_aliased(specifier) => Target::Other,
            _ if name.contains([':', '$']) || name.is_empty() => Target::Other,
            _ => Target::Package(name.to_owned()),
        }
    }

    /// What the import should say; `None` to leave it.
    pub(super) fn specifier(
        &self,
        importer: &Placed<'_>,
        import: &Import,
        target: &Target<'_>,
    ) -> Option<String> {
        let (written, query) =
            import.specifier.split_at(import.specifier.find('?').unwrap_or(import.specifier.len()));
        let is_relative = written.starts_with('.');
        let file = match target {
            Target::Planned(file) => file.path.clone(),
            Target::Helper(path) | Target::Existing(path) => path.clone(),
            Target::Missing { usual, .. } if !is_relative && usual.extension().is_some() => {
                usual.clone()
            }
            Target::Missing { usual, .. } if !is_relative => usual.with_extension("tsx"),
            Target::Missing { .. } | Target::Package(_) | Target::Other => return None,
        };
        let folder = importer.path.parent()?;
        let reached = paths::join(folder, written);
        let keeps_extension = reached
            .extension()
            .is_none_or(|extension| Some(extension) == file.extension() || extension == "js");
        if is_relative
            && stem(reached.as_str()) == stem(&paths::text(&file))
            && (keeps_extension || without_script_extension(written) == written)
            && (reached == file || !importer.package.project.wants_extensions())
        {
            return None;
        }
        let package = &importer.package;
        Some(package.project.specifier(&package.layout, &importer.path, &file) + query)
    }
}

/// Where shadcn's conventions put `path`, which starts at the root of a registry's sources.
fn usual_place(layout: &Layout, source_root: &Utf8Path, path: &str) -> Utf8PathBuf {
    let parts: Vec<&str> = path.split('/').collect();
    let below = |folder: &Utf8Path, skipped: usize| {
        paths::join(folder, parts[skipped.min(parts.len())..].join("/"))
    };
    match parts.as_slice() {
        ["registry", ..] => {
            let folders = [
                ("ui", &layout.ui),
                ("components", &layout.components),
                ("lib", &layout.lib),
                ("hooks", &layout.hooks),
            ];
            let found = folders.into_iter().find_map(|(name, place)| {
                Some(below(&place.path, parts.iter().rposition(|part| *part == name)? + 1))
            });
            found.unwrap_or_else(|| below(&layout.components.path, 2.min(parts.len() - 1)))
        }
        ["components", "ui", ..] => below(&layout.ui.path, 2),
        ["components", "wensity", ..] => below(&layout.wensity.path, 2),
        ["components", ..] => below(&layout.components.path, 1),
        ["ui", ..] => below(&layout.ui.path, 1),
        ["lib", ..] => below(&layout.lib.path, 1),
        ["hooks", ..] => below(&layout.hooks.path, 1),
        _ => below(source_root, 0),
    }
}

/// The file's own name, and then its folder's, since an item of several files is usually named after that.
fn item_names(wanted: &str) -> Vec<String> {
    let is_common = |name: &&str| {
        ["ui", "components", "lib", "hooks", "registry", "utils", "blocks"].contains(name)
    };
    let mut parts = wanted.rsplit('/');
    let name = parts.next().filter(|name| !name.contains('.'));
    let folder = parts.next().filter(|folder| {
        !is_common(folder) && parts.next().is_some_and(|above| above != "registry")
    });
    name.into_iter().chain(folder.filter(|_| name.is_some())).map(str::to_owned).collect()
}
