//! Whether an example runs against the files that this project has or would get, and what small change makes it.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_project::Package;
use wensity_source::props::{Component, Module, document};
use wensity_source::script::example::{self, Attribute, Element, Frame};
use wensity_source::script::{self, Import};
use wensity_source::summary::Feature;
use wensity_source::survey::Props;

use super::modules::{Modules, is_package};
use super::{Demos, DescribedFile};
use crate::render::{DemoFile, Rendered};

/// It draws the toasts that a function elsewhere raises, so no demo renders it and none works without it.
const TOASTER: &str = "Toaster";
/// Props that only choose a look, so that an example is right without them.
const COSMETIC_PROPS: [&str; 2] = ["variant", "size"];

pub(super) struct Candidate {
    pub code: String,
    /// The item's components that it renders.
    pub parts: BTreeSet<String>,
    /// The ids of the items that it needs besides.
    pub items: Vec<String>,
    pub packages: BTreeSet<String>,
    /// As `Description::wanted_items`.
    pub wanted: Vec<Vec<String>>,
}

pub(super) struct Judge<'a, 'm> {
    modules: &'a Modules<'m>,
    items: &'a [Rendered<'a>],
    demos: &'a Demos,
    /// The files of the item that the example is for.
    subject: &'a [DescribedFile],
    interfaces: RefCell<HashMap<Utf8PathBuf, Option<Rc<Interface>>>>,
}

/// What a file offers to an example.
struct Interface {
    module: Module,
    exports: script::Module,
    /// Only where the project has a version of its own.
    own_version: Option<OwnVersion>,
}

struct OwnVersion {
    props: Props,
    components: Vec<Component>,
    /// What the example was written for.
    original: Option<Module>,
}

impl<'a, 'm> Judge<'a, 'm> {
    pub(super) fn new(
        modules: &'a Modules<'m>,
        items: &'a [Rendered<'a>],
        demos: &'a Demos,
        subject: &'a [DescribedFile],
    ) -> Self {
        Self { modules, items, demos, subject, interfaces: RefCell::default() }
    }

    /// `None` if `code` cannot be made to run, or is not about the item. `files` are those that it imports.
    pub(super) fn fit(&self, code: String, files: &HashMap<String, DemoFile>) -> Option<Candidate> {
        let path_of = |specifier: &str| match files.get(specifier) {
            Some(DemoFile::At(path, _)) => Some(path.as_path()),
            _ => self
                .subject
                .iter()
                .find(|it| it.import_path == specifier)
                .map(|it| it.path.as_path()),
        };
        let elements = example::elements(&code);
        let mut refused = Vec::new();
        let mut frames = Vec::new();
        for element in &elements {
            let Some(file) = path_of(&element.specifier).and_then(|it| self.interface(it)) else {
                continue;
            };
            refused.extend(file.refused_attributes(element)?);
            let provider = file.provider_of(&element.name).filter(|it| !code.contains(it.as_str()));
            frames.extend(provider.map(|name| (name, element.specifier.as_str())));
        }
        frames.sort();
        frames.dedup();
        let mut code = example::without_attributes(&code, &refused);
        for (name, specifier) in frames {
            code = example::framed(&code, Frame::Around, &name, specifier);
        }
        let toaster = self.subject.iter().find(|file| file.exports.iter().any(|it| it == TOASTER));
        if let Some(file) = toaster.filter(|_| code.contains("toast") && !code.contains(TOASTER)) {
            code = example::framed(&code, Frame::After, TOASTER, &file.import_path);
        }

        let is_subject = |specifier: &str| {
            path_of(specifier).is_some_and(|path| self.subject.iter().any(|it| it.path == path))
        };
        let imports = script::scan("example.tsx", &code).ok()?.imports;
        imports.iter().find(|import| is_subject(&import.specifier))?;
        let parts =
            elements.iter().filter(|it| is_subject(&it.specifier)).map(|it| it.name.clone());
        let (parts, (items, packages, wanted)) = (parts.collect(), Default::default());
        let mut candidate = Candidate { code, parts, items, packages, wanted };
        for import in &imports {
            if let Some(path) = path_of(&import.specifier) {
                self.interface(path).filter(|file| file.has_all_of(import))?;
            }
            if !is_subject(&import.specifier) {
                self.add_needs(import, files.get(&import.specifier), &mut candidate)?;
            }
        }
        Some(candidate)
    }

    /// Notes what has to be installed for `import`. `None` if nothing that can be would do.
    fn add_needs(
        &self,
        import: &Import,
        file: Option<&DemoFile>,
        to: &mut Candidate,
    ) -> Option<()> {
        let snapshot = self.modules.snapshot;
        let brought = &self.items[..self.items.len() - self.demos.extra_items];
        match file {
            Some(DemoFile::At(path, Some(item)))
                if *item >= brought.len() && !snapshot.draft.is_file(path) =>
            {
                let id = self.items[*item].id.to_string();
                to.items.extend((!to.items.contains(&id)).then_some(id));
            }
            Some(DemoFile::At(..) | DemoFile::Helper) => {}
            Some(DemoFile::Missing(names)) => {
                let may_be_had = !names.is_empty() && !self.demos.unavailable.contains(names);
                to.wanted.push(may_be_had.then(|| names.clone())?);
            }
            None => {
                let name = is_package(snapshot, &import.specifier)
                    .then(|| Package::name_in(&import.specifier))?;
                let is_declared = snapshot
                    .project
                    .provider_of(&snapshot.draft, name)
                    .is_ok_and(|it| it.is_some());
                let is_brought = brought.iter().any(|item| {
                    let is_it =
                        |spec: &String| spec == name || spec.starts_with(&format!("{name}@"));
                    item.resolved.download.item.dependencies.iter().any(is_it)
                        || item.imported_packages.iter().any(|(_, package)| package == name)
                });
                if !is_declared && !is_brought {
                    // A framework is nothing to add for the sake of an example.
                    to.packages.insert((name != "next").then(|| name.to_owned())?);
                }
            }
        }
        Some(())
    }

    fn interface(&self, path: &Utf8Path) -> Option<Rc<Interface>> {
        let read = || {
            let module = self.modules.at(path)?.ok()?;
            let offered = self.modules.offered_at(path);
            let is_own = offered.is_none_or(|it| it.is_in_project && !it.is_only_untyped);
            let own_version = is_own.then(|| {
                Some(OwnVersion {
                    props: Props::read(module.path(), module.source())?,
                    components: document(std::slice::from_ref(&module), 0),
                    original: offered.and_then(|it| it.module().ok()),
                })
            });
            let exports = script::scan(module.path(), module.source()).ok()?;
            Some(Rc::new(Interface { module, exports, own_version: own_version.flatten() }))
        };
        self.interfaces.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }
}

