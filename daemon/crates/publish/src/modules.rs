//! Every file that the items list or import, read once, with what each of its imports needs.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use wensity_base::{Error, Result, limits, paths};
use wensity_source::parallel;
use wensity_source::script::{self, Import, SyntaxError};

use crate::folder::{Refusal, read_text};
use crate::manifest::Manifest;
use crate::naming::{Naming, is_shadcn_item};
use crate::packages::{AuthorPackage, Meaning, NpmPackage, Packages};
use crate::placement::{HELPER, ItemFile, last_part, stem};
use crate::styles::Token;
use crate::{Fault, Folder, MANIFEST, Severity};

pub(crate) struct Modules {
    /// By path from the registry's folder.
    pub by_path: HashMap<String, Result<Module, Refusal>>,
    /// For each listed file, the position of the item that it belongs to most, and how that lists it.
    pub owners: HashMap<String, (usize, ItemFile)>,
    /// The position of an item, and the path of a file that it lists.
    pub listed: HashSet<(usize, String)>,
    pub faults: Vec<Fault>,
}

pub(crate) struct Module {
    pub text: String,
    pub links: Vec<Link>,
    /// What it uses of its package's theme.
    pub tokens: Vec<Token>,
    /// `None` where the package's settings cannot be read.
    pub package: Option<Arc<AuthorPackage>>,
}

pub(crate) struct Link {
    pub specifier: String,
    pub line: usize,
    pub need: Need,
}

pub(crate) enum Need {
    /// A file that an item lists, by its path.
    Listed(String),
    /// A file that no item lists: its path, and how an item would carry it.
    Unlisted(String, ItemFile),
    /// `cn`, which every app has.
    Helper,
    /// The item of shadcn's of this name.
    Shadcn(String),
    Package(NpmPackage),
    Undeclared(String),
    Unpublished(String),
    Refused(Refusal),
}

impl Modules {
    pub(crate) fn read(folder: &Folder<'_>, manifest: &Manifest, naming: &Naming) -> Result<Self> {
        let mut modules = Self::listing(manifest);
        let files = manifest.items.iter().flat_map(|item| &item.files).map(|(_, file)| file);
        let mut pending: IndexSet<String> = files.clone().map(|file| file.path.clone()).collect();
        let listed: Vec<Utf8PathBuf> = pending.iter().map(|path| folder.root.join(path)).collect();
        let mut linker = Linker {
            folder,
            naming,
            packages: Packages::new(folder, &listed),
            by_place: HashMap::default(),
            by_folder: HashMap::default(),
        };
        for file in files {
            linker.by_place.entry(stem(&file.place()).to_owned()).or_insert(file);
            linker.by_folder.entry(Utf8Path::new(&file.path).with_file_name("")).or_insert(file);
        }
        let mut bytes = 0;
        // One round for each level of imports, so that a git commit's files come in few fetches.
        for depth in 0.. {
            if pending.is_empty() {
                break;
            }
            limits::DEPENDENCY_DEPTH.check(depth, format_args!("`{}`", pending[0]))?;
            limits::REGISTRY_FILES.check(modules.by_path.len() + pending.len(), "this registry")?;
            let paths = Vec::from_iter(std::mem::take(&mut pending));
            let scanned = scan_all(folder, &paths, &mut bytes)?;
            for (path, scanned) in paths.into_iter().zip(scanned) {
                let module = scanned.map(|it| linker.link(&path, it, &mut modules));
                let links = module.iter().flat_map(|module| &module.links);
                pending.extend(links.filter_map(|link| match &link.need {
                    Need::Unlisted(path, _) => Some(path.clone()),
                    _ => None,
                }));
                modules.by_path.insert(path, module);
            }
            pending.retain(|path| !modules.by_path.contains_key(path));
        }
        modules.faults.extend(linker.packages.errors().map(|error| settings_fault(folder, error)));
        modules.find_tokens();
        Ok(modules)
    }

    fn find_tokens(&mut self) {
        let read = self
            .by_path
            .iter_mut()
            .filter_map(|(path, module)| Some((path, module.as_mut().ok()?)));
        let read: Vec<(&String, &mut Module)> = read.collect();
        let tokens = parallel::map(&read, |(path, module)| {
            module
                .package
                .as_ref()
                .map(|it| it.theme.used_by_file(path, &module.text))
                .unwrap_or_default()
        });
        for ((_, module), tokens) in read.into_iter().zip(tokens) {
            module.tokens = tokens;
        }
    }

