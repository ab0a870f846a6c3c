//! Import specifiers to paths and back: tsconfig `paths`, and `imports` and `exports` of `package.json`.

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;
use wensity_base::paths;

pub(crate) const SCRIPT_EXTENSIONS: [&str; 4] = ["tsx", "ts", "jsx", "js"];
const BUILT: [&str; 3] = ["./dist/", "./build/", "./out/"];
/// What builds put between their folder and the tree of the sources.
const BUILD_FORMATS: [&str; 5] = ["esm/", "es/", "cjs/", "types/", "src/"];

/// A pattern and its target, each with at most one `*`.
#[derive(Debug, Clone)]
pub(crate) struct Mapping {
    pattern: String,
    target: String,
    /// TypeScript tries extensions on a target. Node takes one as it stands.
    probes: bool,
}

pub fn without_script_extension(path: &str) -> &str {
    path.rsplit_once('.')
        .filter(|(_, extension)| SCRIPT_EXTENSIONS.contains(extension))
        .map_or(path, |(stem, _)| stem)
}

/// What stands in `text` where `pattern` has its `*`.
fn capture<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((before, after)) => text.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == text).then_some(""),
    }
}

impl Mapping {
    pub(crate) fn probing(pattern: &str, target: &Utf8Path) -> Self {
        Self { pattern: pattern.to_owned(), target: paths::text(target).into(), probes: true }
    }

    /// The same mapping, for a resolver that tries no extensions.
    pub(crate) fn exact(self) -> Self {
        Self { probes: false, ..self }
    }

    /// From `imports` or `exports`. A key of `exports` starts with `.`, which stands for `package_name`.
    pub(crate) fn of_manifest(field: &Value, package_name: &str, dir: &Utf8Path) -> Vec<Self> {
        fn first_target(value: &Value) -> Option<&str> {
            match value {
                Value::Array(choices) => choices.iter().find_map(first_target),
                // Types and built files lie elsewhere than the source.
                Value::Object(conditions) => {
                    let targets: Vec<&str> = conditions.values().filter_map(first_target).collect();
                    targets
                        .iter()
                        .find(|target| !target.contains("dist/") && !target.ends_with(".d.ts"))
                        .or(targets.first())
                        .copied()
                }
                target => target.as_str().filter(|target| target.starts_with("./")),
            }
        }
        let mapping = |(key, value): (&String, &Value)| {
            let pattern = key
                .strip_prefix('.')
                .map_or_else(|| key.clone(), |subpath| format!("{package_name}{subpath}"));
            let target = first_target(value)?;
            // What is written among a build's output goes with the next build.
            Some(match BUILT.iter().find_map(|folder| target.strip_prefix(folder)) {
                Some(below) => {
                    let below =
                        BUILD_FORMATS.iter().find_map(|it| below.strip_prefix(it)).unwrap_or(below);
                    let stem = below
                        .trim_end_matches(".d.ts")
                        .trim_end_matches(".mjs")
                        .trim_end_matches(".cjs");
                    Self::probing(
                        &pattern,
                        &paths::join(&dir.join("src"), without_script_extension(stem)),
                    )
                }
                None => Self { pattern, target: paths::join(dir, target).into(), probes: false },
            })
        };
        match field.as_object() {
            Some(entries) if entries.keys().any(|key| key.starts_with(['.', '#'])) => {
                entries.iter().filter_map(mapping).collect()
            }
            // A path or a set of conditions is short for the package's main entry.
            _ => Vec::from_iter(mapping((&".".to_owned(), field))),
        }
    }

    /// The alias and its folder, if this maps a whole tree, as `@/*` does.
    pub(crate) fn tree(&self) -> Option<(&str, &Utf8Path)> {
        Some((self.pattern.strip_suffix("/*")?, Utf8Path::new(self.target.strip_suffix("/*")?)))
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Aliases {
    pub mappings: Vec<Mapping>,
}

impl Aliases {
    /// As the resolvers do: an exact pattern, else the one with the longest prefix.
    fn best(&self, specifier: &str) -> Option<(&Mapping, String)> {
        let matching = self
            .mappings
            .iter()
            .rev()
            .filter_map(|mapping| Some((mapping, capture(&mapping.pattern, specifier)?)));
        let (mapping, captured) =
            matching.max_by_key(|(mapping, _)| mapping.pattern.find('*').unwrap_or(usize::MAX))?;
        Some((mapping, mapping.target.replacen('*', captured, 1)))
    }

    /// The path that `specifier` means, with an extension only where it or its mapping has one.
    pub(crate) fn resolve(&self, specifier: &str) -> Option<Utf8PathBuf> {
        self.best(specifier).map(|(_, path)| paths::join("/".into(), path))
    }

    /// The folder whose files are imported as `alias/name`.
    pub(crate) fn folder(&self, alias: &str) -> Option<Utf8PathBuf> {
        let probe = self.resolve(&format!("{alias}/\0"))?;
        probe.ancestors().find(|folder| !folder.as_str().contains('\0')).map(Utf8Path::to_owned)
    }

    /// Whether importing `specifier` loads `file`.
    pub(crate) fn leads_to(&self, specifier: &str, file: &Utf8Path) -> bool {
        self.best(specifier).is_some_and(|(mapping, path)| {
            let file = paths::text(file);
            let stem = without_script_extension(&file);
            path == file
                || (mapping.probes && (path == stem || stem.strip_suffix("/index") == Some(&path)))
        })
    }

    /// The shortest specifier that loads `file`.
    pub(crate) fn specifier(&self, file: &Utf8Path) -> Option<String> {
        let whole = paths::text(file);
        let spellings = [without_script_extension(&whole), &whole];
        let candidates = self.mappings.iter().flat_map(|mapping| {
            spellings
                .map(|path| Some(mapping.pattern.replacen('*', capture(&mapping.target, path)?, 1)))
        });
        candidates
            .flatten()
            .filter(|specifier| self.leads_to(specifier, file))
            .min_by_key(String::len)
    }
}
