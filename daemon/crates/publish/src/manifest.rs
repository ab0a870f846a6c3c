//! A `registry.json` with all that it includes, as one list of items.

use std::cell::OnceCell;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};
use wensity_base::{Code, Error, Result, limits, paths};
use wensity_registry::is_item_name;
use wensity_source::json::{self, Lines};

use crate::placement::ItemFile;
use crate::{Fault, Folder, MANIFEST, Severity, schema};

/// As in shadcn.
const MAX_INCLUDE_DEPTH: usize = 32;
/// A name becomes that of a file.
const MAX_NAME_BYTES: usize = 200;

#[derive(Default)]
pub(crate) struct Manifest {
    /// The top file's own fields, such as `name`.
    pub header: Map<String, Value>,
    /// Those of an included file come before those of the file that includes it.
    pub items: Vec<ListedItem>,
    documents: Vec<Document>,
}

pub(crate) struct ListedItem {
    pub name: String,
    /// As the author wrote it.
    pub written: Value,
    /// The fields that the schema knows.
    pub fields: Map<String, Value>,
    /// Each with its position in the item's `files`.
    pub files: Vec<(usize, ItemFile)>,
    pub is_sound: bool,
    document: usize,
    position: usize,
}

struct Document {
    path: String,
    text: String,
    /// Only a fault needs them.
    lines: OnceCell<Lines>,
}

impl Document {
    fn line(&self, pointer: &str) -> usize {
        self.lines.get_or_init(|| Lines::of(&self.text)).at(pointer)
    }

    fn fault(&self, pointer: &str, severity: Severity, message: String, hint: &str) -> Fault {
        Fault {
            file: self.path.clone(),
            line: self.line(pointer),
            message,
            hint: hint.to_owned(),
            severity,
        }
    }
}

impl ListedItem {
    /// The strings of a field that is a list of them, each with its position.
    pub(crate) fn texts(&self, field: &str) -> impl Iterator<Item = (usize, &str)> {
        let values = self.fields.get(field).and_then(Value::as_array).into_iter().flatten();
        values.enumerate().filter_map(|(position, value)| Some((position, value.as_str()?)))
    }

    pub(crate) fn kind(&self) -> &str {
        self.fields.get("type").and_then(Value::as_str).unwrap_or_default()
    }
}

impl Manifest {
    pub(crate) fn read(folder: &Folder<'_>, path: &str, faults: &mut Vec<Fault>) -> Result<Self> {
        let manifest = Self::default();
        let mut reader =
            Reader { folder, manifest, faults, chain: Vec::new(), seen: HashSet::default() };
        match folder.text(path) {
            Ok(text) => reader.read(path, text)?,
            Err(refusal) => {
                return Err(Error::new(Code::RegistryInvalid, format!("`{path}` {refusal}"))
                    .hint(refusal.hint()));
            }
        }
        let mut manifest = reader.manifest;
        manifest.check_names(faults);
        Ok(manifest)
    }

    /// `pointer` starts at the item.
    pub(crate) fn fault(
        &self,
        item: &ListedItem,
        pointer: &str,
        severity: Severity,
        message: &str,
        hint: &str,
    ) -> Fault {
        let subject = match item.name.as_str() {
            "" => format!("item {}", item.position + 1),
            name => format!("item `{name}`"),
        };
        let pointer = format!("/items/{}{pointer}", item.position);
        self.documents[item.document].fault(
            &pointer,
            severity,
            format!("{subject}: {message}"),
            hint,
        )
    }

    /// Of each `registry.json`.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.documents.iter().map(|document| document.path.as_str())
    }

    pub(crate) fn text(&self, field: &str) -> &str {
        self.header.get(field).and_then(Value::as_str).unwrap_or_default()
    }

    fn check_names(&mut self, faults: &mut Vec<Fault>) {
        // Two names that differ in case would be one file on macOS.
        let mut first: HashMap<String, &ListedItem> = HashMap::default();
        let mut unsound = HashSet::default();
        for item in self.items.iter().filter(|item| item.fields.contains_key("name")) {
            let key = item.name.to_lowercase();
            let (message, hint) = match first.get(&key) {
                _ if key == "registry" => ("the index has that name".to_owned(), "rename the item"),
                _ if !is_item_name(&item.name) => (
                    "that cannot be a name".to_owned(),
                    "use letters, digits and `-`, as in `date-picker`",
                ),
                Some(other) => {
                    let document = &self.documents[other.document];
                    let line = document.line(&format!("/items/{}/name", other.position));
                    (
                        format!("`{}:{line}` has that name already", document.path),
                        "rename one of the two",
                    )
                }
                None => {
                    first.insert(key, item);
                    continue;
                }
            };
            faults.push(self.fault(
                item,
                "/name",
                Severity::Item(item.name.clone()),
                &message,
                hint,
            ));
            unsound.insert(item.name.clone());
        }
        self.items.iter_mut().for_each(|item| item.is_sound &= !unsound.contains(&item.name));
    }
}