    fn listing(manifest: &Manifest) -> Self {
        let mut owners: HashMap<String, (usize, ItemFile)> = HashMap::default();
        let mut listed = HashSet::default();
        for (position, item) in manifest.items.iter().enumerate() {
            for (_, file) in &item.files {
                let rank = |position: usize| {
                    let item = &manifest.items[position];
                    (last_part(&item.name) != last_part(stem(&file.path)), item.files.len())
                };
                if owners.get(&file.path).is_none_or(|(owner, _)| rank(position) < rank(*owner)) {
                    owners.insert(file.path.clone(), (position, file.clone()));
                }
                listed.insert((position, file.path.clone()));
            }
        }
        Self { by_path: HashMap::default(), owners, listed, faults: Vec::new() }
    }
}

struct Scanned {
    text: String,
    imports: Result<Vec<Import>, SyntaxError>,
}

/// `bytes` counts all that has been read.
fn scan_all(
    folder: &Folder<'_>,
    paths: &[String],
    bytes: &mut usize,
) -> Result<Vec<Result<Scanned, Refusal>>> {
    let admitted: Vec<_> = paths.iter().map(|path| (path, folder.admit(path))).collect();
    let reals: Vec<Utf8PathBuf> =
        admitted.iter().filter_map(|(_, real)| real.clone().ok()).collect();
    (folder.preload)(&reals)?;
    let files = folder.draft.files;
    let total = AtomicUsize::new(*bytes);
    let scanned = parallel::map(&admitted, |(path, real)| {
        let text = read_text(files, real.as_ref().map_err(|refusal| *refusal)?)?;
        if total.fetch_add(text.len(), Ordering::Relaxed) > limits::REGISTRY_BYTES.max {
            return Err(Refusal::TooLarge);
        }
        let scan = || script::scan(path, &text).map(|module| module.imports);
        let imports =
            if script::is_script(path) { scan() } else { Ok(stylesheet_links(path, &text)) };
        Ok(Scanned { text, imports })
    });
    *bytes = total.into_inner();
    limits::REGISTRY_BYTES.check(*bytes, "this registry")?;
    Ok(scanned)
}

/// The files beside a stylesheet that it names in `url()`.
fn stylesheet_links(path: &str, text: &str) -> Vec<Import> {
    let lines = text.lines().zip(1..).filter(|_| path.ends_with(".css"));
    let urls = lines.flat_map(|(text, line)| text.split("url(").skip(1).map(move |it| (it, line)));
    urls.filter_map(|(rest, line)| {
        let url = rest.split([')', '#']).next()?.trim().trim_matches(['"', '\'']);
        let specifier =
            (url.starts_with("./") || url.starts_with("../")).then(|| url.to_owned())?;
        Some(Import { specifier, names: Vec::new(), type_only: false, line })
    })
    .collect()
}

fn settings_fault(folder: &Folder<'_>, error: &Error) -> Fault {
    let file = error.details.get("file").and_then(|file| file.as_str());
    let file = file
        .map(|file| paths::relative(folder.root, &paths::join(&folder.draft.location.dir, file)));
    let cause = error.message.split_once("`: ").filter(|_| file.is_some());
    Fault {
        line: error
            .details
            .get("line")
            .and_then(|line| line.as_u64())
            .map_or(1, |line| line as usize),
        message: cause.map_or(error.message.as_str(), |(_, cause)| cause).to_owned(),
        file: file.unwrap_or_else(|| MANIFEST.to_owned()),
        hint: "mend it; without it, what the items need cannot be told".to_owned(),
        severity: Severity::Registry,
    }
}

struct Linker<'a> {
    folder: &'a Folder<'a>,
    naming: &'a Naming,
    packages: Packages<'a>,
    /// The first listed file that lands at each place, without its extension.
    by_place: HashMap<String, &'a ItemFile>,
    /// The first listed file in each folder.
    by_folder: HashMap<Utf8PathBuf, &'a ItemFile>,
}

