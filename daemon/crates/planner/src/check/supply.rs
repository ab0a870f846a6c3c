//! Adds to a stylesheet what `shadcn init` would have put there, and the new files count on.
//!
//! Like the `cn` helper it is the user's once written: no item owns it, and only `undo` takes it out.

use std::collections::BTreeSet;
use std::rc::Rc;

use camino::Utf8PathBuf;
use indexmap::IndexMap;
use serde_json::{Value, json};
use wensity_base::Result;
use wensity_project::{Family, Package};
use wensity_source::css::{self, Definitions, ItemCss, Outcome, Replace, Tailwind, Wanted};
use wensity_source::script::extend_tailwind_config;
use wensity_source::vocabulary::{Library, StyleName};

use super::stylesheet::Stylesheet;
use super::{Cause, Checker, Fault};
use crate::builder::PlanBuilder;
use crate::packages::{Section, Spec};
use crate::theme;
use crate::wording::listed;

/// What the page and every border get from a theme.
const BASE_LAYER: [(&str, &str); 2] =
    [("*", "border-border outline-ring/50"), ("body", "bg-background text-foreground")];

pub(super) struct Addition {
    sheet: Rc<Stylesheet>,
    libraries: BTreeSet<Library>,
    light: IndexMap<String, String>,
    dark: IndexMap<String, String>,
    /// The stylesheet has no theme yet, so it gets all of the base colour's.
    is_whole_theme: bool,
}

/// One addition for each stylesheet that lacks something which can be supplied.
pub(super) fn additions(
    plan: &PlanBuilder<'_>,
    checker: &mut Checker<'_>,
    brought: &[Fault],
) -> Vec<Addition> {
    let Some(supplies) = &plan.supplies else { return Vec::new() };
    let mut faults = brought.to_vec();
    let is_unchecked =
        |path: &&_| plan.files().get(*path).is_none_or(|file| file.current.is_some());
    for path in supplies.asked_for.iter().filter(is_unchecked) {
        faults.extend(checker.style_faults(path));
    }
    faults.retain(|fault| {
        matches!(&fault.cause, Cause::Undefined { name, .. } if name.shadcn_token().is_some() || name.library().is_some())
    });
    let mut lacking: IndexMap<Utf8PathBuf, (Rc<Stylesheet>, BTreeSet<StyleName>)> = IndexMap::new();
    for fault in checker.without_styles_from_elsewhere(faults) {
        if let Cause::Undefined { stylesheet, owner, family: Family::Shadcn, name } = fault.cause
            && let Some(sheet) = checker.stylesheet(&owner, Family::Shadcn).filter(|it| it.is_entry)
        {
            lacking.entry(stylesheet).or_insert((sheet, BTreeSet::new())).1.insert(name);
        }
    }
    let base_color = supplies.base_color.as_deref().unwrap_or(&Value::Null);
    let additions =
        lacking.into_values().map(|(sheet, names)| Addition::of(sheet, &names, base_color));
    additions.filter(|it| !it.libraries.is_empty() || !it.light.is_empty()).collect()
}

impl Stylesheet {
    /// The package that would bring `name` to this stylesheet.
    pub(super) fn library_for(&self, name: &StyleName) -> Option<Library> {
        match name.library()? {
            _ if self.is_v3 => Some(Library::AnimatePlugin).filter(|it| name.is_in(*it)),
            // The two define the same utilities in different ways.
            Library::Animate if self.vocabulary.has_library(Library::AnimatePlugin) => None,
            library => Some(library),
        }
    }

    /// shadcn's base colours are written for Tailwind v4.
    pub(super) fn can_take_tokens(&self) -> bool {
        !self.is_v3 && theme::base_color(&self.layout.settings).is_some()
    }
}

