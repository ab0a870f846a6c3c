//! `wensity init`: the settings, the path alias and the `cn` helper, in a new app if asked.

use serde_json::{Value, json};
use wensity_base::{Result, paths};
use wensity_project::{Family, Framework, Project, Setting, Settings};
use wensity_source::script::add_vite_alias;

use super::add::{add_items, write_settings};
use super::new_app::{NewApp, install_workspace};
use crate::builder::PlanBuilder;
use crate::install::ensure_cn;
use crate::packages::{Section, Spec};
use crate::{AddOptions, ChangeKind, Context, Plan, Sources};

const ALIAS: &str = "@";

#[derive(Debug, Clone, Default)]
pub struct InitOptions {
    pub default_registry: Option<String>,
    /// The files of an app to create first.
    pub template: Option<Vec<(String, &'static str)>>,
    /// Work the settings out again.
    pub force: bool,
}

pub fn init(context: &Context<'_>, sources: &Sources, options: &InitOptions) -> Result<Plan> {
    let app = options.template.as_deref().map(|template| NewApp {
        template,
        family: Family::Wensity,
        is_monorepo: false,
    });
    set_up(context, sources, options, app)
}

/// As [`init`] with a template, for an app at [`crate::MONOREPO_APP`] of a new workspace.
pub fn init_monorepo(
    context: &Context<'_>,
    sources: &Sources,
    options: &InitOptions,
) -> Result<Plan> {
    let app = options.template.as_deref().map(|template| NewApp {
        template,
        family: Family::Wensity,
        is_monorepo: true,
    });
    let mut plan = set_up(context, sources, options, app)?;
    install_workspace(&mut plan, &context.location.root);
    Ok(plan)
}

fn set_up(
    context: &Context<'_>,
    sources: &Sources,
    options: &InitOptions,
    app: Option<NewApp<'_>>,
) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    if let Some(app) = app {
        app.write(&mut plan)?;
    }
    add_alias(&mut plan)?;
    settle_settings(&mut plan, options)?;
    add_items(&mut plan, sources, &AddOptions::default())?;
    let layout = plan.project.layout(&plan.draft, Family::Wensity);
    if !layout.is_cn_installed {
        ensure_cn(&mut plan, &layout.utils.path)?;
    }
    plan.finish(ChangeKind::Init)
}

pub(super) fn add_alias(plan: &mut PlanBuilder<'_>) -> Result<()> {
    let project = plan.project.clone();
    let dir = &project.package.dir;
    let root = &project.source_root;
    if project.alias_of_folder(&root.join("components")).is_some()
        || project.is_aliased(&format!("{ALIAS}/components"))
    {
        return Ok(());
    }
    // Deno reads aliases from its import map alone.
    let deno_config = ["deno.json", "deno.jsonc"].map(|name| dir.join(name));
    if let Some(config) = deno_config
        .iter()
        .find(|it| plan.draft.is_file(it))
        .filter(|_| project.tsconfigs.is_empty())
    {
        if plan.draft.json(config)?.is_some_and(|json| json["importMap"].is_null()) {
            let folder = format!("{}/", paths::dotted(dir, root));
            plan.set_json(
                config,
                &["imports", &format!("{ALIAS}/")],
                &folder.into(),
                "`@/` alias added",
            )?;
        }
        return add_bundler_alias(plan, &project);
    }
    let new_file = dir.join(if project.is_typescript { "tsconfig.json" } else { "jsconfig.json" });
    let mut files = project.tsconfigs.clone();
    files.extend(files.is_empty().then_some(new_file));
    let mut configs = Vec::new();
    for file in &files {
        configs.push(plan.draft.json(file)?.unwrap_or_default());
    }
    // `paths` of its own would hide those that it inherits.
    if project.has_tsconfig_paths
        && configs.iter().all(|config| config["compilerOptions"]["paths"].is_null())
    {
        plan.warn(
            "the tsconfig inherits its `paths`, so no alias was added and imports will be relative",
        );
        return Ok(());
    }
    for (file, config) in files.iter().zip(configs) {
        let folder = file.parent().unwrap_or(dir);
        let own_base =
            config["compilerOptions"]["baseUrl"].as_str().map(|base| paths::join(folder, base));
        let base = own_base
            .or(project.base_url.clone().filter(|_| config.get("extends").is_some()))
            .unwrap_or(folder.to_owned());
        plan.set_json(
            file,
            &["compilerOptions", "paths", &format!("{ALIAS}/*")],
            &json!([format!("{}/*", paths::dotted(&base, root))]),
            "`@/` alias added",
        )?;
    }
    add_bundler_alias(plan, &project)
}

fn add_bundler_alias(plan: &mut PlanBuilder<'_>, project: &Project) -> Result<()> {
    let dir = &project.package.dir;
    let root = &project.source_root;
    // Next, Astro and Laravel's plugin know the alias by themselves.
    let vite = project
        .config_file(&plan.draft, "vite.config")
        .filter(|_| !matches!(project.framework, Framework::Astro | Framework::Laravel));
    if let Some(config) = vite
        && plan.edit_script(&config, "`@/` alias added", |path, text| {
            add_vite_alias(path, text, ALIAS, &paths::dotted(dir, root))
        })?
        && project.is_typescript
    {
        plan.packages.want(dir, Section::Development, &Spec::parse("@types/node")?);
    }
    plan.reload_settings()
}

fn settle_settings(plan: &mut PlanBuilder<'_>, options: &InitOptions) -> Result<()> {
    let mut inferred = Settings::infer(&plan.draft, &plan.project, Family::Wensity);
    let default_registry = options.default_registry.as_deref().map(Value::from);
    if plan.project.wensity.is_none() {
        if plan.project.shadcn.is_some() && default_registry.is_none() && !options.force {
            return Ok(());
        }
        // A bare name goes on meaning what it meant.
        let default_registry = default_registry.or(plan
            .project
            .shadcn
            .is_some()
            .then(|| plan.project.default_registry().into()));
        inferred.json.as_object_mut().into_iter().for_each(|json| {
            json.extend(default_registry.clone().map(|name| ("defaultRegistry".to_owned(), name)))
        });
        return write_settings(plan, &inferred);
    }
    let path = plan.project.package.dir.join(Family::Wensity.file_name());
    let derived = [
        Setting::ComponentsFolder,
        Setting::UtilsFile,
        Setting::Stylesheet,
        Setting::ComponentsAlias,
        Setting::UtilsAlias,
    ];
    for setting in derived.into_iter().filter(|_| options.force) {
        if let Some(value) = inferred.get(setting) {
            let keys = setting.keys();
            plan.set_json(&path, keys, &value.into(), &format!("`{}` set", keys.join(".")))?;
        }
    }
    match &options.default_registry {
        Some(name) => set_default_registry(plan, name),
        None => plan.reload_settings(),
    }
}

/// In `wensity.json`, which exists.
pub(super) fn set_default_registry(plan: &mut PlanBuilder<'_>, name: &str) -> Result<()> {
    let path = plan.project.package.dir.join(Family::Wensity.file_name());
    plan.set_json(&path, Setting::DefaultRegistry.keys(), &name.into(), "`defaultRegistry` set")?;
    plan.reload_settings()
}
