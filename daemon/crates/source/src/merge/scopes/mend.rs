//! Puts back the imports that a merged script needs, and drops those that the merge left unused.

use super::Inputs;
use super::facts::{Facts, Meaning};
use crate::merge::header::{Binding, Header};
use crate::merge::style::Style;

/// The new text of `header`. `None` if there is nothing to mend.
pub(super) fn imports(
    inputs: &Inputs,
    merged: &Facts,
    header: &Header,
    style: Style,
) -> Option<String> {
    let added: Vec<Binding> = (merged.unbound.iter())
        .filter(|(name, meaning)| !inputs.is_global(name, **meaning))
        .filter_map(|(name, meaning)| missing_import(inputs, merged, name, *meaning))
        .collect();
    let mut removed: Vec<&str> = (header.bindings().map(|binding| binding.local.as_str()))
        .filter(|name| is_left_unused(inputs, merged, name))
        .collect();
    // A `type` import of a name that is used as a value makes way for a plain one.
    removed.extend(added.iter().map(|binding| binding.local.as_str()));
    (!removed.is_empty()).then(|| header.with_bindings(&removed, &added, style))
}

fn missing_import(
    inputs: &Inputs,
    merged: &Facts,
    name: &str,
    meaning: Meaning,
) -> Option<Binding> {
    let [ours, theirs] = inputs.sides();
    let binding = [merged, ours, theirs].into_iter().find_map(|facts| facts.imports.get(name))?;
    if meaning == Meaning::Type || !binding.is_type() {
        return Some(binding.clone());
    }
    let is_value = |side: &Facts| side.imports.get(name).is_some_and(|it| !it.is_type());
    (is_value(ours) || is_value(theirs)).then(|| binding.as_value())
}

fn is_left_unused(inputs: &Inputs, merged: &Facts, name: &str) -> bool {
    // With the classic runtime, each JSX element uses `React`. Only a version that does without
    // the import shows that the project has the automatic runtime.
    let does_without =
        |facts: &Facts| facts.has_jsx && facts.imports.get(name).is_none_or(Binding::is_type);
    let may_serve_jsx = name == "React"
        && merged.has_jsx
        && ![&inputs.base, &inputs.ours, &inputs.theirs].into_iter().any(does_without);
    merged.unused_imports.contains(name)
        && !merged.unbound.contains_key(name)
        && !may_serve_jsx
        && inputs.sides().iter().all(|side| !side.unused_imports.contains(name))
}
