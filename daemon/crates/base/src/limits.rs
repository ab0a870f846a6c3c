//! The sizes past which a request is refused.

use std::fmt::Display;

use crate::{Code, Error, Result};

const MIB: usize = 1 << 20;

#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub max: usize,
    name: &'static str,
}

pub const ITEM_BYTES: Limit = Limit { max: 16 * MIB, name: "16 MiB an item" };
pub const INDEX_BYTES: Limit = Limit { max: 64 * MIB, name: "64 MiB an index" };
pub const INDEX_PAGES: Limit = Limit { max: 2_000, name: "2,000 pages an index" };
pub const REGISTRY_BYTES: Limit = Limit { max: 128 * MIB, name: "128 MiB a source registry" };
pub const REGISTRY_FILES: Limit = Limit { max: 20_000, name: "20,000 files a source registry" };
pub const SOURCE_REGISTRIES: Limit = Limit { max: 64, name: "64 source registries a command" };
pub const IN_FLIGHT_BYTES: Limit = Limit { max: 128 * MIB, name: "128 MiB arriving at once" };
pub const PLAN_ITEMS: Limit = Limit { max: 5_000, name: "5,000 items a plan" };
pub const PLAN_FILES: Limit = Limit { max: 20_000, name: "20,000 files a plan" };
pub const DEPENDENCY_DEPTH: Limit = Limit { max: 64, name: "64 levels of dependencies" };
pub const NESTING: Limit = Limit { max: 128, name: "128 levels of nesting" };
pub const CONFIG_BYTES: Limit = Limit { max: 8 * MIB, name: "8 MiB a config or CSS file" };
pub const FILE_BYTES: Limit = Limit { max: 256 * MIB, name: "256 MiB a file" };
pub const LIVE_PLANS: Limit = Limit { max: 1_000, name: "1,000 live plans" };
pub const QUERY_CHARS: Limit = Limit { max: 1_000, name: "1,000 characters a query" };

impl Limit {
    pub fn check(self, amount: usize, subject: impl Display) -> Result<()> {
        if amount <= self.max { Ok(()) } else { Err(self.exceeded(subject)) }
    }

    pub fn exceeded(self, subject: impl Display) -> Error {
        Error::new(Code::LimitExceeded, format!("{subject} is past the limit of {}", self.name))
            .hint("the limit is fixed; make the input smaller or split it")
            .detail("limit", self.max)
    }
}

/// Checks JSON before a parser recurses into it.
pub fn check_json_nesting(json: &[u8], subject: impl Display) -> Result<()> {
    let mut depth = 0usize;
    let mut is_in_string = false;
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match (byte, is_in_string) {
            (b'\\', true) => drop(bytes.next()),
            (b'"', _) => is_in_string = !is_in_string,
            // No string spans lines, so a quote in a comment misleads only to the end of its line.
            (b'\n', true) => is_in_string = false,
            (b'[' | b'{', false) if depth == NESTING.max => return Err(NESTING.exceeded(subject)),
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
