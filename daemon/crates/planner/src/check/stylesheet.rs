//! Whether the CSS defines what a component's classes count on.

use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use wensity_base::{RelPath, paths};
use wensity_project::{Family, Layout, Package, Project, Setting, class_prefix};
use wensity_source::script::{Prefix, is_script};
use wensity_source::text::line_column;
use wensity_source::vocabulary::{Library, StyleName, Vocabulary};

use super::fault::Weight;
use super::modules::Target;
use super::{Cause, Checker, Fault};
use crate::imports::TokenUses;
use crate::theme;

const MOST_IMPORTED_FILES: usize = 64;
/// Packages that add no colour, variant or animation that a component could count on.
const INERT_PACKAGES: [&str; 4] = ["@tailwindcss/", "@fontsource", "katex", "tailwind-scrollbar"];

/// A package's stylesheet, with all that it imports.
pub(super) struct Stylesheet {
    pub layout: Layout,
    pub project: Rc<Project>,
    pub is_v3: bool,
    pub vocabulary: Vocabulary,
    /// The texts of the files that it imports.
    pub imported: Vec<String>,
    /// It loads Tailwind. If it does not, the real theme stands somewhere else.
    pub is_entry: bool,
    prefix: Option<String>,
}

impl Stylesheet {
    pub(super) fn prefix(&self) -> Option<Prefix<'_>> {
        let prefix = self.prefix.as_deref().map(if self.is_v3 { Prefix::V3 } else { Prefix::V4 });
        prefix.filter(|prefix| prefix.is_valid())
    }
}

