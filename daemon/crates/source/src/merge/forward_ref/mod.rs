//! Follows a side that turned `forwardRef` components into plain functions.
//!
//! That rewrite moves nearly every token of a component, so the other side's edits would find no
//! place in it. The base and the other side are rewritten alike first, and the merge sees only
//! what is left. The arrow functions of such a file are followed to `function` in the same way.

mod read;
#[cfg(test)]
mod tests;
mod write;

use crate::edit::apply;
use crate::parse::parse;
use read::{Form, Module, Parts};
use write::Rewrite;

/// The three versions, with the components that one side rewrote rewritten in the other two.
/// `None` if there are none.
///
/// A use of `ref` other than `ref={ref}` is left unbound, for the check of scopes to find. That
/// check must therefore compare with the versions as they were before.
pub(super) fn align_components(path: &str, versions: [&str; 3]) -> Option<[String; 3]> {
    if !versions[0].contains("forwardRef") {
        return None;
    }
    let [base, ours, theirs] = versions.map(|text| parse(path, text, Module::of).ok());
    let modules = [base?, ours?, theirs?];
    let mut edits = [Vec::new(), Vec::new(), Vec::new()];
    for name in modules[0].components.keys() {
        for (follower, leader) in [(1, 2), (2, 1)] {
            let Some(rewrite) = plan(name, [&modules[0], &modules[follower], &modules[leader]])
            else {
                continue;
            };
            for version in [0, follower] {
                edits[version].extend(write::edits(versions[version], &modules[version], rewrite));
            }
        }
    }
    let [in_base, in_ours, in_theirs] = edits;
    let [base, ours, theirs] = versions;
    (!in_base.is_empty())
        .then(|| [apply(base, in_base), apply(ours, in_ours), apply(theirs, in_theirs)])
}

/// How to rewrite the component as `leader` did. `None` if that would lose an edit of `follower`.
fn plan<'n>(name: &'n str, [base, follower, leader]: [&Module; 3]) -> Option<Rewrite<'n>> {
    let old = base.components.get(name)?;
    let edited = follower.components.get(name)?;
    let form = leader.components.get(name)?.form;
    if old.form != edited.form || old.form == form || form == Form::Forwarded {
        return None;
    }
    let old = old.parts.as_ref()?;
    let edited = edited.parts.as_ref()?;
    let drops_display_name = !leader.display_names.contains_key(name);
    let has_own_display_name = follower
        .display_names
        .get(name)
        .is_some_and(|own| base.display_names.get(name).is_none_or(|old| old.code != own.code));
    if old.dropped != edited.dropped || (drops_display_name && has_own_display_name) {
        return None;
    }
    let is_exported = |module: &Module, parts: &Parts| {
        let props = parts.props_name.as_ref().filter(|it| !leader.types.contains_key(*it))?;
        Some(module.types.get(props)?.as_ref()?.is_exported)
    };
    let inlines_props = old.props_name == edited.props_name
        && is_exported(base, old).is_some_and(|it| Some(it) == is_exported(follower, edited));
    Some(Rewrite { name, form, drops_display_name, inlines_props })
}
