use std::collections::BTreeSet;
use std::sync::Arc;

use camino::Utf8PathBuf;
use futures_util::future::join_all;
use wensity_base::Result;
use wensity_catalog::conventions::{Configured, Facts, Installed, Topic};
use wensity_planner::Context;
use wensity_project::record::StoredRecord;
use wensity_project::{Draft, Family, Flag, Framework, Layout, Package, Place, Project, Setting};
use wensity_proto::v1::{ConventionTopic, Conventions, ConventionsRequest, RegistryNote};
use wensity_registry::{Freshness, STARTER};
use wensity_source::script::icon_packages;
use wensity_theme::{Sheet, Source, Theme};

use super::{configured_library, installed_ids};
use crate::call::Call;
use crate::scope::{CallScope, Reader};

const MAX_COMPONENT_FILES: usize = 300;

pub(crate) async fn run(call: Arc<Call>, request: ConventionsRequest) -> Result<Conventions> {
    let topics =
        Topic::select(request.topic.as_deref().map(str::trim).filter(|topic| !topic.is_empty()))?;
    let reader = Reader::of(&call).await?;
    let facts = reader.read(facts).await?;
    let scope = CallScope::at(&call, &reader).await?;
    let configured = scope.project.as_ref().map(configured).unwrap_or_default();
    let namespaces = registries_in_use(&scope).await;
    let indexes = join_all(
        namespaces.iter().map(|namespace| scope.registries.index(namespace, Freshness::Cached)),
    )
    .await;
    let indexes = || namespaces.iter().zip(&indexes);
    let topic = |topic: Topic| ConventionTopic {
        topic: topic.name.to_owned(),
        notes: topic.notes_with(&facts, &configured),
        registries: indexes()
            .filter_map(|(namespace, index)| {
                let text = index.as_ref().ok()?.conventions.get(topic.name)?.clone();
                Some(RegistryNote { registry: namespace.clone(), text })
            })
            .collect(),
    };
    let warnings = indexes().filter_map(|(namespace, index)| {
        Some(format!("{namespace} was left out: {}", index.as_ref().err()?))
    });
    Ok(Conventions {
        topics: topics.into_iter().map(topic).collect(),
        warnings: warnings.collect(),
    })
}

fn configured(project: &Project) -> Configured {
    let icons = project.shadcn.as_ref().and_then(|settings| settings.get(Setting::IconLibrary));
    let mut configured = Configured::default();
    configured.library = configured_library(project);
    configured.icon_package =
        icons.and_then(|it| icon_packages(it).first()).map(|it| (*it).to_owned());
    configured
}

/// Advice on a registry that the project does not use would contradict the project's own.
async fn registries_in_use(scope: &CallScope) -> Vec<String> {
    let config = &scope.registries.config;
    let installed = installed_ids(scope).await;
    let is_undecided = installed.is_empty()
        && scope.project.as_ref().is_some_and(|project| project.shadcn.is_none());
    let is_in_use = |namespace: &String| {
        *namespace == config.default_registry
            || config.registries.contains_key(namespace)
            || installed.iter().any(|id| id.split('/').next() == Some(namespace))
            || (namespace == STARTER && is_undecided)
    };
    scope.registries.namespaces().into_iter().filter(is_in_use).collect()
}

fn facts(context: &Context<'_>) -> Result<Facts> {
    let draft = Draft::new(context.files, context.location);
    let project = Project::read(&draft, &context.location.dir)?;
    let [wensity, shadcn] =
        [Family::Wensity, Family::Shadcn].map(|family| project.layout(&draft, family));
    let is_in_use = |place: &&Place| project.shadcn.is_none() || draft.is_directory(&place.path);
    let folders: Vec<&Place> = project
        .shadcn
        .iter()
        .map(|_| &shadcn.ui)
        .chain(Some(&wensity.wensity).filter(is_in_use))
        .collect();
    let layout = if project.shadcn.is_some() { &shadcn } else { &wensity };
    let import = |file| project.specifier(layout, &project.source_root.join("example.tsx"), file);
    let probes: Vec<Utf8PathBuf> =
        folders.iter().map(|folder| folder.path.join("name.tsx")).collect();
    let is_next_app = project.framework == Framework::NextApp;
    Ok(Facts {
        utils_import: import(&layout.utils.path),
        has_utils: draft.is_file(&layout.utils.path),
        component_imports: probes
            .iter()
            .filter_map(|probe| Some(import(probe).rsplit_once('/')?.0.to_owned()))
            .collect(),
        is_typescript: project.is_typescript,
        has_server_components: is_next_app
            || (!project.framework.is_next() && layout.settings.is_on(Flag::ServerComponents)),
        renders_on_server: !matches!(
            project.framework,
            Framework::Vite | Framework::Laravel | Framework::Unknown
        ),
        react_major: project
            .provider_of(&draft, "react")?
            .and_then(|package| package.major(&draft, "react")),
        tailwind_major: project.tailwind,
        class_prefix: layout.settings.get(Setting::ClassPrefix).map(str::to_owned),
        stylesheet: draft.is_file(&layout.css).then(|| draft.shown(&layout.css)),
        tokens: tokens(&draft, layout).unwrap_or_default(),
        packages: packages(&draft, &project, &folders)?,
        installed: installed(&draft, &folders),
    })
}

fn tokens(draft: &Draft<'_>, layout: &Layout) -> Option<BTreeSet<String>> {
    let source = Source { path: draft.shown(&layout.css), text: draft.text(&layout.css).ok()?? };
    let tokens = Sheet::parse(&source, &mut |_, _| Ok(None)).ok()?.tokens(Theme::Light).ok()?;
    Some(tokens.names().map(str::to_owned).collect())
}

/// The npm packages of the app, and of the workspace package that holds its components.
fn packages(draft: &Draft<'_>, project: &Project, folders: &[&Place]) -> Result<BTreeSet<String>> {
    let owners = folders.iter().map(|folder| Package::owning(draft, &folder.path.join("name.tsx")));
    let mut names = BTreeSet::new();
    for directory in owners.chain([project.package.dir.clone()]) {
        let manifest = Package::read(draft, &directory)?.manifest;
        let sections = ["dependencies", "devDependencies", "peerDependencies"]
            .map(|section| manifest[section].as_object());
        names.extend(sections.into_iter().flatten().flat_map(|section| section.keys().cloned()));
    }
    Ok(names)
}

/// Whatever lies in the components' folders, whoever put it there, and what the lockfile has elsewhere.
fn installed(draft: &Draft<'_>, folders: &[&Place]) -> Vec<Installed> {
    let record = StoredRecord::read(draft).map(|stored| stored.record).unwrap_or_default();
    let recorded = record.items(&draft.location.key()).values().flat_map(|item| item.files.keys());
    let found = folders.iter().flat_map(|folder| draft.walk(&folder.path, 1));
    let paths: BTreeSet<Utf8PathBuf> =
        found.chain(recorded.map(|path| draft.absolute(path))).collect();
    let components = paths
        .iter()
        .filter(|path| matches!(path.extension(), Some("tsx" | "jsx")))
        .take(MAX_COMPONENT_FILES);
    components.filter_map(|path| Installed::read(path.as_str(), &draft.text(path).ok()??)).collect()
}