impl Linker<'_> {
    fn link(
        &mut self,
        path: &str,
        Scanned { text, imports }: Scanned,
        modules: &mut Modules,
    ) -> Module {
        let importer = self.folder.root.join(path);
        let imports = imports.unwrap_or_else(|error| {
            modules.faults.push(Fault {
                file: path.to_owned(),
                line: error.line,
                message: format!("it does not parse: {}", error.message),
                hint: "mend it; until then its imports are not followed".to_owned(),
                severity: Severity::Install,
            });
            Vec::new()
        });
        let Ok(package) = self.packages.of(&importer) else {
            return Module { text, links: Vec::new(), tokens: Vec::new(), package: None };
        };
        let links = imports.into_iter().filter_map(|import| {
            let need = self.need(&package, &importer, &import, modules)?;
            Some(Link { specifier: import.specifier, line: import.line, need })
        });
        let links = links.collect();
        Module { links, tokens: Vec::new(), text, package: Some(package) }
    }

    fn need(
        &mut self,
        package: &AuthorPackage,
        importer: &Utf8Path,
        import: &Import,
        modules: &Modules,
    ) -> Option<Need> {
        let specifier = import.specifier.split('?').next().unwrap_or_default();
        // shadcn's installer replaces the placeholder with an icon.
        if specifier.ends_with("/icon-placeholder") {
            return None;
        }
        let file = match self.packages.meaning(package, importer, &import.specifier) {
            Meaning::Given => return None,
            Meaning::Package(package) => return Some(Need::Package(package)),
            Meaning::Undeclared(name) => return Some(Need::Undeclared(name)),
            Meaning::Unpublished(name) => return Some(Need::Unpublished(name)),
            Meaning::File(file) => Some(file),
            Meaning::NoFile => None,
        };
        let path = file.as_ref().ok_or(Refusal::Absent).and_then(|file| self.folder.path_of(file));
        let place = match &file {
            Some(file) => package.place_of(file),
            None => specifier
                .strip_prefix("@/")
                .or(specifier.strip_prefix("~/"))
                .unwrap_or_default()
                .to_owned(),
        };
        let wanted = stem(&place);
        let name = last_part(wanted);
        let is_helper = wanted == HELPER || specifier.ends_with("/lib/utils");
        let listed = path.as_ref().ok().filter(|path| modules.owners.contains_key(*path));
        // A site may have its own copy of what it publishes, but an app will have the published one there.
        let listed = listed.or_else(|| Some(&self.by_place.get(wanted)?.path)).cloned();
        // A hook that the author has travels as it is, since `registry init` of the components does not list it.
        let is_shadcns = wanted == format!("components/ui/{name}")
            || (wanted == format!("hooks/{name}") && path.is_err());
        Some(match (listed, path) {
            _ if is_helper && import.names == ["cn"] => Need::Helper,
            (Some(path), _) if !is_helper => Need::Listed(path),
            (None, _) if is_shadcns && is_shadcn_item(name) => Need::Shadcn(name.to_owned()),
            (_, Err(refusal)) => Need::Refused(refusal),
            (_, Ok(path)) => {
                let carried = if is_helper {
                    self.renamed_helper(&path)
                } else {
                    self.carried(&path, &place)
                };
                Need::Unlisted(path, carried)
            }
        })
    }

    /// An unlisted file lands beside the listed ones of its folder, or else where the author has it.
    fn carried(&self, path: &str, place: &str) -> ItemFile {
        let neighbour = self.by_folder.get(&Utf8Path::new(path).with_file_name(""));
        let beside = neighbour.map(|it| Utf8Path::new(&it.place()).with_file_name(last_part(path)));
        ItemFile::landing_at(path, beside.as_ref().map_or(place, |it| it.as_str()))
    }

    /// No installer replaces an app's own `lib/utils`, so what else the author keeps there travels under another name.
    fn renamed_helper(&self, path: &str) -> ItemFile {
        let extension = Utf8Path::new(path).extension().unwrap_or("ts");
        let place = format!("lib/{}-utils.{extension}", &self.naming.namespace[1..]);
        ItemFile::landing_at(&place, &place)
    }
}

impl AuthorPackage {
    /// Where an app of the usual layout would have the author's `file`.
    pub(crate) fn place_of(&self, file: &Utf8Path) -> String {
        let Self { layout, project, .. } = self;
        if file == layout.utils.path {
            return format!("{HELPER}.{}", file.extension().unwrap_or("ts"));
        }
        let folders = [
            (&layout.ui.path, "components/ui/"),
            (&layout.hooks.path, "hooks/"),
            (&layout.lib.path, "lib/"),
            (&layout.components.path, "components/"),
            (&project.source_root, ""),
            (&project.package.dir, ""),
        ];
        let below = folders
            .into_iter()
            .filter_map(|(folder, place)| Some((place, paths::below(folder, file)?)));
        match below.min_by_key(|(_, below)| below.len()) {
            Some((place, below)) => format!("{place}{below}"),
            None => format!("lib/{}", file.file_name().unwrap_or_default()),
        }
    }
}