impl Addition {
    fn of(sheet: Rc<Stylesheet>, names: &BTreeSet<StyleName>, base_color: &Value) -> Self {
        let tokens: Vec<&str> = names.iter().filter_map(StyleName::shadcn_token).collect();
        let has = |name: &str| sheet.vocabulary.defines(&StyleName::Color(name.to_owned()));
        let is_whole_theme = !tokens.is_empty() && !has("primary") && !has("border");
        let values = |mode: &str| {
            let tables = ["cssVarsV4", "cssVars"].into_iter().filter(|_| sheet.can_take_tokens());
            let table = tables.filter_map(|key| base_color[key][mode].as_object()).next();
            let wanted = table.into_iter().flatten();
            let wanted =
                wanted.filter(|(name, _)| is_whole_theme || tokens.contains(&name.as_str()));
            wanted
                .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())))
                .collect()
        };
        Self {
            libraries: names.iter().filter_map(|name| sheet.library_for(name)).collect(),
            light: values("light"),
            dark: values("dark"),
            is_whole_theme,
            sheet,
        }
    }

    pub(super) fn write(self, plan: &mut PlanBuilder<'_>) -> Result<()> {
        let layout = &self.sheet.layout;
        for library in &self.libraries {
            let folder = Package::owning(&plan.draft, &layout.css);
            // Beside the components' own packages, since a second run of npm costs as much as the first.
            plan.packages.want(&folder, Section::Runtime, &Spec::parse(library.package())?);
        }
        if self.sheet.is_v3 {
            return self.add_plugin(plan);
        }
        // A base colour that is no CSS supplies nothing, and the check then names what lacks.
        let Ok(css) = self.css() else { return Ok(()) };
        let imported: Vec<&str> = self.sheet.imported.iter().map(String::as_str).collect();
        let text = plan.draft.text(&layout.css)?.unwrap_or_default();
        let definitions = Definitions::of(&text, &imported);
        let wanted = (css.pieces.iter())
            .filter(|piece| !definitions.makes_needless(&piece.key(), piece, css.pieces.iter()))
            .map(|piece| Wanted { piece, is_marked: false, replace: Replace::Never });
        let merged = css::merge(&text, &imported, &Vec::from_iter(wanted))
            .map_err(|error| error.into_error(plan.draft.shown(&layout.css)))?;
        if merged.text == text {
            return Ok(());
        }
        plan.modify(&layout.css, merged.text, self.reason())?;
        let is_dark_variant = |outcome: &Outcome| matches!(outcome, Outcome::Added(piece) if piece.name.starts_with("@custom-variant dark"));
        if merged.outcomes.iter().any(is_dark_variant) {
            let warning = theme::dark_variant_warning(&plan.draft, &plan.project);
            plan.warnings.extend(warning);
        }
        plan.note_css_diff(&layout.css)
    }

    fn add_plugin(&self, plan: &mut PlanBuilder<'_>) -> Result<()> {
        let package = Library::AnimatePlugin.package();
        let config = json!({ "plugins": [format!("require(\"{package}\")")] });
        if let (Some(path), Some(config)) = (&self.sheet.layout.tailwind_config, config.as_object())
        {
            let extend = |path: &str, text: &str| extend_tailwind_config(path, text, config);
            plan.edit_script(path, &format!("`{package}` added"), extend)?;
        }
        Ok(())
    }

    fn css(&self) -> Result<ItemCss, String> {
        let mut css = ItemCss::new(Tailwind::V4);
        for library in self.libraries.iter().rev() {
            css.stylesheet(&format!("@import \"{}\";", library.stylesheet()))?;
        }
        css.variables([&IndexMap::new(), &self.light, &self.dark])?;
        for (selector, classes) in
            BASE_LAYER.iter().filter(|_| self.is_whole_theme && !self.light.is_empty())
        {
            let prefixed =
                |class: &str| self.sheet.prefix().map_or(class.to_owned(), |it| it.apply(class));
            let classes = Vec::from_iter(classes.split(' ').map(prefixed)).join(" ");
            css.stylesheet(&format!("@layer base {{ {selector} {{ @apply {classes}; }} }}"))?;
        }
        Ok(css)
    }

    fn reason(&self) -> String {
        let base_color = theme::base_color(&self.sheet.layout.settings).unwrap_or_default();
        let tokens = (!self.light.is_empty()).then(|| match self.is_whole_theme {
            true => format!("the {base_color} theme"),
            false => listed(&Vec::from_iter(self.light.keys().map(|name| format!("--{name}")))),
        });
        let imports = self.libraries.iter().rev().map(|it| format!("`{}`", it.stylesheet()));
        format!("{} added", Vec::from_iter(tokens.into_iter().chain(imports)).join(", "))
    }
}
