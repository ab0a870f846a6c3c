//! What is wrong with a registry, and where.

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Fault {
    /// From the registry's folder.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    pub message: String,
    pub hint: String,
    pub severity: Severity,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Which items there are cannot be told.
    Registry,
    /// The item of this name cannot be built.
    Item(String),
    /// shadcn refuses the registry. Its items can be read all the same.
    Format,
    /// Everything can be built, but an item would not work once it is installed.
    Install,
}

impl Fault {
    pub fn stops_build(&self) -> bool {
        self.severity != Severity::Install
    }
}
