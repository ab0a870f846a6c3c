//! Works out a project's framework, where its code is, and its version of Tailwind.

use camino::Utf8PathBuf;
use wensity_base::Result;

use crate::aliases::Mapping;
use crate::{Draft, Framework, Package, Project, Setting};

impl Project {
    pub(crate) fn detect_framework(&self, draft: &Draft<'_>) -> Framework {
        let dir = &self.package.dir;
        let names = draft.files.list(dir);
        let uses = |package: &str, config: &str| {
            let is_listed = !config.is_empty() && names.iter().any(|name| name.starts_with(config));
            self.package.declared(package).is_some()
                || (is_listed && self.config_file(draft, config).is_some())
        };
        let has_folder = |name: &str| {
            draft.is_directory(&dir.join(name)) || draft.is_directory(&dir.join("src").join(name))
        };
        if uses("next", "next.config") {
            // The root layout may stand in a route group, or under a language.
            let has_layout = || {
                let mut files =
                    ["app", "src/app"].iter().flat_map(|app| draft.walk(&dir.join(app), 3));
                files.any(|file| file.file_stem() == Some("layout"))
            };
            if has_folder("pages") && !has_layout() {
                Framework::NextPages
            } else {
                Framework::NextApp
            }
        } else if uses("astro", "astro.config") {
            Framework::Astro
        } else if uses("laravel-vite-plugin", "")
            || (draft.is_file(&dir.join("composer.json")) && has_folder("resources"))
            || draft.is_file(&dir.join("artisan"))
        {
            Framework::Laravel
        } else if uses("@tanstack/react-start", "") {
            Framework::TanStackStart
        } else if uses("@react-router/dev", "react-router.config") || uses("@remix-run/react", "") {
            Framework::ReactRouter
        } else if uses("vite", "vite.config") {
            Framework::Vite
        } else {
            Framework::Unknown
        }
    }

    pub(crate) fn detect_source_root(&self, draft: &Draft<'_>) -> Utf8PathBuf {
        let dir = &self.package.dir;
        let has = |name: &str| draft.is_directory(&dir.join(name));
        let trees = self.aliases.mappings.iter().filter_map(Mapping::tree);
        let aliased = trees
            .filter(|(alias, folder)| {
                ["@", "~", "#"].contains(alias) && folder.starts_with(dir) && folder != dir
            })
            .map(|(_, folder)| folder)
            .next();
        match (aliased, self.framework) {
            (Some(folder), _) => folder.to_owned(),
            (_, Framework::Laravel) => dir.join("resources/js"),
            (_, Framework::NextApp | Framework::NextPages) if has("app") || has("pages") => {
                dir.clone()
            }
            (_, Framework::ReactRouter) if has("app") => dir.join("app"),
            _ if let Some(root) = self.source_root_around_stylesheet(draft) => root,
            _ if has("src") => dir.join("src"),
            (_, Framework::TanStackStart) if has("app") => dir.join("app"),
            _ => dir.clone(),
        }
    }

    /// For an app that lies deeper in its package, as in Nx's `apps/web/src` or in `client/src` beside a server's `src`.
    fn source_root_around_stylesheet(&self, draft: &Draft<'_>) -> Option<Utf8PathBuf> {
        let dir = &self.package.dir;
        let usual = dir.join("src");
        let css = self.stylesheet(draft)?;
        let mut folders = css.ancestors().skip(1).take_while(|it| it.starts_with(dir) && it != dir);
        let root = folders.find_map(|folder| match folder.file_name()? {
            "src" => Some(folder),
            "app" | "pages" if self.framework.is_next() => folder.parent(),
            _ => None,
        })?;
        let has_components = || {
            draft.walk(&usual, 3).iter().any(|file| matches!(file.extension(), Some("tsx" | "jsx")))
        };
        let is_own = Package::owning(draft, &css) == *dir;
        (is_own && (root.starts_with(&usual) || !has_components())).then(|| root.to_owned())
    }

    /// The stylesheet that the settings name if it exists, and else the one that imports Tailwind.
    fn stylesheet(&self, draft: &Draft<'_>) -> Option<Utf8PathBuf> {
        let configured = self
            .existing_settings()
            .find_map(|settings| settings.path(&self.package.dir, Setting::Stylesheet));
        configured.filter(|path| draft.is_file(path)).or_else(|| self.find_stylesheet(draft))
    }

    pub(crate) fn detect_tailwind(&self, draft: &Draft<'_>) -> Result<Option<u64>> {
        let provider = self.provider_of(draft, "tailwindcss")?;
        if let Some(major) =
            provider.as_ref().and_then(|package| package.major(draft, "tailwindcss"))
        {
            return Ok(Some(major));
        }
        let css = self.stylesheet(draft);
        let text = css.map(|path| draft.text(&path)).transpose()?.flatten().unwrap_or_default();
        let has_v4_plugin = ["@tailwindcss/vite", "@tailwindcss/postcss"]
            .iter()
            .any(|plugin| self.package.declared(plugin).is_some());
        Ok(match text.contains("@tailwind ") || text.contains("tailwindcss/base") {
            true => Some(3),
            false => {
                (provider.is_some() || has_v4_plugin || text.contains("tailwindcss")).then_some(4)
            }
        })
    }
}
