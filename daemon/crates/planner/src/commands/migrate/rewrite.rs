//! The migrations that rewrite code in place. A tracked file's base is rewritten too, so the change is never taken for
//! an edit, and nothing else of the registry's arrives with it.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Map, Value};
use wensity_base::{RelPath, Result};
use wensity_project::{Family, Installer, Package};
use wensity_source::script::{
    self, CN_PACKAGE, REPLACED_BY_CN, UNIFIED_RADIX, icon_packages, is_radix_primitive, is_script,
};

use crate::Sources;
use crate::builder::PlanBuilder;
use crate::packages::{Section, Spec};
use crate::wording::listed;

const DEEPEST: usize = 32;

pub(super) enum Rewrite<'a> {
    Icons { from: &'a str, to: &'a str, map: Value },
    Radix,
    Rtl,
    Cn,
}

impl<'a> Rewrite<'a> {
    /// The items' placeholders know icons that the registry's map lacks, and they win where the two differ.
    pub(super) fn icons(from: &'a str, to: &'a str, installed: &Sources) -> Self {
        let files = installed.items.iter().flat_map(|it| &it.download.item.files);
        let of_items = files.flat_map(|file| {
            script::placeholder_icons(&file.path, file.content.as_deref().unwrap_or_default())
        });
        let of_map = installed.icons.iter().filter_map(|map| map.as_object()).flat_map(Map::values);
        let icons =
            of_items.map(Value::from).chain(of_map.cloned()).filter(|icon| icon[to].is_string());
        Self::Icons {
            from,
            to,
            map: icons.enumerate().map(|(number, icon)| (number.to_string(), icon)).collect(),
        }
    }

    pub(super) fn run(&self, plan: &mut PlanBuilder<'_>) -> Result<()> {
        let style = plan.project.style().to_owned();
        // By an old package, what each file still imports from it.
        let mut left: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let mut replaced: BTreeMap<Utf8PathBuf, BTreeSet<String>> = BTreeMap::new();
        for path in self.scripts(plan) {
            let Ok(Some(before)) = plan.draft.text(&path) else { continue };
            if !self.may_apply_to(&before) {
                continue;
            }
            let shown = plan.draft.shown(&path);
            let Ok(old_imports) = self.old_imports(&path, &before) else {
                plan.warn(format!(
                    "`{shown}` does not parse, so it was left as it is; mend it and run this again"
                ));
                continue;
            };
            let after = self.apply(&path, &before, &style);
            for import in
                self.old_imports(&path, after.as_ref().unwrap_or(&before)).unwrap_or_default()
            {
                let place = format!("{} in `{shown}`", all(&import.names));
                left.entry(import.specifier).or_default().push(place);
            }
            let Some(after) = after else { continue };
            let destination = plan.modify(&path, after, self.reason())?;
            self.rewrite_base(plan, &destination, &style);
            let package = Package::owning(&plan.draft, &path);
            for name in self.new_packages() {
                plan.packages.want(&package, Section::Runtime, &Spec::parse(name)?);
            }
            replaced
                .entry(package)
                .or_default()
                .extend(old_imports.into_iter().map(|it| it.specifier));
        }
        for (package, places) in &left {
            plan.warn(format!(
                "these uses of `{package}` have no certain counterpart, so change them by hand: {}",
                places.join("; ")
            ));
        }
        for (folder, mut names) in replaced {
            let package = Package::read(&plan.draft, &folder)?;
            names.retain(|name| !left.contains_key(name) && package.declared(name).is_some());
            if !names.is_empty() {
                let command = Installer::detect(&plan.draft, plan.context.user_agent)?
                    .remove_command(&plan.draft, &package);
                let command = [command, Vec::from_iter(names)].concat().join(" ");
                plan.warn(format!("some packages now look unused; to drop them, run `{command}`"));
            }
        }
        if matches!(self, Self::Rtl) {
            plan.warn("set `dir=\"rtl\"` on `<html>`, and wrap the app in the provider of `wensity add direction`; `wensity update` also mirrors the icons that point sideways");
        }
        Ok(())
    }

