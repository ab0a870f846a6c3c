//! Under Tailwind v3 a colour has its value in the stylesheet and its mapping in the config, and the two must agree:
//! `hsl(var(--brand))` is no colour while `--brand` is `#f00`. Whichever of the two the project has decides.

use std::collections::HashMap;

use serde_json::Value;
use wensity_base::Result;
use wensity_registry::CssVars;
use wensity_theme::Notation;

use super::Job;
use super::existing::Existing;
use crate::builder::PlanBuilder;

/// The notation of each colour that an item sets or maps, by its variable without the dashes. Empty under v4.
#[derive(Default)]
pub(super) struct Colors(HashMap<String, Notation>);

/// A string of the config that reads one variable, as `hsl(var(--brand) / <alpha-value>)` does.
struct Mapping<'a> {
    name: &'a str,
    notation: Notation,
    alpha: Option<&'a str>,
}

impl Colors {
    pub(super) fn of(
        plan: &PlanBuilder<'_>,
        job: &Job<'_>,
        existing: &mut Existing,
    ) -> Result<Self> {
        let item = &job.item.resolved.download.item;
        let package = &job.item.package;
        if package.project.tailwind != Some(3) || !item.has_styles() {
            return Ok(Self::default());
        }
        let definitions = existing.definitions(plan, job)?;
        let config = package.layout.tailwind_config.as_ref().map(|path| plan.draft.text(path));
        let config = config.transpose()?.flatten().unwrap_or_default();
        let items_config = item.tailwind["config"].to_string();
        let CssVars { theme, light, dark } = &item.css_vars;
        let given = || {
            light
                .iter()
                .chain(theme)
                .chain(dark)
                .map(|(name, value)| (name.trim_start_matches('-'), value))
        };
        let names = given().map(|(name, _)| name).chain(mappings(&items_config).map(|it| it.name));
        let notation = |name: &str| {
            let of_value = || Notation::of(definitions.light_value(&format!("--{name}"))?);
            let of_mapping = || mappings(&config).find(|it| it.name == name).map(|it| it.notation);
            let of_item = || Notation::of(given().find(|(own, _)| *own == name)?.1.trim());
            Some((name.to_owned(), of_value().or_else(of_mapping).or_else(of_item)?))
        };
        Ok(Self(names.filter_map(notation).collect()))
    }

    pub(super) fn fit_values(&self, variables: &mut CssVars) {
        let CssVars { theme, light, dark } = variables;
        for (name, value) in theme.iter_mut().chain(light).chain(dark) {
            let notation = self.0.get(name.trim_start_matches('-'));
            if let Some(written) = notation.and_then(|notation| notation.write(value.trim())) {
                *value = written;
            }
        }
    }

    pub(super) fn fit_mappings(&self, config: &mut Value) {
        match config {
            Value::Object(entries) => entries.values_mut().for_each(|it| self.fit_mappings(it)),
            Value::String(text) => {
                let Some(mapping) = Mapping::parse(text) else { return };
                if let Some(&notation) =
                    self.0.get(mapping.name).filter(|it| **it != mapping.notation)
                {
                    *text = Mapping { notation, ..mapping }.written();
                }
            }
            _ => {}
        }
    }
}

/// Those among the strings of a config's text.
fn mappings(config: &str) -> impl Iterator<Item = Mapping<'_>> {
    config.split(['"', '\'', '`']).filter_map(Mapping::parse)
}

impl<'a> Mapping<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (function, reference) = text.trim().split_once("var(--")?;
        let (name, rest) = reference.split_once(')')?;
        let notation = match function.trim() {
            "" if rest.is_empty() => {
                return Some(Self { name, notation: Notation::Whole, alpha: None });
            }
            "hsl(" | "hsla(" => Notation::Hsl,
            "rgb(" | "rgba(" => Notation::Rgb,
            _ => return None,
        };
        let alpha = rest.strip_suffix(')')?.trim_matches([' ', '/', ',']);
        Some(Self { name, notation, alpha: Some(alpha).filter(|alpha| !alpha.is_empty()) })
    }

    fn written(&self) -> String {
        let reference = format!("var(--{})", self.name);
        match (self.notation.function(), self.alpha) {
            (None, None) => reference,
            (None, Some(alpha)) => format!("rgb(from {reference} r g b / {alpha})"),
            (Some(function), None) => format!("{function}({reference})"),
            (Some(function), Some(alpha)) => format!("{function}({reference} / {alpha})"),
        }
    }
}
