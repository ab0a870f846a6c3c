//! shadcn's schema of an item. The fields stand in the order in which `shadcn build` writes them.

use serde_json::{Map, Value};
use wensity_base::suggest;

pub(crate) const ITEM_SCHEMA: &str = "https://ui.shadcn.com/schema/registry-item.json";
pub(crate) const REGISTRY_SCHEMA: &str = "https://ui.shadcn.com/schema/registry.json";

/// A message shows no more of a key.
const MAX_KEY_BYTES: usize = 60;
const TYPES: &[&str] = &[
    "registry:lib",
    "registry:block",
    "registry:component",
    "registry:ui",
    "registry:hook",
    "registry:page",
    "registry:file",
    "registry:theme",
    "registry:style",
    "registry:item",
    "registry:base",
    "registry:font",
    "registry:example",
    "registry:internal",
];

#[derive(Clone, Copy)]
enum Shape {
    Text,
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    /// An object with any keys.
    Table(&'static Shape),
    /// An object with these keys. Others are dropped.
    Fields(&'static [Field]),
    /// Rules, or the value of a declaration.
    Css,
    Anything,
}

struct Field {
    name: &'static str,
    shape: Shape,
    is_required: bool,
}

const fn optional(name: &'static str, shape: Shape) -> Field {
    Field { name, shape, is_required: false }
}

const fn required(name: &'static str, shape: Shape) -> Field {
    Field { name, shape, is_required: true }
}

const TEXTS: Shape = Shape::List(&Shape::Text);
const VARIABLES: Shape = Shape::Table(&Shape::Text);
const OBJECT: Shape = Shape::Table(&Shape::Anything);
const FILE: Shape = Shape::Fields(&[
    required("path", Shape::Text),
    optional("content", Shape::Text),
    required("type", Shape::OneOf(TYPES)),
    optional("target", Shape::Text),
]);
const TAILWIND_CONFIG: Shape = Shape::Fields(&[
    optional("content", TEXTS),
    optional("theme", OBJECT),
    optional("plugins", TEXTS),
]);
const CSS_VARS: Shape = Shape::Fields(&[
    optional("theme", VARIABLES),
    optional("light", VARIABLES),
    optional("dark", VARIABLES),
]);
const FONT: Shape = Shape::Fields(&[
    required("family", Shape::Text),
    required("provider", Shape::OneOf(&["google"])),
    required("import", Shape::Text),
    required("variable", Shape::Text),
    optional("weight", TEXTS),
    optional("subsets", TEXTS),
    optional("selector", Shape::Text),
    optional("dependency", Shape::Text),
]);
const ITEM: &[Field] = &[
    optional("$schema", Shape::Text),
    optional("extends", Shape::Text),
    required("name", Shape::Text),
    optional("title", Shape::Text),
    optional("author", Shape::Text),
    optional("description", Shape::Text),
    optional("dependencies", TEXTS),
    optional("devDependencies", TEXTS),
    optional("registryDependencies", TEXTS),
    optional("files", Shape::List(&FILE)),
    optional("tailwind", Shape::Fields(&[optional("config", TAILWIND_CONFIG)])),
    optional("cssVars", CSS_VARS),
    optional("css", Shape::Table(&Shape::Css)),
    optional("envVars", VARIABLES),
    optional("meta", OBJECT),
    optional("docs", Shape::Text),
    optional("categories", TEXTS),
    required("type", Shape::OneOf(TYPES)),
    optional("config", OBJECT),
    optional("font", FONT),
];

pub(crate) struct Violation {
    /// From the item, such as `/files/0/type`.
    pub pointer: String,
    pub message: String,
    pub hint: String,
}

/// The item's known fields, and all that is wrong with them. A field that is wrong is left out.
pub(crate) fn conform(item: &Value) -> (Map<String, Value>, Vec<Violation>) {
    let mut checker = Checker { pointer: String::new(), violations: Vec::new() };
    let Some(Value::Object(mut fields)) = checker.check(item, Shape::Fields(ITEM)) else {
        return (Map::new(), checker.violations);
    };
    let kind = item["type"].as_str().unwrap_or_default();
    fields.retain(|name, _| match name.as_str() {
        "config" => kind == "registry:base",
        "font" => kind == "registry:font",
        _ => true,
    });
    if kind == "registry:font" && item.get("font").is_none() {
        checker
            .below("font", |it| it.refuse("is missing", "a `registry:font` names its font there"));
    }
    if item["author"].as_str().is_some_and(|author| author.chars().count() < 2) {
        checker.below("author", |it| {
            it.refuse("is shorter than two characters", "write it out, or leave it out")
        });
    }
    for (position, file) in item["files"].as_array().into_iter().flatten().enumerate() {
        let kind = file["type"].as_str().unwrap_or_default();
        if ["registry:file", "registry:page"].contains(&kind) && file.get("target").is_none() {
            let hint =
                format!("a `{kind}` says there where it is installed, such as `~/docs/guide.md`");
            checker.below(&format!("files/{position}/target"), |it| it.refuse("is missing", &hint));
        }
    }
    (fields, checker.violations)
}

/// Puts the fields that were added to an item in their places.
pub(crate) fn in_order(mut item: Map<String, Value>) -> Map<String, Value> {
    ITEM.iter().filter_map(|field| item.swap_remove_entry(field.name)).collect()
}

struct Checker {
    pointer: String,
    violations: Vec<Violation>,
}

impl Checker {
    fn check(&mut self, value: &Value, shape: Shape) -> Option<Value> {
        let expected = match (shape, value) {
            (Shape::Anything, _) | (Shape::Text | Shape::Css, Value::String(_)) => {
                return Some(value.clone());
            }
            (Shape::OneOf(choices), Value::String(text)) => return self.choice(text, choices),
            (Shape::List(inner), Value::Array(values)) => return Some(self.list(values, *inner)),
            (Shape::Css, Value::Array(values)) => return Some(self.list(values, Shape::Css)),
            (Shape::Table(inner), Value::Object(entries)) => {
                return Some(self.table(entries, *inner));
            }
            (Shape::Css, Value::Object(entries)) => return Some(self.table(entries, Shape::Css)),
            (Shape::Fields(fields), Value::Object(entries)) => {
                return Some(self.fields(entries, fields));
            }
            (Shape::Text | Shape::OneOf(_), _) => "a string",
            (Shape::List(_), _) => "an array",
            (Shape::Table(_) | Shape::Fields(_), _) => "an object",
            (Shape::Css, _) => "a string or an object",
        };
        self.refuse(&format!("must be {expected}"), "shadcn's schema of an item asks for that");
        None
    }

    fn choice(&mut self, text: &str, choices: &[&str]) -> Option<Value> {
        if choices.contains(&text) {
            return Some(text.into());
        }
        let word = text.trim_start_matches("registry:");
        let close = suggest(word, choices.iter().map(|it| it.trim_start_matches("registry:")));
        let meant = choices
            .iter()
            .find(|it| it.ends_with(&format!(":{}", close.first().map_or(word, String::as_str))));
        let hint = match meant {
            Some(choice) => format!("did you mean `{choice}`?"),
            None => format!("it is one of `{}`", choices.join("`, `")),
        };
        self.refuse(&format!("cannot be `{text}`"), &hint);
        None
    }

    /// A value that is wrong becomes `null`, so that the others keep their positions.
    fn list(&mut self, values: &[Value], shape: Shape) -> Value {
        let values = values.iter().enumerate();
        values.map(|(at, value)| self.below(&at.to_string(), |it| it.check(value, shape))).collect()
    }

    fn table(&mut self, entries: &Map<String, Value>, shape: Shape) -> Value {
        let entry = |(key, value): (&String, &Value)| {
            Some((key.clone(), self.below(key, |it| it.check(value, shape))?))
        };
        entries.iter().filter_map(entry).collect::<Map<_, _>>().into()
    }

    fn fields(&mut self, entries: &Map<String, Value>, fields: &[Field]) -> Value {
        let mut kept = Map::new();
        for Field { name, shape, is_required } in fields {
            match entries.get(*name) {
                Some(value) => kept.extend(
                    self.below(name, |it| it.check(value, *shape))
                        .map(|it| ((*name).to_owned(), it)),
                ),
                None if *is_required => self.below(name, |it| {
                    it.refuse("is missing", "shadcn's schema of an item asks for it")
                }),
                None => {}
            }
        }
        kept.into()
    }

    fn below<T>(&mut self, key: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.pointer.len();
        self.pointer.extend(["/", &key[..key.floor_char_boundary(MAX_KEY_BYTES)]]);
        let result = work(self);
        self.pointer.truncate(length);
        result
    }

    fn refuse(&mut self, what: &str, hint: &str) {
        let message = match self.pointer.strip_prefix('/') {
            Some(path) => format!("`{}` {what}", path.replace('/', ".")),
            None => format!("it {what}"),
        };
        self.violations.push(Violation {
            pointer: self.pointer.clone(),
            message,
            hint: hint.to_owned(),
        });
    }
}
