//! Reads what a component takes from its source, and keeps nothing else of it.
//!
//! Each file is boiled down to a `Module` of owned shapes. A `Reader` follows those through imports, into the
//! declaration files of packages too. It is no type checker: it knows the operators that props are built with, and
//! names whatever else it meets. React's own types are never opened, which leaves the DOM attributes out.

mod call;
mod choices;
mod describe;
mod functions;
mod jsdoc;
mod lookup;
mod module;
mod nesting;
mod providers;
mod resolve;
mod shape;
mod usage;
mod value;

pub use self::describe::{Described, document};
pub use self::functions::Function;
pub use self::lookup::Reader;
pub use self::module::Module;
pub use self::usage::{derived_usage, minimal_usage};

/// The position of the component that is named like the item, or like the end or the start of its name; else the first.
pub fn main_component(components: &[Component], item: &str) -> Option<usize> {
    let item = item.replace(['-', '_'], "").to_lowercase();
    let likeness = |component: &Component| {
        let name = component.name.to_lowercase();
        [item == name, item.ends_with(&name), item.starts_with(&name)]
    };
    (0..components.len()).rev().max_by_key(|&position| likeness(&components[position]))
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Component {
    /// As exported; `Tabs.List` for a part that hangs on another.
    pub name: String,
    pub is_default_export: bool,
    pub description: String,
    pub props: Vec<Prop>,
    /// The origins of the props that are not listed, such as `React.ComponentProps<"button">`.
    pub extends: Vec<String>,
    /// The local types that the props name, each with its definition.
    pub types: Vec<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Prop {
    pub name: String,
    pub type_text: String,
    pub is_optional: bool,
    /// A string is given without its quotes; anything else as it is written.
    pub default_value: Option<String>,
    pub description: String,
    /// The choices of a `cva` variant.
    pub variants: Vec<String>,
}

impl Prop {
    pub fn is_required(&self) -> bool {
        !self.is_optional && self.default_value.is_none()
    }
}

#[cfg(test)]
mod tests;
