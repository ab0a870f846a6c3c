//! Who imports what, in the whole workspace. Every specifier is resolved first, so an alias of any name is seen.

mod copies;
mod mentions;
mod resolver;
mod tokens;
mod unused;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::RelPath;
use wensity_project::Package;
use wensity_source::script::{is_script, scan};

use self::mentions::mentions;
pub(crate) use self::resolver::{Resolver, Target};
pub(crate) use self::tokens::{Token, TokenUses};
pub(crate) use self::unused::unused_items;
use crate::snapshot::Snapshot;

const DEEPEST: usize = 32;
/// Files with these extensions hold imports too, in a syntax that is not parsed here.
const OTHER_SOURCES: [&str; 7] = ["astro", "mdx", "vue", "svelte", "css", "scss", "html"];

pub(crate) struct Import {
    /// Where the specifier stands in the importer's text.
    pub span: Range<usize>,
    pub target: Rc<Target>,
    is_certain: bool,
}

/// One file's import of another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Use {
    pub file: RelPath,
    pub importer: RelPath,
}

pub(crate) struct ImportIndex<'a> {
    snapshot: &'a Snapshot<'a>,
    pub resolver: Resolver<'a>,
    pub tokens: TokenUses,
    importers: Vec<(Utf8PathBuf, Vec<Import>)>,
}

impl<'a> ImportIndex<'a> {
    pub(crate) fn build(snapshot: &'a Snapshot<'a>) -> Self {
        Self::search(snapshot, TokenUses::new(&BTreeSet::new()))
    }

    /// In the same pass over the sources, finds who uses the tokens of this project's items.
    pub(crate) fn build_with_tokens(snapshot: &'a Snapshot<'a>) -> Self {
        let tokens = snapshot.items().values().flat_map(TokenUses::tokens_of).collect();
        Self::search(snapshot, TokenUses::new(&tokens))
    }

    fn search(snapshot: &'a Snapshot<'a>, tokens: TokenUses) -> Self {
        let Snapshot { draft, context, .. } = snapshot;
        let mut files = draft.walk(&context.location.root, DEEPEST);
        files.extend(draft.walk(&context.location.dir.join(".storybook"), DEEPEST));
        let mut index = Self {
            snapshot,
            resolver: Resolver::new(snapshot, &files),
            tokens,
            importers: Vec::new(),
        };
        let is_source = |path: &Utf8PathBuf| {
            is_script(path.as_str())
                || path.extension().is_some_and(|it| OTHER_SOURCES.contains(&it))
        };
        for path in files.into_iter().filter(is_source) {
            let Some(bytes) = draft.read_source(&path) else { continue };
            let text = String::from_utf8_lossy(&bytes);
            index.tokens.search(&text, || from_root(snapshot, &path));
            let imports = index.imports_in(&path, &text);
            index.importers.push((path, imports));
        }
        index
    }

    /// What `text` would import if it stood at `path`. Imports in comments are among them.
    pub(crate) fn imports_in(&mut self, path: &Utf8Path, text: &str) -> Vec<Import> {
        let package = self.resolver.package_of(path);
        let imports = mentions(text).into_iter().map(|mention| Import {
            target: self.resolver.resolve(&package, path, &text[mention.span.clone()]),
            span: mention.span,
            is_certain: mention.is_certain,
        });
        imports.collect()
    }

    /// Every import of one of `files` by another file.
    pub(crate) fn uses_of<'p>(
        &self,
        files: impl IntoIterator<Item = &'p RelPath>,
    ) -> BTreeSet<Use> {
        let draft = &self.snapshot.draft;
        let files: HashMap<String, &RelPath> =
            files.into_iter().map(|file| (draft.absolute(file).into_string(), file)).collect();
        let reached = |target: &Target| match target {
            Target::File(path) => Vec::from_iter(files.get(path.as_str()).copied()),
            Target::Package(_) | Target::Nothing => Vec::new(),
            Target::Folder(_) | Target::UnknownAlias(_) => {
                let reached = files.iter().filter(|(path, _)| target.may_be(Utf8Path::new(path)));
                reached.map(|(_, file)| *file).collect()
            }
        };
        let mut uses = BTreeSet::new();
        for (path, import) in self.imports_where(|target| !reached(target).is_empty()) {
            let Some(importer) = from_root(self.snapshot, path) else { continue };
            let others = reached(&import.target).into_iter().filter(|file| **file != importer);
            uses.extend(others.map(|file| Use { file: file.clone(), importer: importer.clone() }));
        }
        uses
    }

    /// The files with an import of a project's file that is not there.
    pub(crate) fn with_dangling_imports(&self) -> BTreeSet<RelPath> {
        let dangling = self.imports_where(|target| *target == Target::Nothing);
        dangling.into_iter().filter_map(|(path, _)| from_root(self.snapshot, path)).collect()
    }

    /// The names in `packages` that some file imports. A file for which `is_going` holds does not count.
    pub(crate) fn imported_packages(
        &self,
        packages: &BTreeSet<String>,
        is_going: impl Fn(&Utf8Path) -> bool,
    ) -> HashSet<String> {
        let mut imported = HashSet::new();
        for (path, imports) in &self.importers {
            for import in imports {
                if let Target::Package(name) = &*import.target
                    && packages.contains(name)
                    && !imported.contains(name)
                    && !is_going(path)
                    && !self.confirmed(path, vec![import]).is_empty()
                {
                    imported.insert(name.clone());
                }
            }
        }
        imported
    }

    fn imports_where(&self, accept: impl Fn(&Target) -> bool) -> Vec<(&Utf8Path, &Import)> {
        let mut found = Vec::new();
        for (path, imports) in &self.importers {
            let accepted = imports.iter().filter(|import| accept(&import.target)).collect();
            found.extend(self.confirmed(path, accepted).into_iter().map(|it| (path.as_path(), it)));
        }
        found
    }

    /// Drops the imports that stand in a comment or a string. Only a file with such a doubt is parsed.
    fn confirmed<'i>(&self, path: &Utf8Path, mut imports: Vec<&'i Import>) -> Vec<&'i Import> {
        let is_doubtful = |it: &&Import| !it.is_certain && !matches!(*it.target, Target::Folder(_));
        if imports.iter().any(is_doubtful)
            && is_script(path.as_str())
            && let Some(bytes) = self.snapshot.draft.read_source(path)
            && let text = String::from_utf8_lossy(&bytes)
            && let Ok(module) = scan(path.as_str(), &text)
        {
            let is_parsed = |import: &Import| {
                let specifier = text.get(import.span.clone());
                module
                    .imports
                    .iter()
                    .any(|parsed| specifier.is_none_or(|it| it == parsed.specifier))
            };
            imports.retain(|import| !is_doubtful(import) || is_parsed(import));
        }
        imports
    }
}

/// Whether `text` imports from the package, by a quick look that takes a comment for code.
pub(crate) fn imports_package(text: &str, package: &str) -> bool {
    let is_it = |span: Range<usize>| Package::name_in(&text[span]) == package;
    text.contains(package) && mentions(text).into_iter().any(|mention| is_it(mention.span))
}

pub(crate) fn from_root(snapshot: &Snapshot<'_>, path: &Utf8Path) -> Option<RelPath> {
    RelPath::new(&wensity_base::paths::below(&snapshot.context.location.root, path)?).ok()
}
