//! What a person asks of the hub.

use std::sync::Arc;

use camino::Utf8Path;
use wensity_base::{Code, Error, Result, suggest};
use wensity_hub::Hub;
use wensity_proto::v1::{
    HubStartRequest, HubStatus, HubStatusRequest, HubStopRequest, HubStopped, ProjectImpact,
    RegisterRequest, Registration, StatsRequest, UnregisterRequest,
};

use crate::call::{Call, blocking};
use crate::hub::{self, report};

pub(super) async fn start(call: Arc<Call>, _: HubStartRequest) -> Result<HubStatus> {
    hub::started(&call).await?;
    let wanted = hub::unusual_port(&call);
    let mut status = status(call, HubStatusRequest {}).await?;
    if let Some(port) = wanted.filter(|port| !status.url.ends_with(&format!(":{port}"))) {
        status
            .warnings
            .push(format!("it was running already; stop it first to move it to port {port}"));
    }
    Ok(status)
}

pub(super) async fn stop(call: Arc<Call>, _: HubStopRequest) -> Result<HubStopped> {
    Ok(HubStopped { was_running: call.daemon.hub.stop().await })
}

pub(super) async fn status(call: Arc<Call>, _: HubStatusRequest) -> Result<HubStatus> {
    let (hub, url) = hub::for_reading(&call).await?;
    let running = call.daemon.hub.is_on();
    let (projects, warnings) = blocking(move || Ok(hub.projects())).await?;
    Ok(HubStatus {
        running,
        url,
        projects: projects.into_iter().map(report::project).collect(),
        warnings,
    })
}

pub(super) async fn register(
    call: Arc<Call>,
    RegisterRequest { project_id, root }: RegisterRequest,
) -> Result<Registration> {
    let root = match root.is_empty() {
        true => crate::scope::locate(&call).await.map_or(".".into(), |project| project.dir),
        false => root.into(),
    };
    blocking(move || {
        let given = call.directory()?.join(root);
        let root = Some(wensity_project::canonical(&given))
            .filter(|root| root.is_dir())
            .ok_or_else(|| {
                Error::new(Code::ProjectNotFound, format!("`{given}` is not a folder"))
                    .hint("give the project's in `--root`")
            })?;
        let previous_root = hub::roots(&call)?.register(&project_id, &root)?.map(String::from);
        Ok(Registration { project_id, root: root.into(), previous_root })
    })
    .await
}

pub(super) async fn unregister(
    call: Arc<Call>,
    UnregisterRequest { project_id }: UnregisterRequest,
) -> Result<Registration> {
    blocking(move || {
        let roots = hub::roots(&call)?;
        let registered = roots.read()?;
        let Some(root) = registered.get(&project_id) else {
            let similar = suggest(&project_id, registered.keys().map(String::as_str));
            return Err(Error::new(
                Code::HubProjectNotFound,
                format!("no project `{project_id}` is registered"),
            )
            .hint("`wensity hub status` lists those that are")
            .suggesting(similar));
        };
        roots.set(&project_id, None)?;
        Ok(Registration { project_id, root: root.to_string(), previous_root: None })
    })
    .await
}

pub(super) async fn stats(call: Arc<Call>, request: StatsRequest) -> Result<ProjectImpact> {
    let (hub, _) = hub::for_reading(&call).await?;
    blocking(move || {
        let id = request.project_id.map_or_else(|| project_here(&call, &hub), Ok)?;
        report::impact(&hub, &id)
    })
    .await
}

/// The registered project nearest above the caller's directory, or else the only one that the hub knows.
fn project_here(call: &Call, hub: &Hub) -> Result<String> {
    let directory = call.directory()?;
    let directory = wensity_project::canonical(directory);
    let registered = hub::roots(call)?.read()?;
    let rooted_at = |folder: &Utf8Path| {
        let ids: Vec<String> = registered
            .iter()
            .filter(|(_, root)| *root == folder)
            .map(|(id, _)| id.clone())
            .collect();
        (!ids.is_empty()).then_some(ids)
    };
    let known = || hub.projects().0.into_iter().map(|project| project.id).collect();
    match directory.ancestors().find_map(rooted_at).unwrap_or_else(known).as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(Error::new(Code::HubProjectNotFound, "no project is registered with the hub")
            .hint("run `wensity register --project ID` in the project")),
        several => Err(Error::new(
            Code::ProjectAmbiguous,
            format!("the hub knows {} projects", several.len()),
        )
        .hint(format!("name one with `--project`: {}", several.join(", ")))
        .detail("projects", several)),
    }
}
