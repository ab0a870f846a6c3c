//! Plans, and the results of running them.

use serde_json::Value;

use super::{Condenser, each, remove, retain};

/// The reasons for leaving a file alone that ask nothing of anyone.
const UNREMARKABLE: [&str; 4] = ["up to date", "already there", "already has `cn`", "adopted"];

pub(crate) const PLAN: Condenser = Condenser {
    brief_means: "Leave out the CSS diff and the summaries of changes.",
    trim: |plan| {
        remove(plan, &["expiresAt"]);
        trim_items(plan);
        retain(plan, "checks", |check| check["level"] != "pass");
        let is_news = |file: &Value| {
            file["action"] != "skip"
                || file["reason"].as_str().is_some_and(|it| !UNREMARKABLE.contains(&it))
        };
        let unchanged = retain(plan, "files", is_news).len();
        if unchanged > 0 {
            plan["unchangedFiles"] = unchanged.into();
        }
        each(plan, "files").for_each(|file| remove(file, &["bytes", "hash"]));
        if let Some(dependencies) = plan.get_mut("dependencies") {
            let is_addition =
                ["packages", "devPackages"].iter().any(|it| each(dependencies, it).count() > 0);
            remove(dependencies, if is_addition { &["commands"] } else { &["packageManager"] });
        }
    },
    abridge: |plan| {
        remove(plan, &["cssDiff", "projectRoot"]);
        each(plan, "files").for_each(|file| remove(file, &["summary"]));
    },
    inline: |_| {},
    may_skip_warnings: |_| false,
};

/// What ran is exactly the plan, which the caller has.
pub(crate) const INSTALL: Condenser = Condenser {
    brief_means: "Only the status, and what is left to do.",
    trim: |install| {
        remove(install, &["projectRoot", "adoption"]);
        trim_items(install);
        retain(install, "items", |item| item["importPath"].is_string());
        if let Some(transaction) = install.get_mut("fileTransaction") {
            let written =
                each(transaction, "files").filter(|file| file["action"] != "skip").count();
            transaction["filesChanged"] = written.into();
            remove(transaction, &["files"]);
        }
        if let Some(done) = install.get_mut("dependencies").filter(|it| it["status"] == "installed")
        {
            remove(done, &["commands"]);
        }
        // The next steps are the first item's.
        let is_one_addition = install["action"] == "add" && each(install, "items").count() <= 1;
        match install.get_mut("nextSteps") {
            Some(next) if is_one_addition => remove(next, &["usage", "docsUrl"]),
            _ => remove(install, &["nextSteps"]),
        }
    },
    abridge: |install| remove(install, &["items", "fileTransaction"]),
    inline: |_| {},
    // Where something is left to do, the warnings say what.
    may_skip_warnings: |install| install["status"] == "installed",
};

/// `wensity_get_item` has the usage. Of a change to every item, the files tell which ones it touches.
fn trim_items(change: &mut Value) {
    let is_addition = change["action"] == "add";
    if ["update", "migrate", "adopt"].iter().any(|action| change["action"] == *action) {
        remove(change, &["items"]);
    }
    for item in each(change, "items") {
        if !is_addition || item["requested"] != true {
            remove(item, &["importPath"]);
        }
        remove(item, &["name", "origin", "usage", "docsUrl"]);
    }
}
