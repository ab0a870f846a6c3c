use wensity_proto::v1::change_result::Outcome;
use wensity_proto::v1::{
    AddRequest, AdoptRequest, AdoptWithHistoryRequest, ApplyRequest, ChangeAction, ChangeArguments,
    ChangeOptions, ChangeResult, Failure, InstallArguments, MigrateRequest, MigrationKind, Plan,
    PlanInstallArguments, PresetChoice, RemoveRequest, ResolveRequest, SetThemeRequest,
    UndoRequest, UpdateRequest,
};
use wensity_proto::{JsonEnum, Operation};

use crate::condense;
use crate::tool::{About, Effect, KB, Tool};
use crate::tool_call::ToolCall;

pub(super) fn plan_install() -> Tool {
    let about = About {
        name: "wensity_plan_install",
        title: "Plan an install",
        description: "Everything that installing these items would do, with nothing written: files, CSS diff, packages, conflicts and checks. Returns a planToken, good for 10 minutes. Show the plan to the person before installing.",
        required: &["items"],
        cap: 96 * KB,
        effect: Effect::ReadsProject,
    };
    Tool::new(about, |call, arguments: PlanInstallArguments| {
        let PlanInstallArguments { items, overwrite, skip_dependencies } = arguments;
        let options =
            Some(ChangeOptions { dry_run: true, skip_dependencies, ..ChangeOptions::default() });
        plan(call, AddRequest { options, items, overwrite, ..AddRequest::default() })
    })
    .condensed(&condense::PLAN)
}

pub(super) fn plan_change() -> Tool {
    let about = About {
        name: "wensity_plan_change",
        title: "Plan a change to what is installed",
        description: "Plan to update installed items (local edits are merged in), remove them, undo the last change, adopt untracked components, resolve conflicts, migrate to another style or library, or theme the project in a brand colour. Writes nothing; run the planToken with wensity_install.",
        required: &["action"],
        cap: 96 * KB,
        effect: Effect::ReadsProject,
    };
    Tool::new(about, plan_action).condensed(&condense::PLAN)
}

async fn plan_action(call: ToolCall, arguments: ChangeArguments) -> Result<Plan, Failure> {
    ensure_each_applies(&arguments)?;
    let options = Some(ChangeOptions { dry_run: true, ..ChangeOptions::default() });
    let action = arguments.action();
    let kind = arguments.migration();
    let ChangeArguments { items, side, to, brand, .. } = arguments;
    match action {
        ChangeAction::Update => {
            plan(call, UpdateRequest { options, items, overwrite: false }).await
        }
        ChangeAction::Remove => plan(call, RemoveRequest { options, items, force: false }).await,
        ChangeAction::Undo => plan(call, UndoRequest { options }).await,
        ChangeAction::Adopt => {
            let adoption = Some(AdoptRequest { options, items });
            plan(call, AdoptWithHistoryRequest { adoption, ..Default::default() }).await
        }
        ChangeAction::Resolve => {
            plan(call, ResolveRequest { options, items, side, settled: Vec::new() }).await
        }
        ChangeAction::Migrate => {
            let preset = (kind == MigrationKind::Preset)
                .then(|| PresetChoice { preset: to.clone(), ..PresetChoice::default() });
            let kind = kind.into();
            let to = to.unwrap_or_default();
            plan(call, MigrateRequest { options, kind, to, preset, ..Default::default() }).await
        }
        ChangeAction::Theme => {
            plan(call, SetThemeRequest { options, brand: brand.unwrap_or_default() }).await
        }
        ChangeAction::Unspecified => Err(Failure::invalid_input("`action` is required")),
    }
}

/// An argument that its action would ignore means that the caller wants something else than the plan would do.
fn ensure_each_applies(arguments: &ChangeArguments) -> Result<(), Failure> {
    use ChangeAction::{Adopt, Migrate, Remove, Resolve, Theme, Undo, Update};
    let action = arguments.action();
    if action == Undo && !arguments.items.is_empty() {
        return Err(Failure::invalid_input("`undo` reverts the last change, and takes no `items`")
            .hint("leave them out, or use `remove`"));
    }
    let is_given = [
        ("items", !arguments.items.is_empty(), &[Update, Remove, Adopt, Resolve][..]),
        ("side", arguments.side != 0, &[Resolve]),
        ("migration", arguments.migration != 0, &[Migrate]),
        ("to", !arguments.to().is_empty(), &[Migrate]),
        ("brand", !arguments.brand().is_empty(), &[Theme]),
    ];
    for (name, is_given, actions) in is_given {
        let is_needed = ["migration", "brand"].contains(&name) && actions.contains(&action);
        let verb = match is_given {
            true if !actions.contains(&action) => "takes no",
            false if is_needed => "needs",
            _ => continue,
        };
        return Err(Failure::invalid_input(format!("`{}` {verb} `{name}`", action.json_name()))
            .hint("each argument's description names the actions that it is for"));
    }
    Ok(())
}

async fn plan(
    call: ToolCall,
    dry_run: impl Operation<Output = ChangeResult>,
) -> Result<Plan, Failure> {
    match call.daemon(dry_run).await?.outcome {
        Some(Outcome::Plan(plan)) => Ok(plan),
        _ => Err(Failure::internal("`wensityd` answered with no plan")),
    }
}

pub(super) fn install() -> Tool {
    let about = About {
        name: "wensity_install",
        title: "Run a plan",
        description: "Run exactly one recorded plan, at most once: writes its files with rollback, then runs the package manager. After a timeout call it again with the same token: it answers plan_in_progress or replays the result.",
        required: &["planToken"],
        cap: 32 * KB,
        effect: Effect::ChangesProject,
    };
    Tool::new(about, |call, InstallArguments { plan_token }| async {
        match call.daemon(ApplyRequest { options: None, plan_token }).await?.outcome {
            Some(Outcome::Install(install)) => Ok(install),
            _ => Err(Failure::internal("`wensityd` answered with no result")),
        }
    })
    .condensed(&condense::INSTALL)
}
