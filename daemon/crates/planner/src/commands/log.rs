//! `wensity log`.

use wensity_base::RelPath;
use wensity_project::Draft;

use crate::Context;
use crate::history::{History, HistoryEntry};

pub struct LogEntry {
    pub number: u32,
    pub action: String,
    pub items: Vec<String>,
    pub is_by_agent: bool,
    pub time: String,
    pub files: Vec<RelPath>,
    pub is_undone: bool,
}

/// Newest first, with a warning for each entry that cannot be read.
pub fn log(context: &Context<'_>) -> (Vec<LogEntry>, Vec<String>) {
    let draft = Draft::new(context.files, context.location);
    let history = History::of(&draft);
    let mut entries = Vec::new();
    let mut warnings = Vec::new();
    for &name in history.0.iter().rev() {
        match HistoryEntry::read(&draft, name) {
            Err(error) => warnings.push(error.to_string()),
            Ok(entry) => entries.push(LogEntry {
                number: name.number,
                action: entry.action,
                items: entry.items,
                is_by_agent: entry.agent,
                time: entry.time,
                files: entry
                    .files
                    .into_iter()
                    .filter(|it| !it.is_base())
                    .map(|it| it.path)
                    .collect(),
                is_undone: history.is_undone(name),
            }),
        }
    }
    (entries, warnings)
}