struct Reader<'a> {
    folder: &'a Folder<'a>,
    manifest: Manifest,
    faults: &'a mut Vec<Fault>,
    /// The files that are being read, outermost first.
    chain: Vec<String>,
    seen: HashSet<String>,
}

impl Reader<'_> {
    fn read(&mut self, path: &str, text: String) -> Result<()> {
        self.seen.insert(path.to_owned());
        limits::REGISTRY_FILES
            .check(self.seen.len() + self.manifest.items.len(), "this registry")?;
        let parsed = parse(path, &text);
        let document = self.manifest.documents.len();
        self.manifest.documents.push(Document {
            path: path.to_owned(),
            text,
            lines: OnceCell::new(),
        });
        let mut fields = match parsed {
            Ok(fields) => fields,
            Err(fault) => {
                self.faults.push(fault);
                return Ok(());
            }
        };
        if !fields.contains_key("items") && !fields.contains_key("include") {
            self.refuse(
                document,
                "",
                "it has neither `items` nor `include`".to_owned(),
                "list the registry's items in `items`",
            );
        }
        let [includes, items] = ["include", "items"].map(|key| match fields.shift_remove(key) {
            Some(Value::Array(values)) => values,
            None => Vec::new(),
            Some(_) => {
                self.refuse(
                    document,
                    &format!("/{key}"),
                    format!("`{key}` must be an array"),
                    "put it in `[` and `]`",
                );
                Vec::new()
            }
        });
        // shadcn lets the paths of a lone `registry.json` start at the working directory, wherever the file is.
        let is_alone = self.chain.is_empty() && includes.is_empty();
        let base = Utf8Path::new(path).parent().filter(|_| !is_alone).unwrap_or("".into());
        if self.chain.is_empty() {
            self.manifest.header = fields;
            self.check_header();
        }
        self.chain.push(path.to_owned());
        self.include(document, base, &includes)?;
        self.chain.pop();
        limits::REGISTRY_FILES.check(self.manifest.items.len() + items.len(), "this registry")?;
        for (position, written) in items.into_iter().enumerate() {
            self.add_item(document, position, base, written);
        }
        Ok(())
    }

    fn check_header(&mut self) {
        for field in ["name", "homepage"].into_iter().filter(|it| self.manifest.text(it).is_empty())
        {
            let message = format!("the registry has no `{field}`");
            let hint = "shadcn asks for a `name` and a `homepage` in the top `registry.json`";
            self.faults.push(self.manifest.documents[0].fault(
                &format!("/{field}"),
                Severity::Format,
                message,
                hint,
            ));
        }
    }

    fn include(&mut self, document: usize, base: &Utf8Path, includes: &[Value]) -> Result<()> {
        let targets: Vec<_> =
            includes.iter().map(|it| it.as_str().and_then(|it| path_below(base, it))).collect();
        let files: Vec<Utf8PathBuf> =
            targets.iter().flatten().filter_map(|it| self.folder.admit(it).ok()).collect();
        (self.folder.preload)(&files)?;
        for (position, (written, target)) in includes.iter().zip(targets).enumerate() {
            let shown = written.as_str().unwrap_or_default();
            // Going by real paths, a symlink cannot hide a cycle.
            let real = target
                .as_ref()
                .and_then(|it| self.folder.path_of(&self.folder.admit(it).ok()?).ok());
            let (message, hint) = match real.or(target) {
                _ if !written.is_string() => (
                    "an include must be a string".to_owned(),
                    "write it like `\"ui/registry.json\"`",
                ),
                None => (
                    format!("the include `{shown}` leaves this file's folder"),
                    "give a relative path without `..`",
                ),
                Some(_) if Utf8Path::new(shown).file_name() != Some(MANIFEST) => (
                    format!("the include `{shown}` names no `{MANIFEST}`"),
                    "write it like `\"ui/registry.json\"`",
                ),
                Some(path) if self.chain.contains(&path) => (
                    format!(
                        "the includes go round in a circle: {} → {path}",
                        self.chain.join(" → ")
                    ),
                    "take this include out",
                ),
                Some(path) if self.seen.contains(&path) => {
                    (format!("`{path}` is included twice"), "take one of the includes out")
                }
                Some(_) if self.chain.len() == MAX_INCLUDE_DEPTH => (
                    format!("the includes are more than {MAX_INCLUDE_DEPTH} levels deep"),
                    "include the file from further up",
                ),
                Some(path) => match self.folder.text(&path) {
                    Ok(text) => {
                        self.read(&path, text)?;
                        continue;
                    }
                    Err(refusal) => (format!("the include `{shown}` {refusal}"), refusal.hint()),
                },
            };
            self.refuse(document, &format!("/include/{position}"), message, hint);
        }
        Ok(())
    }

    fn add_item(&mut self, document: usize, position: usize, base: &Utf8Path, written: Value) {
        let (fields, mut violations) = schema::conform(&written);
        let mut files = Vec::new();
        for (position, file) in written["files"].as_array().into_iter().flatten().enumerate() {
            let Some(path) = file["path"].as_str() else { continue };
            let kind = file["type"].as_str().unwrap_or_default().to_owned();
            let target = file["target"].as_str().map(str::to_owned);
            match path_below(base, path) {
                Some(path) => {
                    files.push((position, self.as_in_its_package(ItemFile { path, kind, target })))
                }
                None => violations.push(schema::Violation {
                    pointer: format!("/files/{position}/path"),
                    message: format!("`{path}` leaves the folder of its `{MANIFEST}`"),
                    hint: "give a relative path without `..`".to_owned(),
                }),
            }
        }
        let name = match written["name"].as_str().unwrap_or_default() {
            name if name.len() <= MAX_NAME_BYTES => name.to_owned(),
            name => format!("{}…", &name[..name.floor_char_boundary(40)]),
        };
        let is_sound = violations.is_empty();
        let item = ListedItem { name, written, fields, files, is_sound, document, position };
        self.faults.extend(violations.iter().map(|it| {
            self.manifest.fault(
                &item,
                &it.pointer,
                Severity::Item(item.name.clone()),
                &it.message,
                &it.hint,
            )
        }));
        self.manifest.items.push(item);
    }

    /// Installers keep what follows the first `ui` of a path, so `packages/ui/src/button.tsx` would land in
    /// `components/ui/src`. Such a file gets a target that puts it where its path in its own package would.
    fn as_in_its_package(&self, file: ItemFile) -> ItemFile {
        let place = file.place();
        let path = Utf8Path::new(&file.path);
        if file.target.is_some() || place.matches('/').count() < 2 {
            return file;
        }
        let mut above = path.ancestors().skip(1).filter(|it| !it.as_str().is_empty());
        let package = above.find(|it| self.folder.draft.is_package(&self.folder.root.join(it)));
        let Some(below) = package.and_then(|it| path.strip_prefix(it).ok()) else { return file };
        let meant = ItemFile { path: below.to_string(), ..file.clone() }.place();
        if meant == place { file } else { file.aimed_at(&meant) }
    }

    fn refuse(&mut self, document: usize, pointer: &str, message: String, hint: &str) {
        self.faults.push(self.manifest.documents[document].fault(
            pointer,
            Severity::Registry,
            message,
            hint,
        ));
    }
}

fn parse(path: &str, text: &str) -> Result<Map<String, Value>, Fault> {
    // Few have comments, and the strict parser is several times as fast.
    let parsed = serde_json::from_str(text).or_else(|_| {
        json::parse_object(Code::RegistryInvalid, path, text)
            .map(|it| it.as_object().cloned().unwrap_or_default())
    });
    parsed.map_err(|error| Fault {
        file: path.to_owned(),
        line: error.details.get("line").and_then(Value::as_u64).map_or(1, |line| line as usize),
        message: error
            .message
            .split_once("`: ")
            .map_or(error.message.as_str(), |(_, cause)| cause)
            .to_owned(),
        hint: "mend the JSON".to_owned(),
        severity: Severity::Registry,
    })
}

/// `written` from the registry's folder, unless it may lead out of `base`.
fn path_below(base: &Utf8Path, written: &str) -> Option<String> {
    let path = written.replace('\\', "/");
    let leaves =
        path.starts_with('/') || path.contains(":/") || path.split('/').any(|part| part == "..");
    (!leaves).then(|| paths::join(base, path).into_string())
}
