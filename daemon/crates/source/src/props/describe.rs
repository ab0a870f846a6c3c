//! A module's components, each with its props and the types that those name.

use indexmap::IndexMap;

use super::choices::{is_plumbing, words};
use super::lookup::{Found, Reader, Scope, Space};
use super::module::{DEFAULT_EXPORT, Module};
use super::resolve::{MAX_DEFINITION_LENGTH, MAX_PROPS, Props};
use super::value::Value;
use super::{Component, Prop};

pub(super) const MAX_EXPORTS: usize = 200;
/// A package writes for its own site. Its first sentence and its short types are what an example needs.
const MAX_PACKAGE_DESCRIPTION: usize = 200;
const MAX_PACKAGE_DEFINITION: usize = 200;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Described {
    pub component: Component,
    /// False if some of its props come from a module that was not at hand.
    pub is_whole: bool,
    /// Props that are each optional, although their union wants these or some others.
    first_choice: Vec<String>,
}

impl Described {
    /// The component with those props required that an example has to give.
    pub(super) fn for_example(&self) -> Component {
        let mut component = self.component.clone();
        let chosen = component.props.iter_mut().filter(|it| self.first_choice.contains(&it.name));
        chosen.for_each(|prop| prop.is_optional = false);
        component
    }
}

/// The components that `modules[index]` exports. The other modules are those it may import.
pub fn document(modules: &[Module], index: usize) -> Vec<Component> {
    let import = |importer: &Module, specifier: &str| {
        let mut others = modules.iter().filter(|it| it.identity() != importer.identity());
        others.find(|other| Module::is_named_by(other.path(), specifier)).cloned()
    };
    Reader::new(&import).components(&modules[index]).into_iter().map(|it| it.component).collect()
}

impl Reader<'_> {
    /// The components that `module` exports.
    pub fn components(&mut self, module: &Module) -> Vec<Described> {
        let mut components: IndexMap<String, Described> = IndexMap::new();
        for (exported, local) in module.names().exports.iter().take(MAX_EXPORTS) {
            let is_default_export = exported == DEFAULT_EXPORT;
            let name = if is_default_export { local } else { exported };
            // Of a named and a default export, the named one is the better import.
            if !is_component_name(name) || (is_default_export && components.contains_key(name)) {
                continue;
            }
            let Some(found) = self.find(module, local, Space::Value) else { continue };
            let mut all = Vec::new();
            if let Value::Component(signature) = &found.module.names().values[&found.name] {
                for (key, local) in &signature.parts {
                    let part = self.find(&found.module, local, Space::Value);
                    all.extend(part.map(|part| (format!("{name}.{key}"), part)));
                }
            }
            for (name, found) in [(name.clone(), found)].into_iter().chain(all) {
                let Some(props) = self.component(&found) else { continue };
                let mut described = self.describe(&found, props);
                described.component.name.clone_from(&name);
                described.component.is_default_export = is_default_export;
                components.insert(name, described);
            }
        }
        components.into_values().collect()
    }

    fn describe(&mut self, found: &Found, props: Props) -> Described {
        let mut fields: Vec<_> = props.own.into_values().collect();
        fields.sort_by_key(|field| field.is_of_a_package);
        let chosen = fields.iter().filter(|field| field.is_of_first_choice);
        let first_choice = chosen.map(|field| field.prop.name.clone()).collect();
        let mut types = IndexMap::new();
        let mut listed = Vec::new();
        for field in fields {
            let (type_text, sources) = self.spelled(&field);
            if field.is_of_a_package && ["never", "undefined"].contains(&type_text.as_str()) {
                continue;
            }
            for source in sources {
                self.add_named_types(&source.scope, &source.written(), &mut types);
            }
            self.add_named_types(&Scope::of(&found.module), &field.prop.type_text, &mut types);
            let mut prop = Prop { type_text, ..field.prop };
            if field.is_of_a_package {
                prop.description = first_sentence(&prop.description);
            }
            listed.push(prop);
        }
        let component = Component {
            description: found.description(),
            props: listed,
            extends: props.extends.into_iter().collect(),
            types: types.into_iter().collect(),
            ..Component::default()
        };
        Described { component, is_whole: !props.is_partial, first_choice }
    }

    /// Adds the definition of each type that `text` names, and of those that the definitions name.
    pub(super) fn add_named_types(
        &mut self,
        scope: &Scope,
        text: &str,
        types: &mut IndexMap<String, String>,
    ) {
        for word in words(text) {
            if types.len() >= MAX_PROPS || types.contains_key(word) || scope.binding(word).is_some()
            {
                continue;
            }
            let is_noise = scope.module.is_of_a_package() && is_plumbing(word);
            let found = (!is_noise).then(|| self.find_from(scope, word, Space::Type)).flatten();
            let Some(found) = found else { continue };
            let definition = found.definition();
            if found.module.is_of_a_package() {
                // A namespace's `Tab.Value` is mostly another name for the file's `TabValue`.
                let original = self.find(&found.module, &definition, Space::Type);
                let definition = original.map_or(definition, |it| it.definition());
                if definition.len() <= MAX_PACKAGE_DEFINITION {
                    types.insert(word.to_owned(), definition);
                }
            } else if definition.len() <= MAX_DEFINITION_LENGTH {
                types.insert(word.to_owned(), definition.clone());
                self.deeper(|reader| {
                    reader.add_named_types(&Scope::of(&found.module), &definition, types);
                    Some(())
                });
            }
        }
    }
}

impl Found {
    pub(super) fn description(&self) -> String {
        let description = self.module.description(&self.name);
        if self.module.is_of_a_package() { first_sentence(&description) } else { description }
    }

    /// Of a type.
    fn definition(&self) -> String {
        let spans = &self.module.names().types[&self.name].definition;
        Vec::from_iter(spans.iter().map(|span| self.module.text().line(span))).join(" & ")
    }
}

pub(super) fn is_component_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !(name.contains('_') && name == name.to_uppercase())
}

/// With the second one where that is short, since it often holds the catch.
fn first_sentence(description: &str) -> String {
    let ends = description.match_indices(". ").map(|(at, _)| at + 1).chain([description.len()]);
    let ends =
        ends.filter(|end| !["e.g.", "i.e."].iter().any(|it| description[..*end].ends_with(it)));
    let end = ends.take(2).filter(|end| *end <= MAX_PACKAGE_DESCRIPTION).last();
    let kept = match end {
        Some(end) => description[..end].to_owned(),
        None => {
            format!("{}…", &description[..description.floor_char_boundary(MAX_PACKAGE_DESCRIPTION)])
        }
    };
    match description.contains("Deprecated.") && !kept.contains("Deprecated.") {
        true => format!("Deprecated. {kept}"),
        false => kept,
    }
}
