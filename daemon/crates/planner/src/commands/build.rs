//! `wensity build`: puts a registry's built files in their folder, and takes away those that an earlier build left.
//!
//! The folder may hold files of the user's. So it keeps a ledger, with the hash of each file as a build wrote it, and
//! only a file that still has that hash is deleted.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;
use wensity_base::{Code, Error, Hash, Result};
use wensity_registry::is_item_name;
use wensity_source::text::split_bom;

use crate::builder::PlanBuilder;
use crate::wording::listed;
use crate::{Action, ChangeKind, Check, Context, Level, Plan};

const LEDGER: &str = ".built-files";

pub struct BuiltRegistry {
    pub folder: Utf8PathBuf,
    /// By path in `folder`.
    pub files: BTreeMap<String, Arc<[u8]>>,
    /// Why some items would not work once they are installed.
    pub faults: Vec<String>,
    /// Whether `folder` is in the registry's project. Any other is served as it is, and gets no undo history unless
    /// that has to keep something of the user's.
    pub is_in_project: bool,
}

pub fn build(context: &Context<'_>, built: &BuiltRegistry) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let ledger_path = built.folder.join(LEDGER);
    let old_ledger = plan.draft.text(&ledger_path)?.unwrap_or_default();
    let mut ledger: BTreeMap<&str, Hash> = old_ledger.lines().filter_map(ledger_entry).collect();
    let mut new_ledger = String::new();
    let mut replaced = Vec::new();
    for (name, content) in &built.files {
        let path = built.folder.join(name);
        let recorded = ledger.remove(name.as_str());
        let hash = Hash::of(content);
        new_ledger.push_str(&format!("{hash}  {name}\n"));
        let action = match plan.draft.original(&path)? {
            None => Action::Create,
            Some(current) if current == *content || is_unedited(&current, Some(hash)) => continue,
            Some(current) if is_unedited(&current, recorded) => Action::Modify,
            Some(current) if recorded.is_some() || is_built_file(&current) => {
                replaced.push(plan.draft.shown(&path));
                Action::Overwrite
            }
            Some(_) => return Err(in_the_way(&plan, &path)),
        };
        plan.write_bytes(&path, Some(content.clone()), action, None)?;
    }
    // On a file system that ignores case, the file of an item that was only respelled is the new item's.
    let spellings: HashSet<String> = built.files.keys().map(|name| name.to_lowercase()).collect();
    ledger.retain(|name, _| !spellings.contains(&name.to_lowercase()));
    remove_stale(&mut plan, &built.folder, ledger)?;
    if !old_ledger.lines().eq(new_ledger.lines()) {
        plan.draft_mut().write(&ledger_path, Some(new_ledger.into_bytes().into()))?;
    }
    if !replaced.is_empty() {
        plan.warn(format!(
            "this replaces what no `wensity build` wrote in {}; `wensity undo` brings it back",
            listed(&replaced)
        ));
    }
    built.faults.iter().for_each(|fault| plan.check(Check::BUILD, Level::Warn, fault));
    if built.is_in_project || !replaced.is_empty() {
        plan.finish_without_record(ChangeKind::Build)
    } else {
        Ok(plan.into_plan())
    }
}

/// The ledger may come from anyone's commit, so it can name only what a build could have written.
fn ledger_entry(line: &str) -> Option<(&str, Hash)> {
    let (hash, name) = line.split_once("  ")?;
    Some((name, Hash::from_hex(hash)?))
        .filter(|_| name.strip_suffix(".json").is_some_and(is_item_name))
}

fn remove_stale(
    plan: &mut PlanBuilder<'_>,
    folder: &Utf8Path,
    stale: BTreeMap<&str, Hash>,
) -> Result<()> {
    let mut edited = Vec::new();
    for (name, hash) in stale {
        let path = folder.join(name);
        let is_link = plan.draft.real(&path)? != plan.draft.real(folder)?.join(name);
        match plan.draft.original(&path)?.filter(|_| !is_link) {
            Some(current) if is_unedited(&current, Some(hash)) && is_built_file(&current) => {
                plan.write_bytes(&path, None, Action::Delete, Some("its item is gone".to_owned()))?;
            }
            Some(_) => edited.push(plan.draft.shown(&path)),
            None => {}
        }
    }
    if !edited.is_empty() {
        plan.warn(format!(
            "the registry no longer has the item of {}, which was edited and so stays",
            listed(&edited)
        ));
    }
    Ok(())
}

/// Whether `content` is what a build wrote with `hash`, even after a formatter or git has laid it out anew.
fn is_unedited(content: &[u8], hash: Option<Hash>) -> bool {
    let as_built = || Some(Hash::of(format!("{:#}", parse(content)?)));
    hash.is_some() && (Some(Hash::of(content)) == hash || as_built() == hash)
}

/// Whether it is an item or an index, as another tool's build would have left there.
fn is_built_file(content: &[u8]) -> bool {
    parse(content).is_some_and(|json| {
        json["items"].is_array()
            || json["type"].as_str().is_some_and(|it| it.starts_with("registry:"))
    })
}

fn parse(content: &[u8]) -> Option<Value> {
    serde_json::from_str(split_bom(str::from_utf8(content).ok()?).1).ok()
}

fn in_the_way(plan: &PlanBuilder<'_>, path: &Utf8Path) -> Error {
    let shown = plan.draft.shown(path);
    Error::new(Code::FileModified, format!("`{shown}` is in the way, and is no built item"))
        .hint("nothing was changed; move it, or choose another folder with `--output`")
        .detail("files", vec![shown])
}
