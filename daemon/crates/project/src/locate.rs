//! Finds the project that a folder belongs to.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{Code, Error, Result};

use crate::record::FILE_NAME;
use crate::workspace::Workspace;
use crate::{Draft, Files};

/// Both paths are real, so that every spelling of a project shares one lock.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// The workspace's folder, or else the project's. Nothing is written outside it.
    pub root: Utf8PathBuf,
    /// The folder of the project's `package.json`.
    pub dir: Utf8PathBuf,
}

impl Location {
    /// A project that stands alone.
    pub fn at(dir: Utf8PathBuf) -> Self {
        Self { root: dir.clone(), dir }
    }

    /// The project in `dir`, which need not exist yet, with the workspace that lists it.
    pub fn of(files: &dyn Files, dir: &Utf8Path) -> Result<Self> {
        let alone = Self::at(Draft::new(files, &Self::at("/".into())).real(dir)?);
        let draft = Draft::new(files, &alone);
        for root in alone.dir.ancestors() {
            if Workspace::read(&draft, root)?
                .is_some_and(|workspace| workspace.contains(&alone.dir))
            {
                return Ok(Self { root: root.to_owned(), dir: alone.dir.clone() });
            }
        }
        Ok(alone.clone())
    }

    /// Every package of the workspace below its root, sorted. A project that stands alone has none.
    pub fn members(&self, files: &dyn Files) -> Result<Vec<Self>> {
        let draft = Draft::new(files, self);
        let Some(workspace) = Workspace::read(&draft, &self.root)? else { return Ok(Vec::new()) };
        let folders: BTreeSet<Utf8PathBuf> = workspace.member_folders(&draft).collect();
        Ok(folders.into_iter().map(|dir| Self { root: self.root.clone(), dir }).collect())
    }

    /// The key of this project in the lockfile.
    pub fn key(&self) -> String {
        Some(wensity_base::paths::relative(&self.root, &self.dir))
            .filter(|key| !key.is_empty())
            .unwrap_or_else(|| ".".to_owned())
    }
}

/// The nearest package at or above `start`, or else the nearest folder in which items were installed. One in `home` or
/// `/` is an accident unless `start` is there.
pub fn locate(files: &dyn Files, start: &Utf8Path, home: Option<&Utf8Path>) -> Result<Location> {
    let not_found = |message: String| {
        Error::new(Code::ProjectNotFound, message)
            .hint("run it in a project, or name one with `--cwd` (`projectPath` in a tool)")
    };
    let everywhere = Location::at("/".into());
    let draft = Draft::new(files, &everywhere);
    let real = draft
        .real(start)
        .ok()
        .filter(|real| draft.is_directory(real))
        .ok_or_else(|| not_found(format!("there is no folder `{start}`")))?;
    let home = home.and_then(|home| draft.real(home).ok());
    let mut candidates = real.ancestors().filter(|folder| {
        *folder == real || (folder.parent().is_some() && Some(*folder) != home.as_deref())
    });
    let has_record = |folder: &&Utf8Path| {
        draft.is_file(&folder.join(FILE_NAME)) || draft.is_directory(&folder.join(".wensity/local"))
    };
    let package = candidates.clone().find(|folder| draft.is_package(folder));
    let dir = package.or_else(|| candidates.find(has_record)).ok_or_else(|| {
        not_found(format!("no `package.json` in `{start}` or above it"))
            .hint("`wensity init --template vite --name my-app` makes a new app")
    })?;
    Location::of(files, dir)
}
