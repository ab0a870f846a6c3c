//! The signatures of the exports that are no components: hooks, helpers and `cva` recipes.

use indexmap::IndexMap;

use super::call::{Call, Returned};
use super::choices::words;
use super::describe::{MAX_EXPORTS, is_component_name};
use super::lookup::{Found, Reader, Scope, Space, instantiate};
use super::module::{DEFAULT_EXPORT, Module};
use super::resolve::MAX_DEFINITION_LENGTH;
use super::shape::Kind;
use super::value::Value;

const MAX_OPTION_TYPES: usize = 4;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Function {
    pub name: String,
    /// As a type: `(open: boolean) => void`. A result that only a type checker can tell is `…`.
    pub signature: String,
    pub description: String,
    /// The types that the signature names, each with its definition.
    pub types: Vec<(String, String)>,
}

impl Reader<'_> {
    pub fn functions(&mut self, module: &Module) -> Vec<Function> {
        let exports = module.names().exports.iter().take(MAX_EXPORTS);
        let functions = exports.filter_map(|(exported, local)| {
            let name = if exported == DEFAULT_EXPORT { local } else { exported };
            let found =
                (!is_component_name(name)).then(|| self.find(module, local, Space::Value))??;
            self.function(name, &found)
        });
        functions.collect()
    }

    /// The function that `importer` would get as `name` from `specifier`.
    pub fn imported_function(
        &mut self,
        importer: &Module,
        specifier: &str,
        name: &str,
    ) -> Option<Function> {
        let module = self.import(importer, specifier).filter(|_| !is_component_name(name))?;
        let found = self.find_export(&module, name, Space::Value)?;
        self.function(name, &found)
    }

    fn function(&mut self, name: &str, found: &Found) -> Option<Function> {
        let mut signature = match &found.module.names().values[&found.name] {
            Value::Component(signature) => match (&signature.call, &signature.alias_of) {
                (Some(call), _) => call_type(&found.module, call),
                (None, alias) => {
                    let original = self.find(&found.module, alias.as_ref()?, Space::Value)?;
                    return self.deeper(|reader| reader.function(name, &original));
                }
            },
            Value::Recipe(variants) => {
                let variants =
                    variants.iter().map(|it| format!("{}?: {}; ", it.name, it.type_text));
                format!(
                    "(options?: {{ {}className?: string }}) => string",
                    String::from_iter(variants)
                )
            }
            Value::Declared(_) => {
                Some(self.type_of(found)?.written()).filter(|it| it.contains("=>"))?
            }
            _ => return None,
        };
        shorten(&mut signature);
        let scope = Scope::of(&found.module);
        let mut types = IndexMap::new();
        if found.module.is_of_a_package() {
            self.add_option_types(&scope, &signature, &mut types);
        }
        self.add_named_types(&scope, &signature, &mut types);
        let types = types.into_iter().collect();
        Some(Function { name: name.to_owned(), signature, description: found.description(), types })
    }

    /// A package's `Omit<Toast, "id">` tells its reader nothing, so the members are listed.
    fn add_option_types(
        &mut self,
        scope: &Scope,
        text: &str,
        types: &mut IndexMap<String, String>,
    ) {
        let first_call = text.split("=>").next().unwrap_or(text);
        for word in words(first_call).chain(words(text).last()) {
            let found = self.find_from(scope, word, Space::Type);
            let Some(found) = found.filter(|_| types.len() < MAX_OPTION_TYPES) else { continue };
            let props = self.intersection(&instantiate(&found, std::iter::empty()));
            let members = props.own.values().map(|field| {
                let mark = if field.prop.is_optional { "?" } else { "" };
                format!("{}{mark}: {}", field.prop.name, self.spelled(field).0)
            });
            let mut definition = format!("{{ {} }}", Vec::from_iter(members).join("; "));
            shorten(&mut definition);
            types.extend((!props.own.is_empty()).then(|| (word.to_owned(), definition)));
        }
    }
}

fn call_type(module: &Module, call: &Call) -> String {
    let text = module.text();
    let result = match &call.result {
        Returned::Annotated(span) => Some(text.line(span)),
        Returned::Keys(keys) => Some(format!("{{ {} }}", keys.join(", "))),
        Returned::Primitive(name) => Some((*name).to_owned()),
        Returned::Context(name) => match module.names().values.get(name) {
            // Such a hook throws rather than give the context's empty value.
            Some(Value::Context(shape)) => Some(match &shape.kind {
                Kind::Union(members) if text.source.contains("throw ") => {
                    text.line(&members[0].span)
                }
                _ => text.line(&shape.span),
            }),
            _ => None,
        },
        Returned::Unknown => None,
    };
    format!("{} => {}", text.line(&call.parameters), result.as_deref().unwrap_or("…"))
}

fn shorten(text: &mut String) {
    if text.len() > MAX_DEFINITION_LENGTH {
        text.truncate(text.floor_char_boundary(MAX_DEFINITION_LENGTH));
        text.push('…');
    }
}
