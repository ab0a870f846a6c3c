//! At a workspace's root, the apps that have the registries which the root lacks.

use wensity_base::{Code, Error, Result};
use wensity_project::{Draft, Files, Framework, Location, Project};
use wensity_registry::Client;

use crate::call::{Call, blocking};
use crate::scope;

struct Member {
    location: Location,
    /// A package of shared components may have the same registries as its app.
    is_app: bool,
}

/// The one app that has registries, if `location` is a root that is no project itself. Otherwise `location`.
pub(crate) fn only_app_or(files: &dyn Files, location: Location) -> Result<Location> {
    let mut members = members_with_registries(files, &location)?;
    if members.len() > 1 {
        members.retain(|member| member.is_app);
    }
    let [only] = members.as_slice() else { return Ok(location) };
    let root = Project::read(&Draft::new(files, &location), &location.dir)?;
    let is_project =
        root.wensity.is_some() || root.shadcn.is_some() || root.framework != Framework::Unknown;
    Ok(if is_project { location } else { only.location.clone() })
}

/// Adds to an unknown registry the apps that may have it.
pub(crate) async fn explain(call: &Call, mut error: Error) -> Error {
    if error.code == Code::UnknownRegistry
        && let Ok(location) = scope::locate(call).await
        && let Some(hint) = hint(call, location).await
    {
        error.hints.insert(0, hint);
    }
    error
}

/// For a caller at a root: which folders have registries, and how to name one.
pub(crate) async fn hint(call: &Call, location: Location) -> Option<String> {
    let disk = call.first_look.clone();
    let members = blocking(move || members_with_registries(&*disk, &location)).await.ok()?;
    let folders: Vec<String> = members.iter().map(|member| member.location.key()).collect();
    let option = match call.client() {
        Client::Cli => "--cwd",
        Client::Mcp => "projectPath",
    };
    (!folders.is_empty()).then(|| {
        let folders = folders.join("`, `");
        format!("this is a workspace's root, and registries are set in `{folders}`; name the folder with `{option}`")
    })
}

/// None unless `location` is a workspace's root. A member whose settings cannot be read is passed over.
fn members_with_registries(files: &dyn Files, location: &Location) -> Result<Vec<Member>> {
    if location.dir != location.root {
        return Ok(Vec::new());
    }
    let draft = Draft::new(files, location);
    let has_settings = |member: &Location| {
        ["components.json", "wensity.json"].iter().any(|name| draft.is_file(&member.dir.join(name)))
    };
    let with_registries = |location: Location| {
        let project = Project::read(&draft, &location.dir).ok()?;
        let is_app = project.framework != Framework::Unknown;
        (!project.registries().is_empty()).then_some(Member { location, is_app })
    };
    Ok(location
        .members(files)?
        .into_iter()
        .filter(has_settings)
        .filter_map(with_registries)
        .collect())
}
