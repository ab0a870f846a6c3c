use camino::Utf8Path;
use serde_json::Value;
use wensity_base::Result;
use wensity_planner::{Host, offers_hub, starts_wensity};
use wensity_project::{Disk, Draft, Files, Installer, Location};
use wensity_proto::v1::CheckLevel::{Fail, Warn};

use super::Findings;
use crate::call::Call;
use crate::operations::setup::homes;
use crate::scope::Reader;

/// Reads each config that names us. Its command is looked at, never run.
pub(super) async fn check(
    call: &Call,
    location: Option<Location>,
    uses_hub: bool,
) -> Result<Findings> {
    let homes = homes(call)?;
    let location = location.unwrap_or(Location::at(call.directory()?.to_owned()));
    Reader::at(call, location)
        .read(move |context| {
            let mut findings = Findings::default();
            let draft = Draft::new(context.files, context.location);
            for agent in Host::ALL.iter().copied() {
                let Ok(file) = agent.config_file(&draft, &homes) else { continue };
                let id = format!("agent:{}", agent.id());
                match agent.entry(&draft, &file) {
                    Ok(Value::Null) => {}
                    Ok(entry) => Configured { agent, id, file: &file, entry }.check(
                        &draft,
                        uses_hub,
                        &mut findings,
                    ),
                    Err(error) => findings.error(&id, Warn, &error),
                }
            }
            if findings.checks.is_empty() {
                let step = format!(
                    "to use an agent, run `wensity setup --agent AGENT` with one of: {}",
                    Vec::from_iter(Host::ALL.iter().map(|host| host.id())).join(", ")
                );
                findings.problem("agent", Warn, "no coding agent is set up", step);
            }
            Ok(findings)
        })
        .await
}

struct Configured<'a> {
    agent: Host,
    id: String,
    file: &'a Utf8Path,
    entry: Value,
}

impl Configured<'_> {
    fn check(&self, draft: &Draft<'_>, uses_hub: bool, findings: &mut Findings) {
        let Self { agent, id, file, entry } = self;
        let again = |flag: &str| format!("run `wensity setup --agent {}{flag}`", agent.id());
        let command = entry["command"].as_str().unwrap_or_default();
        let its_path =
            Disk { search_path: entry["env"]["PATH"].as_str().unwrap_or_default().to_owned() };
        let manager = Installer::detect(draft, None).map(Installer::name).ok();
        let unreachable =
            manager.filter(|name| draft.files.has_program(name) && !its_path.has_program(name));
        if !starts_wensity(entry) {
            findings.problem(
                id,
                Warn,
                format!("the `wensity` server in `{file}` is another program"),
                again(" --force"),
            );
        } else if !Utf8Path::new(command).is_absolute() {
            findings.problem(
                id,
                Warn,
                format!("`{file}` starts `{command}`, which a desktop app may not find"),
                again(""),
            );
        } else if !draft.is_file(command.into()) {
            findings.problem(
                id,
                Fail,
                format!("`{file}` starts `{command}`, which is not there"),
                again(""),
            );
        } else if let Some(name) = unreachable {
            findings.problem(
                id,
                Warn,
                format!("the PATH in `{file}` does not lead to {name}"),
                again(""),
            );
        } else if entry["enabled"] == false || entry["disabled"] == true {
            let step = format!("turn it on in {}", agent.title());
            findings.problem(id, Warn, format!("`{file}` has the server turned off"), step);
        } else if *agent == Host::Codex && entry["env_vars"].is_null() {
            let problem = format!("`{file}` passes the server no token and no proxy setting");
            findings.problem(id, Warn, problem, again(""));
        } else if uses_hub && !offers_hub(entry) {
            findings.problem(
                id,
                Warn,
                format!("`{file}` leaves out the hub's tools"),
                again(" --devtools"),
            );
        } else {
            findings.pass(id, format!("`{file}` starts {command}"));
        }
    }
}
