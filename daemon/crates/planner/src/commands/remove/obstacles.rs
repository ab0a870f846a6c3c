//! What stands in the way of a removal: edits, imports, tokens in use, and items that need the removed one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use wensity_base::{Code, Error, ItemId, RelPath, Result};
use wensity_source::css;

use super::Removal;
use crate::imports::{ImportIndex, Token, TokenUses, Use};
use crate::snapshot::Snapshot;
use crate::wording::listed;

/// Found once for the largest removal, and then asked about any part of it.
pub(super) struct Obstacles {
    edited: BTreeSet<RelPath>,
    uses: BTreeSet<Use>,
    /// The files that use each token which would go.
    token_users: BTreeMap<Token, BTreeSet<RelPath>>,
}

/// One reason to refuse.
struct Objection {
    code: Code,
    message: String,
    hint: &'static str,
    /// The key in the error's details, and what it lists.
    detail: (&'static str, Vec<String>),
}

impl Obstacles {
    pub(super) fn find(
        snapshot: &Snapshot<'_>,
        index: &ImportIndex<'_>,
        removal: &Removal,
    ) -> Result<Self> {
        let mut edited = BTreeSet::new();
        for (path, base) in &removal.files {
            if snapshot.local_state(path, *base)?.may_hold_edits() {
                edited.insert(path.clone());
            }
        }
        let mut token_users: BTreeMap<Token, BTreeSet<RelPath>> = BTreeMap::new();
        for (sheet, pieces) in &removal.css {
            // The stylesheet counts only with what stays in it, and a token that it still defines does not go.
            let text = snapshot.current(sheet)?.unwrap_or_default();
            let Ok((rest, _)) = css::remove_recorded(&text, &Vec::from_iter(pieces)) else {
                continue;
            };
            let used_in_sheet = index.tokens.used_in(&rest);
            let tokens = pieces.iter().filter_map(|it| TokenUses::token_of(&it.brought.piece));
            for token in tokens.filter(|it| !TokenUses::is_defined_in(it, &rest)) {
                let users = index.tokens.users_of(&token).iter();
                let users = users.filter(|user| *user != sheet || used_in_sheet.contains(&token));
                token_users.insert(token.clone(), users.cloned().collect());
            }
        }
        Ok(Self { edited, uses: index.uses_of(removal.files.keys()), token_users })
    }

    /// Whether `path` is edited, or imported by a file that stays.
    pub(super) fn blocks(&self, removal: &Removal, path: &RelPath) -> bool {
        self.edited.contains(path) || self.importers(removal, path).next().is_some()
    }

    /// The items of `removal` that were not `asked` for, and are edited or in use.
    pub(super) fn blocked(
        &self,
        snapshot: &Snapshot<'_>,
        removal: &Removal,
        asked: &BTreeSet<ItemId>,
    ) -> Vec<ItemId> {
        let is_blocked = |id: &&ItemId| {
            own_files(snapshot, removal, id).any(|path| self.blocks(removal, path))
                || !self.tokens_in_use(snapshot, removal, id).is_empty()
        };
        removal.items.difference(asked).filter(is_blocked).cloned().collect()
    }

    /// Names every reason at once, so that nobody forces past one and is caught by the next.
    pub(super) fn refuse_if_any(
        &self,
        snapshot: &Snapshot<'_>,
        removal: &Removal,
        asked: &BTreeSet<ItemId>,
    ) -> Result<()> {
        let objections: Vec<Objection> =
            asked.iter().flat_map(|id| self.objections(snapshot, removal, id)).collect();
        let Some(first) = objections.first() else { return Ok(()) };
        let messages: Vec<&str> = objections.iter().map(|it| it.message.as_str()).collect();
        let mut error = Error::new(first.code, messages.join("\n"));
        for Objection { hint, detail: (key, values), .. } in &objections {
            if !error.hints.iter().any(|given| given == hint) {
                error = error.hint(*hint);
            }
            let list = error.details.entry(*key).or_insert(Value::Array(Vec::new()));
            list.as_array_mut()
                .into_iter()
                .for_each(|list| list.extend(values.iter().map(|it| Value::from(it.as_str()))));
        }
        Err(error)
    }

