//! Where in a project's stylesheets a palette's values go.

use indexmap::{IndexMap, IndexSet};
use wensity_source::edit::Edit;
use wensity_source::text::LineEnd;

use super::{Declaration, Sheet};
use crate::syntax::{call, split_at_comma};
use crate::{Palette, Theme};

impl Sheet {
    /// By [`crate::Source::path`], the edits that give each theme its palette and leave its other values as they are.
    /// A value is replaced where it stands, if `is_ours` holds for that file. Any other goes into the theme's own
    /// rule, or else into a new one at the end of `main`, which is a path with its text.
    pub fn edits(
        &self,
        palettes: &[Palette],
        main: (&str, &str),
        is_ours: &dyn Fn(&str) -> bool,
    ) -> IndexMap<String, Vec<Edit>> {
        let mut edits: IndexMap<String, Vec<Edit>> = IndexMap::new();
        let names: IndexSet<&String> = palettes.iter().flat_map(|it| it.values.keys()).collect();
        let light = self.winners(Theme::Light);
        let value_in =
            |theme, name: &str| palettes.iter().find(|it| it.theme == theme)?.values.get(name);
        // The tokens that are overridden at the end, which every later theme then has to override too.
        let mut appended: IndexSet<&str> = IndexSet::new();
        for Palette { theme, values, .. } in palettes {
            let winners = self.winners(*theme);
            let is_own =
                |it: &Declaration| *theme == Theme::Light || !it.scope.contains(Theme::Light);
            let last_own = winners
                .values()
                .filter(|it| is_own(it))
                .max_by_key(|it| (is_ours(&it.file), it.range.end));
            let mut new_rule = Vec::new();
            for name in &names {
                let Some(winner) = winners.get(name.as_str()).copied() else { continue };
                if let Some(("light-dark", sides)) =
                    call(&winner.value).filter(|_| is_ours(&winner.file))
                    && let (day, Some(night)) = split_at_comma(sides)
                    && light.get(name.as_str()).is_some_and(|it| std::ptr::eq(*it, winner))
                {
                    let day = value_in(Theme::Light, name).unwrap_or(&day);
                    let night = value_in(Theme::Dark, name).unwrap_or(&night);
                    let edit = winner.set(&format!("light-dark({}, {})", day.trim(), night.trim()));
                    edits
                        .entry(winner.file.to_string())
                        .or_default()
                        .extend((*theme == Theme::Light).then_some(edit));
                    continue;
                }
                let is_in_place =
                    is_own(winner) && is_ours(&winner.file) && !appended.contains(name.as_str());
                // A theme that took the token from the light one would otherwise take the new value too.
                let kept = (!is_in_place && *theme != Theme::Light).then_some(&winner.value);
                let is_upset = appended.contains(name.as_str())
                    || (!is_own(winner) && value_in(Theme::Light, name).is_some());
                let Some(value) = values.get(*name).or(kept.filter(|_| is_upset)) else { continue };
                match last_own.filter(|it| {
                    is_ours(&it.file) && is_ours(&winner.file) && !appended.contains(name.as_str())
                }) {
                    _ if is_in_place => {
                        edits.entry(winner.file.to_string()).or_default().push(winner.set(value))
                    }
                    Some(neighbour) => {
                        let line = format!(";{}--{name}: {value}", neighbour.line_start);
                        edits
                            .entry(neighbour.file.to_string())
                            .or_default()
                            .push(Edit::insert(neighbour.range.end, line));
                    }
                    None => new_rule.push((name.as_str(), value)),
                }
            }
            if !new_rule.is_empty() {
                appended.extend(new_rule.iter().map(|(name, _)| *name));
                let rules = last_own.filter(|_| *theme != Theme::Light).map(|it| it.rules.to_vec());
                let rule = rule(&rules.unwrap_or_else(|| vec![":root".to_owned()]), &new_rule);
                let edit =
                    Edit::insert(main.1.len(), LineEnd::of(main.1).apply(&format!("\n{rule}")));
                edits.entry(main.0.to_owned()).or_default().push(edit);
            }
        }
        edits.retain(|_, edits| !edits.is_empty());
        edits
    }
}

impl Declaration {
    fn set(&self, value: &str) -> Edit {
        Edit::replace(
            self.range.clone(),
            [value, if self.important { " !important" } else { "" }].concat(),
        )
    }
}

/// The line end and the indentation before the declaration at `offset`, or a space if it does not open its line.
pub(super) fn line_start(text: &str, offset: usize) -> String {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    let line_end = ["\r\n", "\n"].into_iter().find(|it| before.ends_with(it));
    line_end.map_or(" ".to_owned(), |line_end| [line_end, &text[before.len()..offset]].concat())
}

/// `heads` are those of the rules around the declarations, outermost first.
pub(super) fn rule(heads: &[String], declarations: &[(&str, &String)]) -> String {
    let nest = |inner: String, head: &String| {
        let indented: String = inner.lines().map(|line| ["  ", line, "\n"].concat()).collect();
        format!("{head} {{\n{indented}}}\n")
    };
    let lines = declarations.iter().map(|(name, value)| format!("--{name}: {value};"));
    heads.iter().rev().fold(Vec::from_iter(lines).join("\n"), nest)
}
