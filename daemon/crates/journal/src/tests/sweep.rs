//! Every fault at every file operation of a write, and again at every operation of its recovery.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use wensity_base::Code;

use super::model::{Model, Tree};
use super::{FILES, changes, new_tree, old_tree};
use crate::disk::Disk;
use crate::disk::hooked::Hooked;
use crate::interrupted::Interrupted;
use crate::record::{Journal, TMP};
use crate::recover::{End, recover};
use crate::write::{apply, clear_leftovers};

/// Outcomes of one loss of power that are tried, besides "nothing unsynced lasted".
const POWER_LOSSES: u64 = 24;
const EDIT: &[u8] = b"// the user's own line\n";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    FailsOnce,
    /// Also what the disk sees of a process that dies: nothing after this operation.
    FailsForGood,
    DiskFull,
}

const FAULTS: [Fault; 3] = [Fault::FailsOnce, Fault::FailsForGood, Fault::DiskFull];

/// Runs `work` with `fault` at operation `step`, and says whether it had that many operations.
fn with_fault<T>(
    model: &Model,
    fault: Fault,
    step: usize,
    work: impl FnOnce(&dyn Disk) -> T,
) -> (T, bool) {
    let was_reached = AtomicBool::new(false);
    let hook = |number: usize, operation: &str| {
        was_reached.fetch_or(number == step, Ordering::Relaxed);
        match fault {
            Fault::FailsOnce if number == step => Err(io::Error::other("once")),
            Fault::FailsForGood if number >= step => Err(io::Error::other("for good")),
            Fault::DiskFull
                if number >= step && ["write", "make_directory"].contains(&operation) =>
            {
                Err(ErrorKind::StorageFull.into())
            }
            _ => Ok(()),
        }
    };
    (work(&Hooked::new(model, hook)), was_reached.into_inner())
}

fn locked_project() -> Model {
    let model = Model::new(&old_tree());
    model.make_directory(TMP, 0).unwrap();
    model
}

fn install(disk: &dyn Disk) -> wensity_base::Result<()> {
    let applied = apply(disk, &changes(), 0o022);
    let _ = clear_leftovers(disk);
    applied
}

fn recover_to(disk: &dyn Disk, end: End) -> Result<(), String> {
    let journal = Journal::load(disk).map_err(|error| error.to_string())?.ok_or("no journal")?;
    recover(disk, &journal, end, 0o022).map_err(|error| error.to_string())?;
    let _ = clear_leftovers(disk);
    Ok(())
}

fn tree_at(end: End) -> Tree {
    if end == End::Rollback { old_tree() } else { new_tree() }
}

fn has_journal(model: &Model) -> bool {
    !matches!(Journal::load(model), Ok(None))
}

/// Wholly old, wholly new, or able to become either. `promised` is what the user has been told.
fn check(model: &Model, promised: Option<End>) -> Result<(), String> {
    if !has_journal(model) {
        let ends = promised.map_or(vec![End::Rollback, End::Finish], |end| vec![end]);
        return ends
            .into_iter()
            .any(|end| model.tree() == tree_at(end))
            .then_some(())
            .ok_or("a wrong project and no journal".into());
    }
    let backups = Interrupted::survey(
        model,
        &Journal::load(model).map_err(|error| error.to_string())?.unwrap(),
    );
    let files = backups.unwrap().into_error().details["files"].to_string();
    if files.matches("\"hasBackup\":true").count()
        != changes().values().filter(|change| change.before.is_some()).count()
    {
        return Err("a backup is missing or torn".into());
    }
    [End::Rollback, End::Finish].into_iter().try_for_each(|end| {
        let model = model.fork();
        recover_to(&model, end)?;
        (model.tree() == tree_at(end)).then_some(()).ok_or(format!("{end:?} was not reached"))
    })
}

/// As the model stands, and after each of several losses of power. Returns how many states were checked.
fn check_with_power_losses(
    model: &Model,
    promised: Option<End>,
    losses: u64,
) -> Result<u64, String> {
    check(model, promised)?;
    for seed in 0..=losses {
        let (model, mut random) =
            (model.fork(), fastrand::Rng::with_seed(seed + 1000 * model.syncs() as u64));
        model.lose_power(|| seed > 0 && random.bool());
        check(&model, promised).map_err(|problem| format!("after a loss of power: {problem}"))?;
    }
    Ok(losses + 2)
}

fn sweep_write(prepare: impl Fn(&mut Model), fault: Fault) -> Result<u64, String> {
    let mut states = 0;
    for step in 1.. {
        let mut model = locked_project();
        prepare(&mut model);
        let (result, was_reached) = with_fault(&model, fault, step, install);
        let promised = match &result {
            Ok(()) => Some(End::Finish),
            Err(error) if error.details["status"] == "rolled_back" => Some(End::Rollback),
            Err(_) => None,
        };
        assert_eq!(has_journal(&model), promised.is_none(), "{fault:?} at {step}");
        assert!(
            promised.is_some() || fault == Fault::FailsForGood,
            "{fault:?} at {step} must roll back"
        );
        // A sync that failed promises nothing about a later loss of power.
        let losses = if fault == Fault::FailsOnce && result.is_ok() && was_reached {
            None
        } else {
            Some(POWER_LOSSES)
        };
        let checked = losses.map_or_else(
            || check(&model, promised).map(|()| 1),
            |losses| check_with_power_losses(&model, promised, losses),
        );
        states += checked.map_err(|problem| format!("{fault:?} at {step}: {problem}"))?;
        if !was_reached {
            break;
        }
    }
    Ok(states)
}

