use camino::Utf8Path;
use wensity_project::{Disk, Files};

/// As in the crate's documentation: a module may use only those of earlier rows.
const LAYERS: [&[&str]; 7] = [
    &["context", "packages", "plan", "reason", "theme", "wording"],
    &["snapshot"],
    &["history", "imports"],
    &["builder", "render"],
    &["check"],
    &["finish", "install"],
    &["commands"],
];

#[test]
fn no_module_uses_one_of_its_own_layer_or_above() {
    let source = Utf8Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let disk = Disk { search_path: String::new() };
    for file in disk.walk(&source, 4) {
        let module =
            file.strip_prefix(&source).unwrap().iter().next().unwrap().trim_end_matches(".rs");
        if ["lib", "tests"].contains(&module) {
            continue;
        }
        let layer = LAYERS.iter().position(|layer| layer.contains(&module)).expect(module);
        let text = String::from_utf8(disk.read(&file).unwrap()).unwrap();
        for other in LAYERS[layer..].concat().into_iter().filter(|other| *other != module) {
            assert!(!text.contains(&format!("crate::{other}::")), "{file} uses `{other}`");
        }
    }
}
