//! What mends a fault: a command for a person, and a tool's argument for an agent.

use camino::Utf8Path;
use wensity_base::ItemId;
use wensity_project::record::Ownership;
use wensity_project::{Family, Installer, Layout, import_candidates};
use wensity_source::summary::Feature;
use wensity_source::survey::{Props, Survey};
use wensity_source::vocabulary::{Library, StyleName};

use super::{Cause, Checker, Fault};
use crate::Action;
use crate::imports::from_root;
use crate::packages::{Packages, Section, Spec};

impl Checker<'_> {
    /// `faults` have one cause.
    pub(super) fn remedy(&mut self, faults: &[Fault]) -> String {
        let file = self.snapshot.draft.absolute(&faults[0].path);
        match &faults[0].cause {
            Cause::NoFile { expected } => self.for_missing_file(&file, expected),
            Cause::NotOffered { module, feature } => self.for_feature(module, feature),
            Cause::Undeclared { package, .. } if package == "next" => {
                "the file is written for Next.js, so change those imports".to_owned()
            }
            Cause::Undeclared { folder, .. } => {
                let packages = faults.iter().filter_map(|fault| match &fault.cause {
                    Cause::Undeclared { package, .. } => Some(package.as_str()),
                    _ => None,
                });
                let command = self.install_command(folder, Section::Runtime, packages);
                command.map_or("change the import".to_owned(), |command| format!("run {command}"))
            }
            Cause::Undefined { owner, family, name, .. } => {
                self.for_style(&file, owner, *family, name)
            }
            Cause::NoLayout { router } => format!(
                "move it below a layout of `{}`{}",
                self.snapshot.draft.shown(router),
                if self.snapshot.context.is_agent {
                    ""
                } else {
                    " with `wensity mv`, or add a layout"
                }
            ),
            Cause::UnusedImport { .. } => {
                "take that import out, or turn `noUnusedLocals` off".to_owned()
            }
            Cause::Syntax => "mend the code; until then the file is not checked".to_owned(),
        }
    }

    fn action_on(&self, file: &Utf8Path) -> Option<Action> {
        Some(self.plan?.files().get(&from_root(self.snapshot, file)?)?.action)
    }

    fn add(&self, id: &str) -> String {
        match self.snapshot.context.is_agent {
            true => format!("an install of {id}"),
            false => format!("`wensity add {id}`"),
        }
    }

    fn overwrite(&self, id: &ItemId) -> String {
        match self.snapshot.context.is_agent {
            true => format!("an install of {id} with `overwrite`"),
            false => format!("`wensity add {id} --overwrite`"),
        }
    }

    fn for_missing_file(&mut self, importer: &Utf8Path, expected: &Utf8Path) -> String {
        let draft = &self.snapshot.draft;
        for file in import_candidates(expected) {
            let moved =
                from_root(self.snapshot, &file).and_then(|it| self.snapshot.moves.files.get(&it));
            if self.action_on(&file) == Some(Action::Delete) {
                return "take the import out".to_owned();
            } else if let Some(new) = moved {
                return format!("import it from `{}`, where it is now", self.snapshot.shown(new));
            } else if let Some((id, _)) = self.item_of(&file) {
                return match self.snapshot.context.is_agent {
                    true => format!("{} brings it back", self.add(id.as_str())),
                    false => format!("`wensity restore {}` brings it back", draft.shown(&file)),
                };
            }
        }
        let is_being_installed = self.plan.is_some_and(|it| it.supplies.is_some())
            && self.action_on(importer).is_some_and(|action| action != Action::Skip);
        let Layout { ui, utils, .. } = self.project_of(importer).layout(draft, Family::Shadcn);
        if !is_being_installed && import_candidates(expected).any(|file| file == utils.path) {
            return "`wensity init` writes the `cn` helper there".to_owned();
        }
        match (self.item_of(importer), expected.file_stem()) {
            (Some((id, _)), _) if is_being_installed => format!(
                "neither {id} nor its registry has it, so write `{}` or change the import",
                draft.shown(expected)
            ),
            (_, Some(name)) if expected.parent() == Some(&ui.path) => {
                format!("{} brings it, if the registry has it", self.add(name))
            }
            _ => "write that file, or change the import".to_owned(),
        }
    }

    fn for_feature(&mut self, module: &Utf8Path, feature: &Feature) -> String {
        let is_agent = self.snapshot.context.is_agent;
        let has_it = |text: &str| match feature {
            Feature::Export { name } => {
                Survey::read(module.as_str(), text).is_ok_and(|it| it.module.exports.contains(name))
            }
            _ => Props::read(module.as_str(), text).is_some_and(|it| !it.refuses(feature, || None)),
        };
        let by_hand = "add that to the file, or change the code that uses it";
        let action = self.action_on(module);
        if action.is_some_and(|action| action != Action::Skip) {
            return "change the code that uses it".to_owned();
        }
        let Some((id, record)) = self.item_of(module) else {
            let ui = self.project_of(module).layout(&self.snapshot.draft, Family::Shadcn).ui.path;
            return match module.starts_with(ui) && !is_agent {
                true => format!(
                    "`wensity adopt` and then `wensity update` bring its registry's version; or {by_hand}"
                ),
                false => by_hand.to_owned(),
            };
        };
        let base =
            from_root(self.snapshot, module).and_then(|it| self.snapshot.base(&it, record.base));
        let upstream_lacks_it =
            action.is_some() && self.other_version(module).is_some_and(|it| !has_it(&it));
        let overwrite = self.overwrite(id);
        if upstream_lacks_it {
            by_hand.to_owned()
        } else if record.ownership == Ownership::Skipped && !is_agent {
            format!(
                "{overwrite} replaces your file; to keep your edits, run `wensity adopt {id}` and then `wensity update {id}`"
            )
        } else if record.ownership == Ownership::Skipped || record.is_of_unknown_version() {
            format!(
                "{overwrite} replaces your file with the registry's, or add that to it yourself"
            )
        } else if base.is_some_and(|base| has_it(&base)) {
            format!("your edits took that out: put it back, or {overwrite} replaces the file")
        } else {
            let update = if is_agent {
                format!("an update of {id}")
            } else {
                format!("`wensity update {id}`")
            };
            match action {
                Some(_) => format!("{update} brings that, and keeps your edits"),
                None => format!("{update} brings that if the registry has it; or {by_hand}"),
            }
        }
    }

    fn for_style(
        &mut self,
        file: &Utf8Path,
        owner: &Utf8Path,
        family: Family,
        name: &StyleName,
    ) -> String {
        let by_hand = "define that there, or change the code that uses it";
        let Some(sheet) = self.stylesheet(owner, family) else { return by_hand.to_owned() };
        let library = sheet.library_for(name);
        let is_token = name.shadcn_token().is_some();
        let can_be_supplied = library.is_some() || (is_token && sheet.can_take_tokens());
        let item = self.item_of(file).filter(|(_, file)| file.ownership != Ownership::Skipped);
        let brought = |id: &ItemId| {
            let items = self.record.all().filter(|(_, other, _)| *other == id);
            items.into_iter().any(|(.., item)| !item.css.is_empty())
        };
        let is_installing = self.plan.is_some_and(|plan| plan.supplies.is_some());
        match (item, library) {
            (Some((id, _)), _) if !is_installing && sheet.is_entry && can_be_supplied => {
                format!("{} adds that", self.add(id.as_str()))
            }
            (_, Some(library)) => {
                let command =
                    self.install_command(owner, Section::Development, [library.package()]);
                let step = match library {
                    Library::AnimatePlugin => {
                        format!("add `{}` to the plugins of the Tailwind config", library.package())
                    }
                    _ => format!("add `@import \"{}\";` to it", library.stylesheet()),
                };
                command.map_or(step.clone(), |command| format!("run {command}, and {step}"))
            }
            _ if is_token && sheet.is_v3 => {
                "`shadcn init` adds shadcn's tokens for Tailwind v3".to_owned()
            }
            _ if is_token && !sheet.vocabulary.defines(&StyleName::Color("primary".to_owned())) => {
                format!("{} adds a set of shadcn's tokens", self.add("@starter/theme"))
            }
            (Some((id, _)), _) if !is_installing && brought(id) => {
                format!("{} puts that item's CSS back; or {by_hand}", self.add(id.as_str()))
            }
            _ => by_hand.to_owned(),
        }
    }

    /// `None` if the packages are declared already, or one of them has no name that could be installed.
    fn install_command<'n>(
        &self,
        folder: &Utf8Path,
        section: Section,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Option<String> {
        let draft = &self.snapshot.draft;
        let mut packages = Packages::default();
        for name in names {
            packages.want(
                folder,
                section,
                &Spec::parse(name).ok().filter(|it| !it.is_unpublished())?,
            );
        }
        let manager = Installer::detect(draft, self.snapshot.context.user_agent).ok()?;
        let (dependencies, _) = packages.into_commands(draft, manager).ok()?;
        let place = match folder == draft.location.dir {
            true => String::new(),
            false => format!(" in `{}`", draft.shown(folder)),
        };
        Some(format!("`{}`{place}", dependencies.commands.first()?.argv.join(" ")))
    }
}