impl Checker<'_> {
    pub(super) fn style_faults(&mut self, path: &RelPath) -> Vec<Fault> {
        let file = self.snapshot.draft.absolute(path);
        let script = is_script(file.as_str()).then(|| self.script(&file)).flatten();
        let Some((text, Ok(survey))) = script.as_ref().map(|it| (&it.text, &it.survey)) else {
            return Vec::new();
        };
        let namespace = self.item_of(&file).and_then(|(id, _)| id.as_str().split('/').next());
        let family = Family::of(namespace);
        let project = self.project_of(&file);
        let has_settings = project.shadcn.is_some() || project.wensity.is_some();
        let owner = if has_settings { &project.package.dir } else { &self.app }.clone();
        let Some(sheet) = self.stylesheet(&owner, family) else { return Vec::new() };
        let prefix = sheet.prefix();
        let mut seen_classes = HashSet::default();
        let classes = survey.classes.iter().filter(|(class, _)| seen_classes.insert(class));
        let of_classes = classes.flat_map(|(class, line)| {
            sheet.vocabulary.lacks_for_class(class, prefix).into_iter().map(|name| (name, *line))
        });
        let of_text = sheet.vocabulary.lacks_for_text(text).into_iter();
        let of_text = of_text.map(|(name, offset)| (name, line_column(text, offset).0));
        let mut seen = HashSet::default();
        let lacking = of_classes.chain(of_text).filter(|(name, _)| seen.insert(name.clone()));
        let faults = lacking.filter_map(|(name, line)| {
            let weight = weight(&name, text, &sheet)?;
            let shown = name.to_string();
            let stylesheet = sheet.layout.css.clone();
            let cause = Cause::Undefined { stylesheet, owner: owner.clone(), family, name };
            Some(Fault { weight, ..Fault::new(path, line, cause, shown) })
        });
        faults.collect()
    }

    /// The files and packages that the stylesheet at `path` imports in vain.
    pub(crate) fn stylesheet_import_faults(&mut self, path: &RelPath) -> Vec<Fault> {
        let file = self.snapshot.draft.absolute(path);
        let text = self.snapshot.draft.text(&file).ok().flatten().unwrap_or_default();
        let links = Vocabulary::default().add_stylesheet(&text).unwrap_or_default();
        let mut faults = Vec::new();
        for (_, target) in links.into_iter().filter(|(keyword, _)| keyword == "@import") {
            let line = line_column(&text, text.find(&target).unwrap_or_default()).0;
            let expected = paths::join(file.parent().unwrap_or(&file), &target);
            if self.snapshot.draft.is_file(&expected)
                || target.contains("//")
                || Package::name_in(&target) == "tailwindcss"
            {
                continue;
            }
            if target.starts_with('.') && target.ends_with(".css") {
                faults.push(Fault::new(
                    path,
                    line,
                    Cause::NoFile { expected },
                    format!("`{target}`"),
                ));
            } else if let Target::Undeclared { folder, package, .. } = self.target(&file, &target) {
                let name = format!("`{package}`");
                faults.push(Fault::new(path, line, Cause::Undeclared { folder, package }, name));
            }
        }
        faults
    }

    /// An app may load more CSS than its main stylesheet imports. Those files are searched only when something lacks.
    pub(super) fn without_styles_from_elsewhere(&mut self, mut faults: Vec<Fault>) -> Vec<Fault> {
        let mut searched: HashMap<(Utf8PathBuf, Family), Option<Vocabulary>> = HashMap::default();
        faults.retain(|fault| {
            let Cause::Undefined { owner, family, name, .. } = &fault.cause else { return true };
            let vocabulary = searched.entry((owner.clone(), *family)).or_insert_with(|| {
                let sheet = self.stylesheet(owner, *family)?;
                Some(self.with_other_stylesheets(&sheet))
            });
            vocabulary.as_ref().is_some_and(|it| !it.defines(name))
        });
        faults
    }

    fn with_other_stylesheets(&self, sheet: &Stylesheet) -> Vocabulary {
        let draft = &self.snapshot.draft;
        let folder = if sheet.is_entry { &sheet.project.package.dir } else { &draft.location.root };
        let mut vocabulary = sheet.vocabulary.clone();
        let mut plain = Vocabulary::default();
        let files = draft.walk(folder, 8).into_iter();
        for file in files.filter(|it| matches!(it.extension(), Some("css" | "scss" | "pcss"))) {
            let Ok(Some(text)) = draft.text(&file) else { continue };
            let links =
                if sheet.is_entry { &mut plain } else { &mut vocabulary }.add_stylesheet(&text);
            for (_, target) in links.into_iter().flatten().filter(|_| !sheet.is_entry) {
                Library::of_package(Package::name_in(&target))
                    .into_iter()
                    .for_each(|it| vocabulary.add_library(it));
            }
        }
        vocabulary.add_plain_css(plain);
        vocabulary
    }

    /// `None` without Tailwind, and where a plugin or a file that cannot be read may define anything.
    pub(super) fn stylesheet(
        &mut self,
        owner: &Utf8Path,
        family: Family,
    ) -> Option<Rc<Stylesheet>> {
        let key = (owner.to_owned(), family);
        if !self.stylesheets.contains_key(&key) {
            let sheet = self.read_stylesheet(owner, family).map(Rc::new);
            self.stylesheets.insert(key.clone(), sheet);
        }
        self.stylesheets[&key].clone()
    }

    fn read_stylesheet(&mut self, owner: &Utf8Path, family: Family) -> Option<Stylesheet> {
        let draft = &self.snapshot.draft;
        let project = self.resolver.project(owner);
        let is_v3 = project.tailwind.or(self.snapshot.project.tailwind)? < 4;
        let layout = project.layout(draft, family);
        let mut vocabulary = Vocabulary::default();
        let mut configs = Vec::from_iter(layout.tailwind_config.clone().filter(|_| is_v3));
        let mut files = IndexSet::from([layout.css.clone()]);
        let mut texts = Vec::new();
        let mut is_entry = false;
        while let Some(file) = files.get_index(texts.len()).cloned() {
            let text = draft.text(&file).ok()?.unwrap_or_default();
            is_entry |= text.contains("@tailwind ");
            for (keyword, target) in vocabulary.add_stylesheet(&text).ok()? {
                let package = Package::name_in(&target);
                let is_remote = target.contains("//");
                if let Some(library) = Library::of_package(package) {
                    vocabulary.add_library(library);
                } else if package == "tailwindcss" {
                    is_entry = true;
                } else if is_remote || INERT_PACKAGES.iter().any(|it| package.starts_with(it)) {
                } else if keyword == "@config" {
                    configs.push(paths::join(file.parent()?, &target));
                } else if keyword == "@import" && files.len() < MOST_IMPORTED_FILES {
                    files.insert(theme::import_target(draft, &project, &file, &target)?);
                } else {
                    return None;
                }
            }
            texts.push(text);
        }
        for config in &configs {
            self.add_config(&mut vocabulary, config)?;
        }
        let promised = self.record.all().flat_map(|(.., item)| TokenUses::tokens_of(item));
        promised.for_each(|token| vocabulary.promise(token));
        let configured = layout.settings.get(Setting::ClassPrefix).map(str::to_owned);
        let prefix = configured
            .or_else(|| class_prefix(draft, &layout.css, layout.tailwind_config.as_deref()));
        let imported = texts.split_off(1);
        Some(Stylesheet { layout, project, is_v3, vocabulary, imported, is_entry, prefix })
    }

    /// `None` if the config takes anything from a module that is not known here.
    fn add_config(&mut self, vocabulary: &mut Vocabulary, config: &Utf8Path) -> Option<()> {
        let script = self.script(config)?;
        vocabulary.add_config(&script.text);
        for import in &script.survey.as_ref().ok()?.module.imports {
            let package = Package::name_in(&import.specifier);
            let is_inert =
                package == "tailwindcss" || INERT_PACKAGES.iter().any(|it| package.starts_with(it));
            match Library::of_package(package) {
                Some(library) => vocabulary.add_library(library),
                None if is_inert => {}
                None => return None,
            }
        }
        Some(())
    }
}

/// How much it matters that the file `text` lacks `name`; `None` if it does not at all.
fn weight(name: &StyleName, text: &str, sheet: &Stylesheet) -> Option<Weight> {
    match name {
        StyleName::Keyframes(name) if text.contains(&format!("@keyframes {name}")) => None,
        StyleName::Animation(name) if text.contains(&format!(".animate-{name}")) => None,
        // A scrollbar that shows breaks no design.
        StyleName::Utility(name) if name == "no-scrollbar" => Some(Weight::Harmless),
        // Tailwind's own `data-open:` works for a library that sets such an attribute, as Base UI does. Radix sets
        // `data-state`, and both set `data-orientation`.
        StyleName::Variant(variant) if name.is_in(Library::Shadcn) => {
            let is_of_state = !["data-selected", "data-disabled"].contains(&variant.as_str());
            let is_of_orientation =
                ["data-horizontal", "data-vertical"].contains(&variant.as_str());
            let is_radix = text.contains("radix-ui") && !text.contains("data-[state=");
            let is_set_here = text.contains(&format!("{variant}="));
            let style = sheet.project.style();
            if !is_set_here && (is_of_orientation || (is_of_state && is_radix)) {
                Some(Weight::Likely)
            } else {
                let counts_on_it =
                    ["radix-", "base-", "aria-"].iter().any(|it| style.starts_with(it));
                counts_on_it.then_some(Weight::Harmless)
            }
        }
        _ => Some(Weight::Likely),
    }
}
