//! The git refs that items are installed at, and what typing another one means.

use std::collections::BTreeSet;

use wensity_base::{Code, Error, ItemId, Result};
use wensity_planner::Context;
use wensity_project::Draft;
use wensity_project::record::{FILE_NAME, Items, StoredRecord};
use wensity_registry::{
    Address, DEFAULT_REF, GitHub, Pin, Resolved, Session, check_ref, split_ref,
};

use crate::scope::Reader;

/// The project's items that came from git. A damaged lockfile is for the command itself to report.
pub(crate) fn items_from_git(context: &Context<'_>) -> Items {
    let draft = Draft::new(context.files, context.location);
    let lockfile =
        draft.read(&context.location.root.join(FILE_NAME)).ok().flatten().unwrap_or_default();
    // Most projects have none, and are spared the parsing.
    let has_any = str::from_utf8(&lockfile).is_ok_and(|text| text.contains("\"commit\""));
    let stored = has_any.then(|| StoredRecord::read(&draft).ok()).flatten();
    let mut items =
        stored.map(|it| it.record.items(&context.location.key()).clone()).unwrap_or_default();
    items.retain(|_, item| item.git.is_some());
    items
}

pub(crate) fn pin_installed(session: &Session, items: Items) {
    for (id, git) in items.into_iter().filter_map(|(id, item)| Some((id, item.git?))) {
        session.pin(id.as_str(), Pin { reference: git.reference, commit: Some(git.commit) });
    }
}

/// `names`, with `owner/repo` as all its installed items. A name with a `#ref` moves its item there in `session`,
/// and with it the items of its repository that are installed only for its sake.
pub(crate) async fn move_as_typed(
    reader: &Reader,
    session: &Session,
    names: Vec<String>,
) -> Result<Vec<String>> {
    if !names.iter().any(|name| name.contains('#') || GitHub::parse(name).is_some()) {
        return Ok(names);
    }
    let items = reader.read(|context| Ok(items_from_git(context))).await?;
    let mut expanded = Vec::new();
    for name in names {
        let (start, reference) = split_ref(&name);
        let of_repository = items.keys().filter(|id| repository_of(id) == Some(start));
        let mut ids: Vec<String> = of_repository.map(ToString::to_string).collect();
        if ids.is_empty() && (reference.is_none() || name.contains("://")) {
            expanded.push(name);
            continue;
        }
        if ids.is_empty() {
            let names = [start.to_owned()];
            ids =
                reader.read(move |context| wensity_planner::installed_ids(context, &names)).await?;
        }
        if let Some(reference) = reference {
            check_ref(reference, Code::InvalidInput)?;
            ids = with_followers(&items, ids)?;
            let reference = Some(reference.to_owned()).filter(|it| it != DEFAULT_REF);
            ids.iter()
                .for_each(|id| session.pin(id, Pin { reference: reference.clone(), commit: None }));
        }
        expanded.extend(ids);
    }
    let mut seen = BTreeSet::new();
    expanded.retain(|name| seen.insert(name.clone()));
    Ok(expanded)
}

fn repository_of(id: &ItemId) -> Option<&str> {
    let repository = id.as_str().strip_suffix(id.name())?.strip_suffix('/')?;
    GitHub::parse(repository).map(|_| repository)
}

fn with_followers(items: &Items, mut ids: Vec<String>) -> Result<Vec<String>> {
    let reference = |id: &ItemId| Some(&items.get(id)?.git.as_ref()?.reference);
    let mut seen: BTreeSet<String> = ids.iter().cloned().collect();
    let mut next = 0;
    while let Some(id) = ids.get(next).map(ItemId::new) {
        let Some(item) = items.get(&id).filter(|_| repository_of(&id).is_some()) else {
            return Err(Error::new(Code::InvalidInput, format!("{id} takes no `#ref`, since it is not named `owner/repo/item`"))
                .hint("a namespace has its ref in `registries`; `wensity registry add --overwrite` changes it"));
        };
        let follows = |need: &&ItemId| {
            repository_of(need) == repository_of(&id)
                && reference(need) == reference(&id)
                && !items[*need].requested
        };
        ids.extend(
            item.needs
                .iter()
                .filter(follows)
                .map(ToString::to_string)
                .filter(|need| seen.insert(need.clone())),
        );
        next += 1;
    }
    Ok(ids)
}

/// `add` leaves an installed item's files as they are, so it cannot move one to another ref.
pub(crate) fn ensure_no_move(session: &Session, addresses: &[Address]) -> Result<()> {
    for address in addresses {
        let asked = address.github().and_then(|github| github.reference);
        if let Some((asked, pin)) =
            asked.zip(session.pin_of(address)).filter(|(asked, pin)| *asked != pin.shown())
        {
            let id = session.id(address);
            return Err(Error::new(
                Code::InvalidInput,
                format!("{id} is installed at `{}`", pin.shown()),
            )
            .hint(format!("`wensity update {id}#{asked}` moves it, and keeps your edits")));
        }
    }
    Ok(())
}

/// One warning for each tag that no longer names the commit that was installed.
pub(crate) fn moved_tags(items: &[Resolved]) -> BTreeSet<String> {
    let warning = |item: &Resolved| {
        let revision = item.download.revision.as_ref()?;
        let (tag, commit) = revision.reference.as_ref().zip(revision.moved_to.as_ref())?;
        let remedy = match item.address.github() {
            Some(github) => format!("`wensity update {}#{tag}` follows it", github.repository),
            None => format!("to follow it, put `#{commit}` in `registries`"),
        };
        Some(format!(
            "the tag `{tag}` of `{}` has been moved, and its items stay as they were installed; {remedy}",
            item.download.origin
        ))
    };
    items.iter().filter_map(warning).collect()
}
