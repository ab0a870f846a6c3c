//! Whether the project can use the items, and whether they bring anything that runs by itself.

use wensity_base::{ItemId, RelPath, Result};
use wensity_project::{Family, Package};

use super::Job;
use crate::Level;
use crate::builder::PlanBuilder;

/// Any other name that starts with a dot is some tool's.
const HARMLESS_DOT_NAMES: [&str; 5] = [".env", ".gitkeep", ".well-known", ".server", ".client"];
/// A package manager, CI, git, an editor or an agent acts on these without being asked.
const HAZARDOUS_FILES: [&str; 24] = [
    "package.json",
    "deno.json",
    "deno.jsonc",
    "deno.lock",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    "yarn.lock",
    "bun.lock",
    "bunfig.toml",
    "composer.json",
    "binding.gyp",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
    "jenkinsfile",
    "lefthook.yml",
    "agents.md",
    "claude.md",
    "gemini.md",
    "wensity.json",
    "claude.local.md",
    "opencode.json",
    "mise.toml",
];
/// Tools whose `*.config.*` files are programs that the dev server, a git hook or the editor loads.
const CONFIGURED_TOOLS: &str = "app astro babel commitlint cypress drizzle eslint jest lint-staged metro next nitro \
    playwright postcss prettier prisma react-router remix rollup rsbuild rspack stylelint svelte tailwind tsdown tsup \
    vite vitest webpack";

pub(super) fn note_hazard(plan: &mut PlanBuilder<'_>, path: &RelPath, id: &ItemId) {
    let lowercase = path.as_str().to_lowercase();
    let name = lowercase.rsplit('/').next().unwrap_or_default();
    let is_settings = name == "components.json"
        && plan.draft.is_file(&plan.draft.absolute(path).with_file_name("package.json"));
    let is_tool_config = name
        .split_once(".config.")
        .is_some_and(|(tool, _)| CONFIGURED_TOOLS.split(' ').any(|known| known == tool));
    let is_dotted = |part: &str| {
        part.starts_with('.') && !part.starts_with(".env.") && !HARMLESS_DOT_NAMES.contains(&part)
    };
    // The project itself may lie in such a folder of its workspace.
    let shown = plan.shown(path);
    if is_tool_config
        || is_settings
        || HAZARDOUS_FILES.contains(&name)
        || shown.split('/').filter(|part| *part != "..").any(is_dotted)
    {
        plan.hazards.insert(format!("{id} writes `{shown}`, which a package manager, CI, an editor or an agent acts on by itself"));
    }
}

pub(super) fn compatibility(plan: &mut PlanBuilder<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let has_file = |job: &Job<'_>, extensions: &[&str]| {
        job.item
            .files
            .iter()
            .any(|file| file.path.as_path().extension().is_some_and(|it| extensions.contains(&it)))
    };
    let is_house = |job: &&Job<'_>| job.item.package.family == Family::Wensity;
    let has_css = |job: &&Job<'_>| {
        let item = &job.item.resolved.download.item;
        item.stylesheet.is_some() || !item.css.is_empty() || item.css_vars != Default::default()
    };
    let has_components = jobs.iter().any(|job| has_file(job, &["tsx", "jsx"]));
    let provider = plan.project.provider_of(&plan.draft, "react")?;
    let react = provider.as_ref().map(|package| package.major(&plan.draft, "react"));
    match react {
        None if has_components
            && plan.project.package.manifest.get("workspaces").is_some()
                | plan.project.package.is_pnpm_root(&plan.context.location.root) =>
        {
            plan.check(
                "react",
                Level::Fail,
                "this is the root of a workspace and does not use React; name an app with `--cwd`",
            );
        }
        None if has_components => plan.check(
            "react",
            Level::Fail,
            "these components need React, which `package.json` does not declare",
        ),
        Some(Some(major))
            if major < 18 && has_components && jobs.iter().any(|job| is_house(&job)) =>
        {
            plan.check(
                "react",
                Level::Fail,
                format!(
                    "these components need React 18 or later, and this project has React {major}"
                ),
            );
        }
        Some(major) => plan.check(
            "react",
            Level::Pass,
            major.map_or("React".to_owned(), |major| format!("React {major}")),
        ),
        None => {}
    }
    let tailwind =
        jobs.iter().find_map(|job| job.item.package.project.tailwind).or(plan.project.tailwind);
    let needs_v4 = jobs.iter().filter(is_house).any(|job| has_css(&job));
    match tailwind {
        Some(major @ ..4) if needs_v4 => plan.check(
            "tailwind",
            Level::Fail,
            format!("`@wensity` and `@starter` need Tailwind v4, and this project has v{major}"),
        ),
        None if needs_v4 => plan.check(
            "tailwind",
            Level::Fail,
            "`@wensity` and `@starter` need Tailwind v4, which this project does not have",
        ),
        None if has_components && !is_styled_by_an_app(plan)? => plan.check(
            "tailwind",
            Level::Warn,
            "this project has no Tailwind, so the components will be unstyled",
        ),
        Some(major) => plan.check("tailwind", Level::Pass, format!("Tailwind v{major}")),
        None => {}
    }
    if !plan.project.is_typescript && jobs.iter().any(|job| has_file(job, &["tsx", "ts"])) {
        plan.warn("this is a JavaScript project and the files are TypeScript, so its build must compile `.tsx`; `\"tsx\": false` in `components.json` strips the types");
    }
    Ok(())
}

/// A workspace's package of components needs no Tailwind of its own if a member that uses it has one.
fn is_styled_by_an_app(plan: &PlanBuilder<'_>) -> Result<bool> {
    let Some(name) = plan.project.package.manifest["name"].as_str() else { return Ok(false) };
    let members = plan.context.location.members(plan.context.files)?;
    let mut packages = members.iter().filter_map(|it| Package::read(&plan.draft, &it.dir).ok());
    Ok(packages.any(|it| it.declared(name).is_some() && it.declared("tailwindcss").is_some()))
}
