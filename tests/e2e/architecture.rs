//! The invariants of `docs/architecture.md` that neither the compiler nor Clippy can keep.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::Run;

#[test]
fn the_clients_depend_on_no_crate_of_the_daemon() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--no-deps", "--offline"]);
    let workspace = Run::of(cargo.current_dir(env!("CARGO_MANIFEST_DIR"))).exits(0).json();
    let local_dependencies = |name: &str| -> Vec<&Value> {
        let packages = workspace["packages"].as_array().unwrap();
        let package = packages.iter().find(|package| package["name"] == name).unwrap();
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        dependencies.filter(|it| it["path"].is_string()).map(|it| &it["name"]).collect()
    };
    assert_eq!(local_dependencies("wensity-cli"), ["wensity-platform", "wensity-proto"]);
    assert_eq!(local_dependencies("wensity-mcp-shim"), ["wensity-proto"]);
    assert_eq!(local_dependencies("wensity-proto"), ["wensity-platform"]);
    assert_eq!(local_dependencies("wensity-platform"), [""; 0]);
}

/// The order is the one in the crate's documentation.
#[test]
fn no_module_of_the_hub_uses_one_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("daemon/crates/hub/src");
    let read = |module: &str| fs::read_to_string(source.join(format!("{module}.rs"))).unwrap();
    let documentation = read("lib");
    let listed = documentation.lines().find_map(|line| line.strip_prefix("//! http, ")).unwrap();
    let order: Vec<&str> = listed.split(", ").collect();
    for (position, module) in order.iter().enumerate() {
        for path in read(module).split("crate::").skip(1) {
            let used = path.split([':', ';']).next().unwrap();
            assert!(
                used == "Millis" || order[position + 1..].contains(&used),
                "`{module}` uses `{used}`"
            );
        }
    }
}
