//! Components of other frameworks, whose imports are not rewritten, since they are not scripts.

use wensity_base::Result;

use super::Job;
use crate::Level;
use crate::builder::PlanBuilder;
use crate::wording::listed;

struct Dialect {
    extension: &'static str,
    name: &'static str,
    /// Any of these builds such files.
    packages: &'static [&'static str],
    /// Its own installer for registries of this format.
    installer: Option<&'static str>,
}

const DIALECTS: [Dialect; 3] = [
    Dialect {
        extension: "vue",
        name: "Vue",
        packages: &["vue", "nuxt"],
        installer: Some("shadcn-vue"),
    },
    Dialect {
        extension: "svelte",
        name: "Svelte",
        packages: &["svelte"],
        installer: Some("shadcn-svelte"),
    },
    Dialect { extension: "astro", name: "Astro", packages: &["astro"], installer: None },
];

/// Refuses files that the project cannot build, and warns of those that it can.
pub(super) fn check(plan: &mut PlanBuilder<'_>, jobs: &[Job<'_>]) -> Result<()> {
    for Dialect { extension, name, packages, installer } in DIALECTS {
        let files = jobs.iter().filter(|job| job.brings_news()).flat_map(|job| &job.item.files);
        let files = files.filter(|file| file.path.as_path().extension() == Some(extension));
        let new: Vec<String> =
            files.filter(|it| !plan.exists(&it.path)).map(|it| plan.shown(&it.path)).collect();
        if new.is_empty() {
            continue;
        }
        let mut is_built = false;
        for package in packages {
            is_built |= plan.project.provider_of(&plan.draft, package)?.is_some();
        }
        let files = listed(&new);
        let remedy =
            installer.map(|it| format!("; `{it}` installs {name} components")).unwrap_or_default();
        if is_built {
            plan.warn(format!("imports in {name} files are not fitted to the project, so check those of {files}{remedy}"));
        } else {
            plan.check(
                "framework",
                Level::Fail,
                format!("this project does not use {name}, and so cannot build {files}"),
            );
        }
    }
    Ok(())
}
