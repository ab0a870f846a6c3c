//! What a file offers to the files that import it: exports, props and variants.

use std::collections::HashSet;
use std::fmt;

use indexmap::IndexSet;

use crate::parse::is_script;
use crate::props::{Component, Module, Prop, document};
use crate::script::scan;
use crate::top_level::shortened;

/// Props that every element takes, whether or not a component spells them out.
pub(crate) const INHERITED_PROPS: [&str; 7] =
    ["children", "className", "disabled", "id", "onClick", "ref", "style"];

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    Export {
        name: String,
    },
    Prop {
        component: String,
        prop: String,
    },
    /// One of the values that a prop takes.
    Variant {
        component: String,
        prop: String,
        variant: String,
    },
}

impl Feature {
    /// The top-level name that the feature hangs on: `Tabs` for a prop of `Tabs.List`.
    pub(super) fn declaration(&self) -> &str {
        let (Self::Export { name }
        | Self::Prop { component: name, .. }
        | Self::Variant { component: name, .. }) = self;
        name.split('.').next().unwrap_or(name)
    }

    /// As it follows "new" or "removed".
    pub(super) fn phrase(&self) -> String {
        shortened(&match self {
            Self::Export { .. } => "export".to_owned(),
            Self::Prop { prop, .. } => format!("prop {prop}"),
            Self::Variant { prop, variant, .. } => format!("{prop} {variant}"),
        })
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owned = |noun: &str, name: &str, component: &str| {
            format!("the {} `{}` of `{}`", shortened(noun), shortened(name), shortened(component))
        };
        formatter.write_str(&match self {
            Self::Export { name } => format!("the export `{}`", shortened(name)),
            Self::Prop { component, prop } => owned("prop", prop, component),
            Self::Variant { component, prop, variant } => owned(prop, variant, component),
        })
    }
}

pub(super) struct Interface {
    exports: IndexSet<String>,
    /// An `export * from` may offer any name.
    star_exports: Vec<String>,
    components: Vec<Component>,
}

impl Interface {
    /// `None` for a file that is no script, or does not parse.
    pub(super) fn read(path: &str, text: &str) -> Option<Self> {
        if !is_script(path) {
            return None;
        }
        let module = scan(path, text).ok()?;
        Some(Self {
            exports: module.exports.into_iter().collect(),
            star_exports: module.star_exports,
            components: document(&[Module::read(path, text).ok()?], 0),
        })
    }

    pub(super) fn noun_for(&self, name: &str) -> &'static str {
        if self.components.iter().any(|component| component.name == name) {
            "component"
        } else if self.exports.contains(name) {
            "export"
        } else {
            "declaration"
        }
    }

    /// Inherited props count too, though they have no names here.
    pub(super) fn may_lack_some_of(&self, other: &Self) -> bool {
        let inherits_as_before = |old: &Component| {
            self.components.iter().any(|new| new.name == old.name && new.extends == old.extends)
        };
        self.star_exports != other.star_exports
            || !other.missing_from(self).is_empty()
            || !other.components.iter().all(inherits_as_before)
    }

    /// The features that `other` lacks. A component that it lacks stands for all of its props.
    pub(super) fn missing_from(&self, other: &Self) -> Vec<Feature> {
        let mut missing = Vec::new();
        if other.star_exports.iter().all(|module| self.star_exports.contains(module)) {
            let exports = self.exports.difference(&other.exports);
            missing.extend(exports.map(|name| Feature::Export { name: name.clone() }));
        }
        for component in &self.components {
            if let Some(counterpart) = other.components.iter().find(|it| it.name == component.name)
            {
                missing.extend(missing_props(component, counterpart));
            }
        }
        missing
    }
}

fn missing_props(component: &Component, other: &Component) -> Vec<Feature> {
    let mut missing = Vec::new();
    for prop in &component.props {
        let Some(counterpart) = other.props.iter().find(|it| it.name == prop.name) else {
            if !may_inherit(other, prop, component) {
                let component = component.name.clone();
                missing.push(Feature::Prop { component, prop: prop.name.clone() });
            }
            continue;
        };
        // A prop that takes any string has lost no variant.
        let kept: HashSet<&str> = variants(counterpart).into_iter().collect();
        let lost = variants(prop).into_iter().filter(|it| !kept.is_empty() && !kept.contains(it));
        missing.extend(lost.map(|variant| Feature::Variant {
            component: component.name.clone(),
            prop: prop.name.clone(),
            variant: variant.to_owned(),
        }));
    }
    missing
}

/// Whether `heir` may take the prop that `owner` lists, from a type in another file.
fn may_inherit(heir: &Component, prop: &Prop, owner: &Component) -> bool {
    if INHERITED_PROPS.contains(&prop.name.as_str()) {
        let is_untyped = prop.type_text == "unknown";
        return is_untyped || !heir.extends.is_empty();
    }
    let mut gained = heir.extends.iter().filter(|origin| !owner.extends.contains(origin));
    !prop.variants.is_empty() && gained.any(|origin| origin.contains("VariantProps"))
}

/// Those of a `cva` recipe, or the members of a union of strings.
pub(crate) fn variants(prop: &Prop) -> Vec<&str> {
    const QUOTES: [char; 2] = ['"', '\''];
    if !prop.variants.is_empty() {
        return prop.variants.iter().map(String::as_str).collect();
    }
    let members = prop.type_text.split('|').map(str::trim);
    let members = members.filter(|member| !["", "null", "undefined"].contains(member));
    let strings = members.map(|member| member.strip_prefix(QUOTES)?.strip_suffix(QUOTES));
    strings.collect::<Option<_>>().unwrap_or_default()
}
