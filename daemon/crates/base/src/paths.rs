//! Path arithmetic that never looks at the disk.

use std::borrow::Cow;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf, Utf8Prefix};

/// `path` with forward slashes, for wherever it is compared, stored or written as text. Windows takes both kinds.
pub fn text(path: &Utf8Path) -> Cow<'_, str> {
    match cfg!(windows) && !path.as_str().starts_with(r"\\?\") {
        true => path.as_str().replace('\\', "/").into(),
        false => path.as_str().into(),
    }
}

/// The part of `path` that is below `folder`, as [`text`].
pub fn below<'a>(folder: &Utf8Path, path: &'a Utf8Path) -> Option<Cow<'a, str>> {
    path.strip_prefix(folder).ok().map(text)
}

/// Whether `path` is on a network share other than that of `root`. Windows gives the user's name and password hash
/// to any computer that a path names, so such a path is never looked at.
pub fn is_on_other_share(root: &Utf8Path, path: &Utf8Path) -> bool {
    let drive = |path| match Utf8Path::components(path).next() {
        Some(Utf8Component::Prefix(prefix)) => Some(prefix.kind()),
        _ => None,
    };
    match (drive(root), drive(path)) {
        (_, Some(Utf8Prefix::Disk(_) | Utf8Prefix::VerbatimDisk(_))) | (None, _) | (_, None) => {
            false
        }
        (ours, theirs) => ours != theirs,
    }
}

/// `path` from `base`, with forward slashes, and `.` and `..` worked out.
pub fn join(base: &Utf8Path, path: impl AsRef<Utf8Path>) -> Utf8PathBuf {
    let mut joined = Utf8PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir if joined.file_name().is_some() => drop(joined.pop()),
            Utf8Component::ParentDir if joined.has_root() => {}
            other => joined.push(other),
        }
    }
    with_forward_slashes(joined)
}

/// As [`text`], for a path that is handed on.
pub fn with_forward_slashes(path: Utf8PathBuf) -> Utf8PathBuf {
    if cfg!(windows) { text(&path).as_ref().into() } else { path }
}

/// The way from the folder `from` to `to`; empty when they are the same. To another drive, it is all of `to`.
pub fn relative(from: &Utf8Path, to: &Utf8Path) -> String {
    let shared =
        from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    if shared == 0 && to.is_absolute() && from.is_absolute() {
        return text(to).into_owned();
    }
    let ups = from.components().skip(shared).map(|_| "..");
    ups.chain(to.components().skip(shared).map(|component| component.as_str()))
        .collect::<Vec<_>>()
        .join("/")
}

/// As [`relative`], in the form that an import needs.
pub fn dotted(from: &Utf8Path, to: &Utf8Path) -> String {
    match relative(from, to) {
        path if path.is_empty() => ".".to_owned(),
        path if path == ".." || path.starts_with("../") || Utf8Path::new(&path).is_absolute() => {
            path
        }
        path => format!("./{path}"),
    }
}
