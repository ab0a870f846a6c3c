//! Reads many blobs in few runs of git.

use crate::{Command, Failure, Git};

/// No component is this large.
const MAX_BLOB_BYTES: usize = 2 << 20;
/// What is in memory at one time.
const BATCH_BYTES: usize = 4 << 20;

pub(crate) struct Blob<'a> {
    pub id: &'a str,
    /// `None` when the repository lacks it.
    pub size: Option<usize>,
}

/// `repository` is a command that still lacks its subcommand.
pub(crate) fn look_up<'a>(
    git: &dyn Git,
    repository: &Command,
    ids: &[&'a str],
) -> Result<Vec<Blob<'a>>, Failure> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let command = repository.clone().args(["cat-file", "--buffer", "--batch-check=%(objectsize)"]);
    let output = git.run(command.stdin_lines(ids))?;
    let output = String::from_utf8_lossy(&output);
    Ok(ids
        .iter()
        .zip(output.lines())
        .map(|(id, size)| Blob { id, size: size.parse().ok() })
        .collect())
}

/// Gives `each` the id and the text of every blob that is at hand and is text, in order.
pub(crate) fn read<'a>(
    git: &dyn Git,
    repository: &Command,
    blobs: &[Blob<'a>],
    mut each: impl FnMut(&'a str, &str),
) -> Result<(), Failure> {
    read_bytes(git, repository, blobs, MAX_BLOB_BYTES, |id, content| {
        if let Ok(text) = str::from_utf8(content) {
            each(id, text);
        }
    })
}

/// Gives `each` the id and the content of every blob that is at hand and has at most `max_bytes`, in order.
pub(crate) fn read_bytes<'a>(
    git: &dyn Git,
    repository: &Command,
    blobs: &[Blob<'a>],
    max_bytes: usize,
    mut each: impl FnMut(&'a str, &[u8]),
) -> Result<(), Failure> {
    let sized = blobs.iter().filter_map(|blob| Some((blob.id, blob.size?)));
    let mut waiting = sized.filter(|(_, size)| *size <= max_bytes).peekable();
    while waiting.peek().is_some() {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while let Some((id, size)) = waiting.next_if(|_| bytes < BATCH_BYTES) {
            batch.push((id, size));
            bytes += size;
        }
        let command = repository.clone().args(["cat-file", "--buffer", "--batch=%(objectname)"]);
        let output = git.run(command.stdin_lines(batch.iter().map(|(id, _)| id)))?;
        let mut rest = output.as_slice();
        for (id, size) in batch {
            let (content, after) = split_blob(rest, id, size)
                .ok_or_else(|| Failure::Failed(format!("the object {id} cannot be read")))?;
            each(id, content);
            rest = after;
        }
    }
    Ok(())
}

fn split_blob<'a>(output: &'a [u8], id: &str, size: usize) -> Option<(&'a [u8], &'a [u8])> {
    let content = output.strip_prefix(id.as_bytes())?.strip_prefix(b"\n")?;
    let (content, rest) = content.split_at_checked(size)?;
    Some((content, rest.strip_prefix(b"\n")?))
}