/// The disk after the writer died at each operation that leaves a journal.
fn crashes(has_exchange: bool) -> Vec<Model> {
    let crash = |step| {
        let mut model = locked_project();
        model.has_exchange = has_exchange;
        with_fault(&model, Fault::FailsForGood, step, install).1.then_some(model)
    };
    (1..).map_while(crash).filter(has_journal).collect()
}

#[test]
fn a_write_survives_every_fault_at_every_operation() {
    let mut states = 0;
    for has_exchange in [true, false] {
        for fault in FAULTS {
            states += sweep_write(|model| model.has_exchange = has_exchange, fault).unwrap();
        }
    }
    println!("{states} states checked");
}

#[test]
fn a_recovery_survives_every_fault_at_every_operation() {
    let mut states = 0;
    for (number, crashed) in crashes(true).iter().chain(&crashes(false)).enumerate().step_by(3) {
        if number % 2 == 1 {
            let mut random = fastrand::Rng::with_seed(number as u64);
            crashed.lose_power(|| random.bool());
        }
        for (end, fault) in [End::Rollback, End::Finish]
            .into_iter()
            .flat_map(|end| FAULTS.map(|fault| (end, fault)))
        {
            for step in (1..).take_while(|_| has_journal(crashed)) {
                let model = crashed.fork();
                let (result, was_reached) =
                    with_fault(&model, fault, step, |disk| recover_to(disk, end));
                let checked = match fault {
                    Fault::FailsForGood => {
                        check_with_power_losses(&model, result.is_ok().then_some(end), 2)
                    }
                    _ => check(&model, result.is_ok().then_some(end)).map(|()| 1),
                };
                states += checked.unwrap_or_else(|problem| {
                    panic!("crash {number}, {end:?}, {fault:?} at {step}: {problem}")
                });
                if !was_reached {
                    break;
                }
            }
        }
    }
    println!("{states} states checked");
}

#[test]
fn a_write_has_one_barrier_for_each_of_its_four_phases() {
    let model = locked_project();
    let barriers = AtomicUsize::new(0);
    install(&Hooked::new(&model, |_, operation: &str| {
        barriers.fetch_add(usize::from(operation == "barrier"), Ordering::Relaxed);
        Ok(())
    }))
    .unwrap();
    assert_eq!(barriers.into_inner(), 4);
}

#[test]
fn every_flush_and_barrier_of_a_write_is_needed() {
    let model = locked_project();
    install(&model).unwrap();
    let spare: Vec<usize> = (1..=model.syncs())
        .filter(|sync| {
            sweep_write(|model| model.skipped_sync = Some(*sync), Fault::FailsForGood).is_ok()
        })
        .collect();
    println!("{} syncs", model.syncs());
    assert_eq!(spare, [0; 0], "of {} syncs", model.syncs());
}

#[test]
fn an_editors_save_at_any_step_is_kept() {
    for (has_exchange, (path, ..)) in
        [true, false].into_iter().flat_map(|flag| FILES.map(|file| (flag, file)))
    {
        for step in 1.. {
            let mut model = locked_project();
            model.has_exchange = has_exchange;
            let was_reached = AtomicBool::new(false);
            let result = install(&Hooked::new(&model, |number, _: &str| {
                if number == step {
                    was_reached.store(true, Ordering::Relaxed);
                    model.save(path, EDIT);
                }
                Ok(())
            }));
            if !was_reached.into_inner() {
                break;
            }
            assert!(
                result.as_ref().err().is_none_or(|error| error.code == Code::PlanStale),
                "{path} at {step}: {result:?}"
            );
            assert_edit_kept(
                &model,
                path,
                if result.is_ok() { End::Finish } else { End::Rollback },
            );
        }
    }
}

#[test]
fn an_edit_after_a_crash_or_during_a_recovery_is_kept() {
    for crashed in crashes(true).iter().step_by(4).chain(crashes(false).iter().step_by(5)) {
        for (end, (path, ..)) in
            [End::Rollback, End::Finish].into_iter().flat_map(|end| FILES.map(|file| (end, file)))
        {
            for step in 1.. {
                let (model, was_reached) = (crashed.fork(), AtomicBool::new(false));
                let hook = |number, _: &str| {
                    if number == step {
                        was_reached.store(true, Ordering::Relaxed);
                        model.save(path, EDIT);
                    }
                    Ok(())
                };
                recover_to(&Hooked::new(&model, hook), end).unwrap();
                if !was_reached.into_inner() {
                    break;
                }
                assert_edit_kept(&model, path, end);
            }
        }
    }
}

#[test]
fn an_edit_that_a_dying_write_displaced_comes_back() {
    let path = "src/index.css";
    for (save, death) in
        (1..70).flat_map(|save| (save + 1..save + 40).map(move |death| (save, death)))
    {
        let model = locked_project();
        let _ = install(&Hooked::new(&model, |number, _: &str| {
            if number == save {
                model.save(path, EDIT);
            }
            if number >= death { Err(io::Error::other("dead")) } else { Ok(()) }
        }));
        for end in [End::Rollback, End::Finish].into_iter().filter(|_| has_journal(&model)) {
            let model = model.fork();
            recover_to(&model, end).unwrap();
            assert_edit_kept(&model, path, end);
        }
    }
}

#[track_caller]
fn assert_edit_kept(model: &Model, path: &str, end: End) {
    let (mut found, mut expected) = (model.tree(), tree_at(end));
    let is_ours =
        |bytes: &Vec<u8>| [old_tree(), new_tree()].iter().any(|tree| tree.get(path) == Some(bytes));
    found
        .retain(|other, bytes| !(other.starts_with(&format!("{path}.wensity-")) && is_ours(bytes)));
    expected.insert(path.to_owned(), EDIT.to_vec());
    assert!(found == expected && !has_journal(model), "{path}, {end:?}: {:?}", found.keys());
}
