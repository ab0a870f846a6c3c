//! `migrate`, and a preset for `apply` or `init`.

mod choice;

use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result};
use wensity_planner::{
    self as planner, ChangeKind, MigrateOptions, Migration, MigrationSources, Sources,
};
use wensity_project::{Location, Project, Setting};
use wensity_proto::v1::{AdoptionTable, ChangeResult, MigrateRequest};
use wensity_registry::{Address, SHADCN, Session};

use super::adopt::download_adoptable;
use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::download;
use crate::evidence::{Histories, Search};
use crate::scope::{self, CallScope, Reader};
use crate::state::unpoisoned;

struct Migrate {
    request: MigrateRequest,
    options: MigrateOptions,
    /// To add with a preset.
    items: Vec<String>,
    search: Search,
    /// Of the latest plan.
    table: Arc<Mutex<Option<AdoptionTable>>>,
}

pub(super) async fn run(call: Arc<Call>, request: MigrateRequest) -> Result<ChangeResult> {
    let location = scope::locate(&call).await?;
    perform(&call, request, MigrateOptions::default(), Vec::new(), location).await
}

pub(super) async fn perform(
    call: &Call,
    mut request: MigrateRequest,
    mut options: MigrateOptions,
    items: Vec<String>,
    location: Location,
) -> Result<ChangeResult> {
    options.overwrite = request.overwrite && call.permissions().may_force;
    let histories = Histories::chosen(call, request.history.as_deref(), request.no_history)?;
    let change_options = request.options.take();
    let search = Search { histories, base: None };
    let migrate = Migrate { request, options, items, search, table: Arc::default() };
    change::perform(call, migrate, location, change_options).await
}

impl Intent for Migrate {
    fn kind(&self) -> ChangeKind {
        if self.options.is_first_setup { ChangeKind::Init } else { ChangeKind::Migrate }
    }

    fn creates_project(&self) -> bool {
        self.options.template.is_some()
    }

    fn adoption_table(&self) -> Option<AdoptionTable> {
        unpoisoned(&self.table).clone().filter(|table| !table.files.is_empty())
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        async move {
            let reader = Reader::at(call, location.clone());
            let (migration, sources) = self.download(call, &reader).await?;
            let options = self.options.clone();
            let table = self.table.clone();
            Ok(reader.planner(move |context| {
                let (plan, report) = planner::migrate(context, &migration, &options, &sources)?;
                *unpoisoned(&table) = Some(change::adoption_table(context.location, &report));
                Ok(plan)
            }))
        }
        .boxed()
    }
}

impl Migrate {
    async fn download(
        &self,
        call: &Call,
        reader: &Reader,
    ) -> Result<(Migration, Arc<MigrationSources>)> {
        let scope = CallScope::at(call, reader).await?;
        let project = scope.project.as_ref().expect("the scope of a reader has a project");
        let (migration, preset) =
            choice::migration(&self.request, &self.options, project, &scope.registries).await?;
        let updates_components = migration.updates_components(project.shadcn.as_ref());
        let changes_components = updates_components
            || !matches!(migration, Migration::Preset { .. } | Migration::BaseColor { .. });

        let mut sources = MigrationSources::default();
        download_colors(&mut sources, &migration, project, &scope.registries).await?;
        if changes_components
            && project.shadcn.is_some()
            && !reader.read(planner::untracked).await?.files.is_empty()
        {
            sources.adoptable = Some(download_adoptable(call, reader, &scope, &self.search).await?);
        }
        let first = migration.clone();
        let options = self.options.clone();
        let previewed = move |context: &planner::Context<'_>| {
            Ok((planner::preview(context, &first, &options, &sources)?, sources))
        };
        let (changes, mut sources) = reader.read(previewed).await?;

        let after = reader.after(&changes);
        let session = CallScope::at(call, &after).await?.registries;
        let is_icons = matches!(migration, Migration::Icons { .. });
        if updates_components || is_icons {
            sources.installed = download_installed(call, &after, &session).await?;
        }
        if is_icons {
            sources.installed.icons = Some(session.shadcn_file("icons/index.json").await?);
        }
        if let Some(preset) = preset {
            let mut addresses = vec![preset];
            addresses.extend(session.addresses(&self.items).await?);
            // The template's page shows it.
            addresses
                .extend(self.options.template.as_ref().map(|_| Address::named(SHADCN, "button")));
            sources.added = download::all(call, &after, &session, &addresses, None).await?;
        }
        Ok((migration, Arc::new(sources)))
    }
}

async fn download_colors(
    sources: &mut MigrationSources,
    migration: &Migration,
    project: &Project,
    session: &Session,
) -> Result<()> {
    let old = match migration {
        Migration::BaseColor { from, to } => {
            sources.new_colors = choice::base_color(session, to).await?;
            Some(from.as_str())
        }
        Migration::Preset { .. } => {
            project.shadcn.as_ref().and_then(|it| it.get(Setting::BaseColor))
        }
        _ => None,
    };
    if let Some(old) = old.filter(|old| choice::is_plain_name(old)) {
        // The second has the values from before Tailwind v4.
        for folder in ["colors", "themes"] {
            sources.old_colors.push(session.shadcn_file(&format!("{folder}/{old}.json")).await?);
        }
    }
    Ok(())
}

/// The installed items that differ by style: shadcn's, and those of a registry whose address has the style in it.
async fn download_installed(call: &Call, reader: &Reader, session: &Session) -> Result<Sources> {
    let mut ids = reader.read(|context| planner::installed_ids(context, &[])).await?;
    ids.retain(|id| {
        let namespace = id.split('/').next().unwrap_or_default();
        let setting = session.config.registries.get(namespace);
        namespace == SHADCN || setting.is_some_and(|it| it.to_string().contains("{style}"))
    });
    ids.retain(|id| !wensity_registry::is_preset(id) && !id.starts_with("@shadcn/font-"));
    let sources = download::each(call, reader, session, &ids).await?;
    if sources.items.is_empty() && !ids.is_empty() {
        let message = format!(
            "the registry has none of the installed items in the style `{}`",
            session.config.style
        );
        return Err(Error::new(Code::UnknownItem, message).hint("nothing was changed"));
    }
    Ok(sources)
}