    /// Classes are mirrored in the components alone, since the user's own pages may mean left and right.
    fn scripts(&self, plan: &PlanBuilder<'_>) -> BTreeSet<Utf8PathBuf> {
        let ui = plan.project.layout(&plan.draft, Family::Shadcn).ui.path;
        let folders = match self {
            Self::Rtl => vec![ui],
            _ => vec![plan.project.package.dir.clone(), Package::owning(&plan.draft, &ui)],
        };
        let tracked = plan
            .items()
            .values()
            .flat_map(|item| item.files.keys())
            .map(|it| plan.draft.absolute(it));
        let files =
            folders.iter().flat_map(|folder| plan.draft.walk(folder, DEEPEST)).chain(tracked);
        files.filter(|path| is_script(path.as_str())).collect()
    }

    fn may_apply_to(&self, text: &str) -> bool {
        match self {
            Self::Icons { from, .. } => {
                icon_packages(from).iter().any(|package| text.contains(package))
            }
            Self::Radix => text.contains("@radix-ui/react-"),
            Self::Rtl => true,
            Self::Cn => REPLACED_BY_CN.iter().any(|(package, _)| text.contains(package)),
        }
    }

    fn old_imports(
        &self,
        path: &Utf8Path,
        text: &str,
    ) -> Result<Vec<script::Import>, script::SyntaxError> {
        let mut imports = script::scan(path.as_str(), text)?.imports;
        imports.retain(|import| match self {
            Self::Icons { from, .. } => icon_packages(from).iter().any(|package| {
                import
                    .specifier
                    .strip_prefix(package)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            }),
            Self::Radix => is_radix_primitive(&import.specifier),
            Self::Rtl => false,
            Self::Cn => REPLACED_BY_CN.iter().any(|(package, _)| import.specifier == *package),
        });
        Ok(imports)
    }

    /// `None` if nothing changes.
    fn apply(&self, path: &Utf8Path, text: &str, style: &str) -> Option<String> {
        let path = path.as_str();
        match self {
            Self::Icons { from, to, map } => script::convert_icons(path, text, [from, to], map),
            Self::Radix => script::migrate_radix(path, text, &|_| true, &[]),
            Self::Cn => script::migrate_cn(path, text),
            Self::Rtl => {
                let settings = script::Settings {
                    rtl: true,
                    style: Some(style),
                    ..script::Settings::default()
                };
                Some(script::transform(path, text, &settings, &mut |_| None).text)
                    .filter(|new| new != text)
            }
        }
    }

    fn rewrite_base(&self, plan: &mut PlanBuilder<'_>, path: &RelPath, style: &str) {
        let old = plan.record.all().flat_map(|(.., item)| item.bases()).find(|(it, _)| *it == path);
        let Some((_, old)) = old else { return };
        let Some(text) =
            plan.base(path, old).and_then(|text| self.apply(path.as_path(), &text, style))
        else {
            return;
        };
        let new = plan.add_base(&text);
        for (_, item) in plan.new_record.all_mut() {
            let bases = item
                .files
                .get_mut(path)
                .map(|file| &mut file.base)
                .into_iter()
                .chain(item.helpers.get_mut(path));
            bases.filter(|base| **base == old).for_each(|base| *base = new);
        }
    }

    fn reason(&self) -> String {
        match self {
            Self::Icons { to, .. } => format!("icons from {to}"),
            Self::Radix => format!("imports from `{UNIFIED_RADIX}`"),
            Self::Rtl => "classes for both directions".to_owned(),
            Self::Cn => format!("imports from `{CN_PACKAGE}`"),
        }
    }

    fn new_packages(&self) -> &[&str] {
        match self {
            Self::Icons { to, .. } => icon_packages(to),
            Self::Radix => &[UNIFIED_RADIX],
            Self::Rtl => &[],
            Self::Cn => &[CN_PACKAGE],
        }
    }
}

/// What is left to do by hand is listed whole.
fn all(names: &[String]) -> String {
    if names.is_empty() || names.iter().any(|name| name == "*") {
        return "the import".to_owned();
    }
    Vec::from_iter(names.iter().map(|name| listed(&[name]))).join(", ")
}