    fn objections(
        &self,
        snapshot: &Snapshot<'_>,
        removal: &Removal,
        id: &ItemId,
    ) -> Vec<Objection> {
        let shown = |paths: BTreeSet<&RelPath>| {
            Vec::from_iter(paths.into_iter().map(|it| snapshot.shown(it)))
        };
        let staying = snapshot.items().iter().filter(|(other, _)| !removal.items.contains(*other));
        let dependents = staying.filter(|(_, item)| item.needs.contains(id));
        let (dependents, their_files): (Vec<String>, Vec<_>) =
            dependents.map(|(other, item)| (other.to_string(), &item.files)).unzip();
        let is_users = |path: &&RelPath| their_files.iter().all(|files| !files.contains_key(path));
        let files = || own_files(snapshot, removal, id);
        let edited = shown(files().filter(|path| self.edited.contains(*path)).collect());
        let importers = shown(
            files().flat_map(|path| self.importers(removal, path)).filter(is_users).collect(),
        );
        let in_use = self.tokens_in_use(snapshot, removal, id);
        let tokens: Vec<&Token> = in_use.iter().map(|(token, _)| *token).collect();
        let token_users = shown(in_use.iter().map(|(_, user)| *user).filter(is_users).collect());
        let all = [
            Objection {
                code: Code::ItemInUse,
                message: format!("{id} is needed by {}", dependents.join(", ")),
                hint: "remove that too, or pass `--force`",
                detail: ("neededBy", dependents),
            },
            Objection {
                code: Code::FileModified,
                message: format!("you edited `{}` of {id}", edited.join("`, `")),
                hint: "`wensity diff` shows the edits; `--force` deletes the file anyway, and `wensity undo` brings it back",
                detail: ("files", edited),
            },
            Objection {
                code: Code::ItemInUse,
                message: format!("{id} is still imported by {}", listed(&importers)),
                hint: "take those imports out, or pass `--force`",
                detail: ("importers", importers),
            },
            Objection {
                code: Code::ItemInUse,
                message: format!(
                    "{id} defines {}, still used by {}",
                    listed(&tokens),
                    listed(&token_users)
                ),
                hint: "stop using those, or pass `--force`",
                detail: ("tokenUsers", token_users),
            },
        ];
        all.into_iter().filter(|objection| !objection.detail.1.is_empty()).collect()
    }

    fn importers<'a>(
        &'a self,
        removal: &'a Removal,
        path: &'a RelPath,
    ) -> impl Iterator<Item = &'a RelPath> {
        let uses = self.uses.iter().filter(move |it| it.file == *path);
        uses.map(|it| &it.importer).filter(|importer| !removal.files.contains_key(*importer))
    }

    /// Each token of the item that would go, with each file that stays and uses it.
    fn tokens_in_use(
        &self,
        snapshot: &Snapshot<'_>,
        removal: &Removal,
        id: &ItemId,
    ) -> Vec<(&Token, &RelPath)> {
        let going =
            removal.css.values().flatten().filter_map(|it| TokenUses::token_of(&it.brought.piece));
        let own: BTreeSet<Token> = TokenUses::tokens_of(&snapshot.items()[id]).collect();
        let going: BTreeSet<Token> = going.filter(|token| own.contains(token)).collect();
        let tokens = self.token_users.iter().filter(|(token, _)| going.contains(*token));
        let uses = tokens.flat_map(|(token, users)| users.iter().map(move |user| (token, user)));
        uses.filter(|(_, user)| !removal.files.contains_key(*user)).collect()
    }
}

fn own_files<'a>(
    snapshot: &'a Snapshot<'_>,
    removal: &'a Removal,
    id: &ItemId,
) -> impl Iterator<Item = &'a RelPath> + use<'a> {
    snapshot.items()[id].files.keys().filter(|path| removal.files.contains_key(*path))
}
