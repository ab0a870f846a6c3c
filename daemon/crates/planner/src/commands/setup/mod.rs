//! `wensity setup`: an agent's config, and the browser widget.

mod entry;
mod host;
mod released;

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::Result;
use wensity_project::{Draft, Location};

pub use self::entry::{HUB_PORT, NPM_PACKAGE, offers_hub, starts_wensity};
pub use self::host::{Homes, Host};
pub use self::released::{Agent, SetupOptions, setup_project, setup_user};
use super::add::add_items;
use crate::builder::PlanBuilder;
use crate::{
    Action, AddOptions, ChangeKind, Conflict, ConflictKind, Context, Plan, PlannedFile, Sources,
};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct HostSetup {
    pub host: Host,
    pub homes: Homes,
    /// The absolute path of `wensity-mcp`.
    pub shim: Utf8PathBuf,
    /// The caller's `PATH`.
    pub search_path: String,
    /// The project's id in the hub, when the widget is wanted.
    pub devtools: Option<String>,
    /// Where the hub listens, if not on its usual port.
    pub hub_port: Option<u16>,
    pub force: bool,
}

impl HostSetup {
    pub fn new(host: Host, homes: Homes, shim: Utf8PathBuf) -> Self {
        Self {
            host,
            homes,
            shim,
            search_path: String::new(),
            devtools: None,
            hub_port: None,
            force: false,
        }
    }

    /// What setup changes in the project: the items of `sources`, and a config that is kept there.
    pub fn plan_in_project(&self, context: &Context<'_>, sources: &Sources) -> Result<Plan> {
        let mut builder = PlanBuilder::new(context)?;
        if !sources.items.is_empty() {
            add_items(&mut builder, sources, &AddOptions { overwrite: self.force, path: None })?;
        }
        builder.seal()?;
        let mut config = Plan::default();
        if !self.host.is_configured_per_user() {
            let file = self.host.config_file(builder.draft_mut(), &self.homes)?;
            config = configure(context, builder.draft_mut(), &file, self)?;
        }
        let entry = builder.history_entry(ChangeKind::Setup)?;
        let mut plan = builder.enter_in_history(entry)?;
        plan.files.extend(config.files);
        plan.conflicts.extend(config.conflicts);
        plan.warnings.extend(config.warnings);
        Ok(plan)
    }

    /// The change to a config in the home directory. The root of `context` is the folder that holds `file`.
    pub fn plan_at_home(&self, context: &Context<'_>, file: &Utf8Path) -> Result<Plan> {
        let mut draft = Draft::new(context.files, context.location);
        let plan = configure(context, &mut draft, file, self)?;
        Ok(Plan { changes: draft.changes(), ..plan })
    }
}

fn configure(
    context: &Context<'_>,
    draft: &mut Draft<'_>,
    file: &Utf8Path,
    options: &HostSetup,
) -> Result<Plan> {
    let path = draft.destination(file)?;
    let current = draft.original(file)?;
    let edited = entry::edit(draft, file, options)?;
    let proposed: Option<Arc<[u8]>> = Some(edited.text.into_bytes().into());
    let mut plan = Plan::default();
    let (action, reason) = if current == proposed {
        (Action::Skip, "already set up".to_owned())
    } else if edited.displaces && !options.force && !context.overwrites.contains(&path) {
        let message =
            "kept: it has another server called `wensity`; `--force` replaces that".to_owned();
        plan.conflicts.push(Conflict {
            path: path.clone(),
            message: message.clone(),
            kind: ConflictKind::Overwritable,
        });
        (Action::Skip, message)
    } else {
        draft.write(file, proposed.clone())?;
        plan.warnings = cautions(draft, file, options);
        if edited.displaces && options.host.is_configured_per_user() {
            plan.files.push(keep_copy(draft, file)?);
        }
        let action = if current.is_some() { Action::Modify } else { Action::Create };
        (action, format!("the `wensity` server of {}", options.host.title()))
    };
    plan.files.push(PlannedFile { path, action, reason: Some(reason), current, proposed });
    Ok(plan)
}

/// `undo` does not reach the home directory, so what is replaced there stays beside the file.
fn keep_copy(draft: &mut Draft<'_>, file: &Utf8Path) -> Result<PlannedFile> {
    let mut copy = Utf8PathBuf::from(format!("{file}.wensity-old"));
    for number in 2.. {
        if !draft.is_file(&copy) {
            break;
        }
        copy = format!("{file}.wensity-old-{number}").into();
    }
    let proposed = draft.original(file)?;
    let path = draft.write(&copy, proposed.clone())?;
    let reason = "the file as it was".to_owned();
    Ok(PlannedFile { path, action: Action::Create, reason: Some(reason), current: None, proposed })
}

fn cautions(draft: &Draft<'_>, file: &Utf8Path, options: &HostSetup) -> Vec<String> {
    let mut cautions = vec![if options.host.is_configured_per_user() {
        format!(
            "`{file}` is outside the project: it applies to all of your projects, holds paths of this computer, and `wensity undo` does not cover it"
        )
    } else {
        format!(
            "`{}` holds paths of this computer; keep it out of version control, or have each teammate run `wensity setup`",
            draft.shown(file)
        )
    }];
    let Location { root, dir } = draft.location;
    if !options.host.is_configured_per_user() {
        let is_repository = |folder: &&Utf8Path| draft.is_directory(&folder.join(".git"));
        if let Some(repository) = root.ancestors().find(is_repository).filter(|it| it != root) {
            cautions.push(format!(
                "open `{root}` in {}: opened on `{repository}`, it does not read this file",
                options.host.title()
            ));
        }
        if dir != root {
            cautions
                .push(format!("the agent works on `{dir}` unless a tool is given `projectPath`"));
        }
    }
    if options.host == Host::Windsurf {
        cautions.push("Windsurf may not tell the server which folder is open; its agent is then asked for `projectPath`".to_owned());
    }
    if options.shim.iter().any(|part| matches!(part, "_npx" | "dlx") || part.starts_with("bunx-")) {
        cautions.push("this copy of wensity is in a package manager's cache, which gets cleared; install `wensity-rs` and run `wensity setup` again".to_owned());
    }
    cautions
}