impl Interface {
    fn has_all_of(&self, import: &Import) -> bool {
        let script::Module { exports, star_exports, .. } = &self.exports;
        !star_exports.is_empty() || import.names.iter().all(|it| it == "*" || exports.contains(it))
    }

    /// `TooltipProvider` for `Tooltip`, unless the file puts it around each tooltip itself.
    fn provider_of(&self, component: &str) -> Option<String> {
        let provider = format!("{component}Provider");
        let is_built_in = self.module.source().contains(&format!("<{provider}"));
        (self.exports.exports.contains(&provider) && !is_built_in).then_some(provider)
    }

    /// The attributes that the project's version does not take. `None` if the element is wrong even without them.
    fn refused_attributes<'e>(&self, element: &'e Element) -> Option<Vec<&'e Attribute>> {
        let Some(OwnVersion { props, components, original }) = &self.own_version else {
            return Some(Vec::new());
        };
        let is_given = |name: &str| {
            element.attributes.iter().any(|it| it.name == name)
                || element.has_spread
                || (name == "children" && element.has_children)
        };
        let own = components.iter().filter(|it| it.name == element.name).flat_map(|it| &it.props);
        if own.clone().any(|prop| !prop.is_optional && !is_given(&prop.name)) {
            return None;
        }
        let original = || Props::read(original.as_ref()?.path(), original.as_ref()?.source());
        let is_refused = |attribute: &&Attribute| {
            let component = element.name.clone();
            let prop = attribute.name.clone();
            let is_of_any_element = ["key", "ref"].contains(&prop.as_str()) || prop.contains('-');
            let value = attribute.value.clone().map(|variant| Feature::Variant {
                component: component.clone(),
                prop: prop.clone(),
                variant,
            });
            let mut features = value.into_iter().chain([Feature::Prop { component, prop }]);
            !is_of_any_element && features.any(|feature| props.refuses(&feature, original))
        };
        let refused: Vec<&Attribute> = element.attributes.iter().filter(is_refused).collect();
        let is_spare = |it: &&Attribute| {
            COSMETIC_PROPS.contains(&it.name.as_str())
                && !own.clone().any(|prop| prop.name == it.name && !prop.is_optional)
        };
        refused.iter().all(is_spare).then_some(refused)
    }
}
