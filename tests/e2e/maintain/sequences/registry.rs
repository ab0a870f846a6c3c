//! Four items that need each other, and share a file and a CSS variable.
//!
//! Each value in them is a stamp such as `up17x`, which no other value has ever had. So an upstream change has arrived
//! exactly when its stamp is in the file.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{World, ui_item};

pub(super) const NAMES: [&str; 4] = ["base", "left", "right", "top"];
/// The name of a file that `left` and `right` both have, and of a variable that every item has.
const SHARED: &str = "shared";
/// The name of a file that `top` gains and loses.
const EXTRA: &str = "extra";
const FILES: [&str; 6] = ["base", "left", "right", "top", SHARED, EXTRA];
const LINES: usize = 5;

#[derive(Default)]
pub(super) struct Registry {
    /// By the name of a line, such as `left-2`, or of a variable, such as `left`.
    stamps: BTreeMap<String, String>,
    stamps_made: usize,
    has_extra: bool,
}

fn needs(name: &str) -> &'static [&'static str] {
    match name {
        "top" => &["left", "right"],
        "left" | "right" => &["base"],
        _ => &[],
    }
}

impl Registry {
    pub(super) fn start(world: &World) -> Self {
        let mut registry = Self::default();
        for file in FILES {
            (0..LINES).for_each(|line| registry.stamp(format!("{file}-{line}")));
            registry.stamp(file.to_owned());
        }
        registry.publish(world);
        registry
    }

    fn stamp(&mut self, name: String) {
        self.stamps_made += 1;
        self.stamps.insert(name, format!("up{}x", self.stamps_made));
    }

    /// Changes some lines and variables, but never a file's last line.
    pub(super) fn change(&mut self, world: &World, random: &mut Rng) {
        for file in random.choose_multiple(FILES, 3) {
            self.stamp(format!("{file}-{}", random.usize(..LINES - 1)));
            if random.bool() {
                self.stamp(file.to_owned());
            }
        }
        self.has_extra ^= random.u8(..4) == 0;
        self.publish(world);
    }

    /// Gives every file something new, without hiding an earlier change that never arrived.
    pub(super) fn change_last_lines(&mut self, world: &World) {
        FILES.into_iter().for_each(|file| self.stamp(format!("{file}-{}", LINES - 1)));
        self.publish(world);
    }

    pub(super) fn files_of(&self, name: &'static str) -> Vec<&'static str> {
        match name {
            "left" | "right" => vec![name, SHARED],
            "top" if self.has_extra => vec![name, EXTRA],
            _ => vec![name],
        }
    }

    pub(super) fn stamps_of(&self, file: &str) -> Vec<&str> {
        (0..LINES).map(|line| self.stamps[&format!("{file}-{line}")].as_str()).collect()
    }

    /// Each of an item's variables, with its value.
    pub(super) fn variables_of(&self, name: &'static str) -> [(&str, &str); 2] {
        [name, SHARED].map(|variable| (variable, self.stamps[variable].as_str()))
    }

    /// The lines are calls, so that a file still parses when both sides of a conflict are kept.
    fn file(&self, file: &str) -> Value {
        let imports = needs(file).iter().map(|need| format!("import \"@/registry/ui/{need}\"\n"));
        let stamps = self.stamps_of(file).into_iter().enumerate();
        let calls = stamps.map(|(line, stamp)| format!("{file}{line}(\"{stamp}\")\n"));
        ui_item(file, &imports.chain(calls).collect::<String>())["files"][0].clone()
    }

    fn publish(&self, world: &World) {
        for name in NAMES {
            let files: Value = self.files_of(name).iter().map(|file| self.file(file)).collect();
            let needs: Value = needs(name).iter().map(|need| format!("@acme/{need}")).collect();
            let variables: Value = self.variables_of(name).into_iter().collect();
            world.publish(&json!({
                "name": name, "type": "registry:ui", "files": files,
                "registryDependencies": needs, "cssVars": { "light": variables },
            }));
        }
    }
}
