use std::sync::Arc;

use indexmap::IndexMap;
use wensity_base::{Code, Error, Result, limits, suggest};
use wensity_planner::{AddOptions, Context, Level, NPM_PACKAGE, Sources};
use wensity_project::{Draft, Installer, Manager, Project};
use wensity_proto::v1::{InstallCommand, InstallCommandRequest, ResolvedItem};
use wensity_registry::Role;

use super::{package_name, stand_in};
use crate::call::Call;
use crate::download;
use crate::scope::CallScope;

const MANAGERS: [&str; 5] = ["npm", "pnpm", "yarn", "bun", "deno"];

pub(crate) async fn run(call: Arc<Call>, request: InstallCommandRequest) -> Result<InstallCommand> {
    if request.items.is_empty() {
        return Err(Error::new(Code::InvalidInput, "no item was named")
            .hint("name at least one, such as `@starter/button`"));
    }
    limits::PLAN_ITEMS.check(request.items.len(), "this request")?;
    let manager = request
        .package_manager
        .as_deref()
        .filter(|name| !name.is_empty())
        .map(manager_named)
        .transpose()?;
    let scope = CallScope::of(&call).await?;
    let session = &scope.registries;
    let reader = stand_in::reader(&call, &scope);
    super::ensure_none_is_own(session, &request.items)?;
    let addresses = session.addresses(&request.items).await?;
    let sources = download::all(&call, &reader, session, &addresses, None);
    let sources = call.unless_abandoned(super::suggesting(&call, sources)).await?;
    reader.read(move |context| commands(context, &sources, manager)).await
}

fn manager_named(name: &str) -> Result<Installer> {
    Installer::named(name).ok_or_else(|| {
        Error::new(Code::InvalidInput, format!("no package manager `{name}`"))
            .suggesting(suggest(name, MANAGERS))
            .hint(format!("it is one of: {}", MANAGERS.join(", ")))
    })
}

fn commands(
    context: &Context<'_>,
    sources: &Sources,
    asked: Option<Installer>,
) -> Result<InstallCommand> {
    // Planning refuses a dependency that is no package, and finds those that items leave undeclared.
    let plan = wensity_planner::add(context, sources, &AddOptions::default())?;
    let items = || sources.items.iter().map(|resolved| &resolved.download.item);
    let packages = distinct(
        plan.dependencies.packages.iter().chain(items().flat_map(|item| &item.dependencies)),
    );
    let dev_packages = distinct(
        plan.dependencies
            .dev_packages
            .iter()
            .chain(items().flat_map(|item| &item.dev_dependencies)),
    );
    let draft = Draft::new(context.files, context.location);
    let manager = asked.map_or_else(|| Installer::detect(&draft, context.user_agent), Ok)?;
    let package = Project::read(&draft, &context.location.dir)?.package;
    let additions = manager.add_commands(&draft, &package, &packages, &dev_packages);
    let additions: Vec<String> = additions.iter().map(|argv| shell_words(argv)).collect();
    let requested = sources.items.iter().filter(|item| item.role == Role::Requested);
    let resolved = sources.items.iter().map(|item| ResolvedItem {
        id: item.id.clone(),
        name: item.name().to_owned(),
        requested: item.role == Role::Requested,
    });
    Ok(InstallCommand {
        command: line(
            context,
            asked,
            &requested
                .map(|item| item.address.id_with_ref(&context.location.dir))
                .collect::<Vec<_>>(),
        )?,
        package_manager: manager.name().to_owned(),
        items: resolved.collect(),
        packages,
        dev_packages,
        package_command: (!additions.is_empty()).then(|| additions.join(" && ")),
        warnings: plan
            .checks
            .into_iter()
            .filter(|check| check.level == Level::Fail)
            .map(|check| check.message)
            .collect(),
    })
}

/// The first spec of each package.
fn distinct<'a>(specs: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut by_name = IndexMap::new();
    for spec in specs.map(|spec| spec.trim()).filter(|spec| !spec.is_empty()) {
        by_name.entry(package_name(spec)).or_insert(spec);
    }
    by_name.into_values().map(str::to_owned).collect()
}

/// `wensity add …`. Each manager's form runs only a local binary: none downloads a package by name.
pub(super) fn line(
    context: &Context<'_>,
    asked: Option<Installer>,
    ids: &[String],
) -> Result<String> {
    let draft = Draft::new(context.files, context.location);
    let is_local =
        Project::read(&draft, &context.location.dir)?.provider_of(&draft, NPM_PACKAGE)?.is_some();
    let runner = match asked.map_or_else(|| Installer::detect(&draft, context.user_agent), Ok)? {
        _ if !is_local => "",
        Installer::Node(Manager::Npm) => "npm exec --no -- ",
        Installer::Node(Manager::Pnpm) => "pnpm exec ",
        Installer::Node(Manager::Yarn) => "yarn run ",
        Installer::Node(Manager::Bun) => "bun run ",
        _ => "deno run -A npm:",
    };
    Ok(format!("{runner}wensity add {}", shell_words(ids)))
}

fn shell_words(words: &[String]) -> String {
    // A control character is never part of a name or a spec, so quoting cannot fail.
    wensity_proto::v1::Command { argv: words.to_vec(), ..Default::default() }.shell_line()
}
