use std::sync::Arc;

use wensity_base::{Result, paths};
use wensity_planner::Context;
use wensity_project::record::StoredRecord;
use wensity_project::{Draft, Family, Installer, Project};
use wensity_proto::v1::{CnHelper, InspectRequest, Inspection, Tailwind};
use wensity_registry::{SHADCN, STARTER, WENSITY};

use crate::call::Call;
use crate::scope::Reader;

pub(super) async fn run(call: Arc<Call>, _: InspectRequest) -> Result<Inspection> {
    Reader::of(&call).await?.read(inspect).await
}

fn inspect(context: &Context<'_>) -> Result<Inspection> {
    let draft = Draft::new(context.files, context.location);
    let location = context.location;
    let project = Project::read(&draft, &location.dir)?;
    let layout = project.layout(&draft, Family::of(Some(project.default_registry())));
    let places = [
        ("components", &layout.components),
        ("ui", &layout.ui),
        ("lib", &layout.lib),
        ("hooks", &layout.hooks),
    ];
    let is_used = |name: &str| name != "ui" || project.shadcn.is_some();
    let folders = places.into_iter().filter(|(name, _)| is_used(name)).map(|(name, place)| {
        (name, place.alias.clone().or_else(|| project.alias_of_folder(&place.path)))
    });
    let aliases =
        folders.chain([("utils", project.aliased_specifier(&layout, &layout.utils.path))]);
    let mut warnings = layout.warnings.clone();
    let record = StoredRecord::read(&draft)
        .map(|stored| stored.record)
        .inspect_err(|error| warnings.push(error.to_string()))
        .unwrap_or_default();
    let settings = project.wensity.iter().chain(&project.shadcn);
    Ok(Inspection {
        project_root: location.dir.to_string(),
        workspace_root: location.root.to_string(),
        framework: project.framework.name().to_owned(),
        language: if project.is_typescript { "typescript" } else { "javascript" }.to_owned(),
        react: project
            .provider_of(&draft, "react")?
            .and_then(|package| package.declared("react").map(str::to_owned)),
        package_manager: Installer::detect(&draft, context.user_agent)?.name().to_owned(),
        source_root: Some(paths::relative(&location.dir, &project.source_root))
            .filter(|path| !path.is_empty())
            .unwrap_or_else(|| ".".to_owned()),
        tailwind: Some(Tailwind {
            version: project.tailwind.and_then(|major| major.try_into().ok()),
            css: draft.is_file(&layout.css).then(|| draft.shown(&layout.css)),
            config: layout.tailwind_config.as_ref().map(|path| draft.shown(path)),
        }),
        config_files: settings.map(|settings| settings.family.file_name().to_owned()).collect(),
        aliases: aliases.filter_map(|(name, alias)| Some((name.to_owned(), alias?))).collect(),
        cn_helper: Some(CnHelper {
            path: draft.shown(&layout.utils.path),
            exists: draft.is_file(&layout.utils.path),
        }),
        default_registry: project.default_registry().to_owned(),
        registries: [WENSITY, STARTER, SHADCN]
            .map(str::to_owned)
            .into_iter()
            .chain(project.registries().into_keys())
            .collect(),
        installed: record.items(&location.key()).keys().map(ToString::to_string).collect(),
        warnings,
    })
}
