//! Real git, in a test's project.

use crate::support::{Run, World};

/// The arguments are split at spaces.
pub(super) fn git(world: &World, arguments: &str) -> Run {
    let settings = ["user.name=test", "user.email=test@localhost", "init.defaultBranch=main"];
    let settings = settings.into_iter().flat_map(|setting| ["-c", setting]);
    Run::of(world.program("git").args(settings).args(arguments.split(' ')))
}

/// Commits the project as it is. The repository lies beside the project, so that `World::tree` need not read it.
pub(super) fn init(world: &World) {
    git(world, "init -q --separate-git-dir ../repository").exits(0);
    commit(world);
}

pub(super) fn commit(world: &World) {
    git(world, "add -A").exits(0);
    git(world, "commit -q --allow-empty -m change").exits(0);
}
