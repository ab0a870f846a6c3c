//! The JSON of the items and of the index.
//!
//! Each reader finds an item's siblings in its own way, so each gets them spelled for it:
//!
//! | In              | Read by | A sibling is                                                   |
//! |-----------------|---------|----------------------------------------------------------------|
//! | a built item    | shadcn  | `@acme/button`, since a bare name would be shadcn's own        |
//! | the index       | jsrepo  | `button`, the only form that it knows                          |
//! | a source's item | wensity | marked as one, so the user may call the registry what they like |

use serde_json::{Map, Value};
use wensity_registry::SourceItem;
use wensity_source::parallel;

use crate::Assembly;
use crate::complete::{BuiltItem, Dependency};
use crate::placement::ItemFile;
use crate::schema::{self, ITEM_SCHEMA};

const DEPENDENCIES: &str = "registryDependencies";
/// The fields that a build may add to.
const COMPLETED: [&str; 5] = ["dependencies", "devDependencies", "tailwind", "cssVars", "css"];

impl Assembly {
    /// Each item's JSON as `shadcn build` lays it out, in the order of `items`.
    pub fn built_items(&self) -> Vec<Vec<u8>> {
        let naming = &self.naming;
        let spell = |dependency: &Dependency| match &dependency.written {
            Some(written) if !dependency.is_own || *written != dependency.name => written.clone(),
            _ if dependency.is_own => naming.address(&dependency.name),
            _ => dependency.name.clone(),
        };
        parallel::map(&self.items, |item| pretty(&item.json(spell)))
    }

    pub fn index(&self) -> Vec<u8> {
        let entry = |item: &BuiltItem| {
            let mut entry =
                self.manifest.items[item.position].written.as_object().cloned().unwrap_or_default();
            entry.extend(
                COMPLETED.iter().filter_map(|field| {
                    Some(((*field).to_owned(), item.fields.get(*field)?.clone()))
                }),
            );
            set_list(&mut entry, "files", item.files.iter().map(|(file, _)| file.json(None)));
            // jsrepo refuses an item that needs one which the index lacks, so an added one of shadcn's is left out.
            let names = item
                .dependencies
                .iter()
                .filter_map(|it| if it.is_own { Some(&it.name) } else { it.written.as_ref() });
            set_list(&mut entry, DEPENDENCIES, names.map(|name| name.as_str().into()));
            Value::Object(entry)
        };
        let mut index = self.manifest.header.clone();
        index.insert("items".to_owned(), self.items.iter().map(entry).collect());
        pretty(&index)
    }
}

impl BuiltItem {
    /// For an install straight from the sources.
    pub fn for_install(&self) -> SourceItem {
        let spell = |it: &Dependency| it.written.as_ref().unwrap_or(&it.name).clone();
        let own = self.dependencies.iter().filter(|it| it.is_own);
        SourceItem {
            json: Value::Object(self.json(spell)).to_string().into_bytes(),
            siblings: own.map(|it| (spell(it), it.name.clone())).collect(),
        }
    }

    fn json(&self, spell: impl Fn(&Dependency) -> String) -> Map<String, Value> {
        let mut fields = self.fields.clone();
        fields.insert("$schema".to_owned(), ITEM_SCHEMA.into());
        set_list(&mut fields, "files", self.files.iter().map(|(file, text)| file.json(Some(text))));
        set_list(&mut fields, DEPENDENCIES, self.dependencies.iter().map(|it| spell(it).into()));
        schema::in_order(fields)
    }
}

impl ItemFile {
    pub(crate) fn json(&self, content: Option<&String>) -> Value {
        let fields = [
            ("path", Some(&self.path)),
            ("content", content),
            ("type", Some(&self.kind)),
            ("target", self.target.as_ref()),
        ];
        fields.into_iter().filter_map(|(name, value)| Some((name, value?.as_str()))).collect()
    }
}

/// An empty list stands only where the author has one.
fn set_list(fields: &mut Map<String, Value>, name: &str, values: impl Iterator<Item = Value>) {
    let values: Vec<Value> = values.collect();
    if !values.is_empty() {
        fields.insert(name.to_owned(), values.into());
    }
}

fn pretty(fields: &Map<String, Value>) -> Vec<u8> {
    serde_json::to_vec_pretty(fields).expect("JSON values have string keys")
}
