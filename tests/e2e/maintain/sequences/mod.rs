//! Seeded random runs of everything that happens to installed items: commands, edits, moves, upstream changes and git.
//!
//! Every command is checked as it runs (`checks.rs`). At the end, each line that the user wrote must be in the project, in
//! git, or restorable, and one more `update` must bring each upstream change or name a conflict.
//!
//! `WENSITY_TEST_SEEDS=60` runs the first 60 seeds, and `WENSITY_TEST_SEEDS=41..42` one of them.

mod checks;
mod registry;
mod steps;

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;

use self::registry::{NAMES, Registry};
use super::{git, sources};
use crate::support::World;

const SEEDS: Range<u64> = 0..6;
const STEPS: usize = 40;
const CSS: &str = "src/index.css";

type Tree = BTreeMap<String, Option<Vec<u8>>>;

/// A command's step in wensity's history.
struct Change {
    before: Tree,
    after: Tree,
}

/// Where a command took a line of the user's out of the project.
#[derive(Clone)]
struct Dropped {
    path: String,
    change: u64,
}

struct Sequence {
    world: World,
    random: Rng,
    registry: Registry,
    /// Text that the user wrote. Each is unique, so that finding it anywhere means that it was kept.
    written: Vec<String>,
    dropped: BTreeMap<String, Dropped>,
    /// Those that have not been undone, oldest first.
    changes: Vec<Change>,
    /// The number of the newest entry of `wensity log`.
    newest_change: u64,
    /// Git or a move by hand may have left the record at odds with the files. The next change mends that, and undo need not
    /// bring the damage back.
    has_strayed: bool,
    /// What has happened so far, printed when a check fails.
    log: Vec<String>,
}

impl Drop for Sequence {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log.join("\n"));
        }
    }
}

impl Sequence {
    fn start(seed: u64) -> Self {
        let world = World::shadcn();
        let mut sequence = Self {
            registry: Registry::start(&world),
            world,
            random: Rng::with_seed(seed),
            written: Vec::new(),
            dropped: BTreeMap::new(),
            changes: Vec::new(),
            newest_change: 0,
            has_strayed: false,
            log: vec![format!("seed {seed}")],
        };
        let empty = sources(&sequence.world);
        let name = sequence.random.choice(NAMES).unwrap();
        sequence.run(&format!("add @acme/{name}"));
        sequence.run(&format!("remove {name}"));
        assert!(sources(&sequence.world) == empty, "add and remove left something behind");
        sequence.run(&format!("add @acme/{name}"));
        git::init(&sequence.world);
        git::git(&sequence.world, "branch other").exits(0);
        sequence
    }
}

fn seeds() -> Range<u64> {
    let Ok(seeds) = std::env::var("WENSITY_TEST_SEEDS") else { return SEEDS };
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn no_line_of_the_users_and_no_upstream_change_is_lost() {
    let mut tally = checks::Tally::default();
    let mut failed = Vec::new();
    for seed in seeds() {
        let run = std::panic::AssertUnwindSafe(|| {
            let mut sequence = Sequence::start(seed);
            (0..STEPS).for_each(|_| sequence.step());
            sequence.check_last_update(&mut tally);
            sequence.check_every_line(&mut tally);
        });
        if std::panic::catch_unwind(run).is_err() {
            failed.push(seed);
        }
    }
    eprintln!("{tally:?}");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    // An update that called everything a conflict would pass every other check.
    assert!(tally.files_updated > tally.files_in_conflict, "{tally:?}");
}
