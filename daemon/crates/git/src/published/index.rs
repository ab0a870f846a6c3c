//! Every script and JSON file that the default branch has had, a line for each content of each path, oldest first.
//! Walking the history takes far longer than reading this, so it is kept until the branch moves.

use std::collections::HashSet;

use super::wanted::Kind;
use crate::changes::{self, Change};
use crate::mirror::Mirror;
use crate::{Failure, Git};

const FILE: &str = "paths";
const FORMAT: u32 = 1;

pub(super) struct Index(String);

impl Index {
    pub(super) fn of(git: &dyn Git, mirror: &Mirror<'_>, head: &str) -> Result<Self, Failure> {
        let mut text = format!("{FORMAT} {head}\n");
        if let Some(kept) = mirror.read(FILE).filter(|kept| kept.starts_with(&text)) {
            return Ok(Self(kept));
        }
        // What a side branch held on its way was never published; what it brought counts from its merge.
        let command = changes::log(mirror.command().settings(["log.diffMerges=first-parent"]));
        let log = git.run(command.args(["--first-parent", "-m", "--reverse"]).args([
            "--end-of-options",
            head,
            "--",
        ]))?;
        let mut seen = HashSet::new();
        for Change { date, blob, path } in changes::parse(&log) {
            if Kind::of(path).is_some() && !path.contains('\n') && seen.insert((blob, path)) {
                text.extend([date, " ", blob, " ", path, "\n"]);
            }
        }
        // Without the file, the next command only takes longer.
        let _ = mirror.write(FILE, &text);
        Ok(Self(text))
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.0.lines().skip(1).filter_map(|line| {
            let mut fields = line.splitn(3, ' ');
            Some(Change { date: fields.next()?, blob: fields.next()?, path: fields.next()? })
        })
    }
}
