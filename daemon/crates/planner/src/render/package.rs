//! A package with the settings that place items in it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::Result;
use wensity_project::{Family, Flag, Layout, Package, Project, Router, Setting};
use wensity_source::script::{self, Prefix};
use wensity_source::vocabulary::SHADCN_COLORS;

use crate::snapshot::Snapshot;
use crate::{Sources, theme};

pub(crate) struct TargetPackage {
    pub project: Project,
    pub layout: Layout,
    pub family: Family,
    pub(super) uses_cn_package: OnceCell<bool>,
    router: OnceCell<Option<Router>>,
    has_heading_font: bool,
    /// `wensity.json` has no setting for it.
    found_prefix: Option<String>,
    /// The names of shadcn's theme that the stylesheet seems to lack, as classes and `var()` end in them.
    absent_tokens: OnceCell<Vec<String>>,
}

impl TargetPackage {
    pub(crate) fn new(snapshot: &Snapshot<'_>, project: Project, family: Family) -> Self {
        let layout = project.layout(&snapshot.draft, family);
        let css = snapshot.draft.text(&layout.css).ok().flatten().unwrap_or_default();
        let found_prefix = (layout.settings.family == Family::Wensity)
            .then(|| {
                wensity_project::class_prefix(
                    &snapshot.draft,
                    &layout.css,
                    layout.tailwind_config.as_deref(),
                )
            })
            .flatten();
        Self {
            has_heading_font: css.contains("--font-heading:"),
            uses_cn_package: OnceCell::new(),
            router: OnceCell::new(),
            found_prefix,
            absent_tokens: OnceCell::new(),
            project,
            layout,
            family,
        }
    }

    pub(crate) fn router(&self, snapshot: &Snapshot<'_>) -> Option<&Router> {
        self.router.get_or_init(|| self.project.router(&snapshot.draft, &self.layout.css)).as_ref()
    }

    /// A setting of `components.json`, if that is what places the items.
    fn shadcn_text(&self, setting: Setting) -> Option<&str> {
        self.layout.settings.get(setting).filter(|_| self.layout.settings.family == Family::Shadcn)
    }

    pub(super) fn icon_library(&self) -> Option<&str> {
        self.shadcn_text(Setting::IconLibrary)
    }

    /// The base colour whose classes replace the tokens. `@wensity` and `@starter` bring their own variables.
    pub(crate) fn inline_base_color(&self) -> Option<&str> {
        let is_inline =
            self.family == Family::Shadcn && !self.layout.settings.is_on(Flag::CssVariables);
        self.shadcn_text(Setting::BaseColor).filter(|name| {
            is_inline && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-')
        })
    }

    /// The base colour to download for `source`. This is only a quick look at the text; the check decides what lacks.
    pub(super) fn base_color_for(&self, snapshot: &Snapshot<'_>, source: &str) -> Option<&str> {
        let settings = &self.layout.settings;
        if self.family != Family::Shadcn || self.project.tailwind != Some(4) {
            return None;
        }
        let absent = self.absent_tokens.get_or_init(|| {
            let css = theme::stylesheet_texts(&snapshot.draft, &self.project, &self.layout.css);
            let css = css.concat();
            let has = |variable: &str| css.contains(&format!("--{variable}:"));
            let colors =
                SHADCN_COLORS.split(' ').filter(|it| !has(it) || !has(&format!("color-{it}")));
            let radius = (!has("radius")).then(|| "--radius)".to_owned());
            colors.map(|name| format!("-{name}")).chain(radius).collect()
        });
        let name = theme::base_color(settings)?;
        absent.iter().any(|token| source.contains(token)).then_some(name)
    }

    pub(crate) fn strips_types(&self) -> bool {
        !self.layout.settings.is_on(Flag::TypeScript)
    }

    pub(crate) fn prefix(&self) -> Option<Prefix<'_>> {
        let prefix = if self.project.tailwind == Some(3) { Prefix::V3 } else { Prefix::V4 };
        self.shadcn_text(Setting::ClassPrefix).or(self.found_prefix.as_deref()).map(prefix)
    }

    pub(crate) fn transform_settings<'a>(&'a self, sources: &'a Sources) -> script::Settings<'a> {
        let settings = &self.layout.settings;
        script::Settings {
            remove_use_client: settings.family == Family::Shadcn
                && !settings.is_on(Flag::ServerComponents),
            strip_types: self.strips_types(),
            icon_library: self.icon_library(),
            icon_map: sources.icons.as_deref(),
            prefix: self.prefix(),
            inline_colors: sources
                .colors
                .as_deref()
                .filter(|colors| !colors.is_null() && self.inline_base_color().is_some()),
            // `@wensity`'s components have an `asChild` of their own.
            style: self.shadcn_text(Setting::Style).filter(|_| self.family == Family::Shadcn),
            menu_color: self.shadcn_text(Setting::MenuColor),
            rtl: settings.is_on(Flag::RightToLeft),
            heading_font: self.has_heading_font,
            middleware_to_proxy: false,
        }
    }
}

/// The packages that one plan has needed so far.
pub(super) struct TargetPackages<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub known: RefCell<HashMap<(Utf8PathBuf, Family), Rc<TargetPackage>>>,
}

impl TargetPackages<'_> {
    pub(super) fn app(&self, family: Family) -> Result<Rc<TargetPackage>> {
        self.of(&self.snapshot.project.package.dir, family)
    }

    /// The package in which `file` lies.
    pub(super) fn owning(&self, file: &Utf8Path, family: Family) -> Result<Rc<TargetPackage>> {
        self.of(&Package::owning(&self.snapshot.draft, file), family)
    }

    fn of(&self, dir: &Utf8Path, family: Family) -> Result<Rc<TargetPackage>> {
        if let Some(package) = self.known.borrow().get(&(dir.to_owned(), family)) {
            return Ok(package.clone());
        }
        let snapshot = self.snapshot;
        let package = if dir == snapshot.project.package.dir {
            TargetPackage::new(snapshot, snapshot.project.clone(), family)
        } else {
            let project = Project::read(&snapshot.draft, dir)?;
            let has_settings = project.shadcn.is_some() || project.wensity.is_some();
            let mut package = TargetPackage::new(snapshot, project, family);
            if !has_settings {
                package.layout = borrowed_layout(&self.app(family)?.layout, package.layout, dir);
            }
            package.project.tailwind = package.project.tailwind.or(snapshot.project.tailwind);
            package
        };
        Ok(self
            .known
            .borrow_mut()
            .entry((dir.to_owned(), family))
            .or_insert(Rc::new(package))
            .clone())
    }
}

/// A shared package with no settings of its own goes by the app's, as far as those point into it.
fn borrowed_layout(app: &Layout, own: Layout, dir: &Utf8Path) -> Layout {
    let pick = |app: &wensity_project::Place, own: wensity_project::Place| {
        if app.path.starts_with(dir) {
            app.clone()
        } else {
            wensity_project::Place { alias: None, ..own }
        }
    };
    Layout {
        components: pick(&app.components, own.components),
        ui: pick(&app.ui, own.ui),
        wensity: pick(&app.wensity, own.wensity),
        lib: pick(&app.lib, own.lib),
        hooks: pick(&app.hooks, own.hooks),
        utils: if app.is_cn_installed { app.utils.clone() } else { pick(&app.utils, own.utils) },
        ..app.clone()
    }
}
