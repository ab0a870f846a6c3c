#![expect(clippy::disallowed_methods, reason = "tests set up their own files")]

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};
use wensity_base::Code;

use crate::project::{Dispatched, Move, Project};
use crate::workflow::ACTIVE_FOR;
use crate::{AgentState, Detector, Hub, Phase, Roots, detector};

const PAGE: &str = "http://localhost:5173/cart";

struct World {
    hub: Arc<Hub>,
    time: Arc<AtomicU64>,
    root: Utf8PathBuf,
    _directory: tempfile::TempDir,
}

impl World {
    fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(directory.path()).unwrap().to_owned();
        Roots::in_config_directory(&root.join("config")).register("shop", &root).unwrap();
        let time = Arc::new(AtomicU64::new(1_000_000));
        Self { hub: Self::hub(&root, time.clone()), time, root, _directory: directory }
    }

    fn hub(root: &Utf8Path, time: Arc<AtomicU64>) -> Arc<Hub> {
        Hub::new(Roots::in_config_directory(&root.join("config")), move || {
            time.load(Ordering::Relaxed)
        })
    }

    fn restart(&mut self) {
        self.hub.save();
        self.hub = Self::hub(&self.root, self.time.clone());
    }

    fn pass(&self, milliseconds: u64) -> u64 {
        self.time.fetch_add(milliseconds, Ordering::Relaxed) + milliseconds
    }

    /// Sends, two seconds on, a snapshot that has just seen `issues`, and has proof that every other is fixed.
    fn report_with(&self, issues: &[Value], edit: impl FnOnce(&mut Value)) {
        let now = self.pass(2000);
        let tracked = self.hub.read("shop", |project, _| project.history.issues.clone()).unwrap();
        let outcome = if issues.is_empty() { "fixed" } else { "still-there" };
        let verdicts = tracked.into_iter().map(|it| (it.issue_key, json!({ "outcome": outcome })));
        let mut issues = issues.to_vec();
        issues.iter_mut().for_each(|issue| issue["timestamp"] = now.into());
        let mut report = json!({
            "projectId": "shop", "instanceId": "tab", "origin": "", "pageUrl": PAGE, "title": "",
            "snapshot": {
                "timestamp": now, "domNodeCount": if issues.is_empty() { 100 } else { 1000 }, "frameRate": {},
                "resources": {}, "issues": issues,
                "testimony": { "scenes": {}, "verdicts": Value::from_iter(verdicts) },
            },
        });
        edit(&mut report);
        self.hub.receive(serde_json::from_value(report).unwrap()).unwrap();
    }

    fn report(&self, issues: &[Value]) {
        self.report_with(issues, |_| {});
    }

    fn dispatch(&self, issue: &Value) -> Dispatched {
        let request =
            serde_json::from_value(json!({ "projectId": "shop", "pageUrl": PAGE, "issue": issue }))
                .unwrap();
        self.hub.change("shop", |project, now| project.dispatch(&request, now)).unwrap()
    }

    fn fix(&self, id: &str) {
        self.hub.resolve("shop", id).unwrap();
        self.report(&[]);
        self.report(&[]);
    }

    fn phase(&self, id: &str) -> Phase {
        self.hub.issue("shop", id).unwrap().phase
    }

    fn agent(&self) -> AgentState {
        self.hub.project("shop").unwrap().agent
    }

    fn state_file(&self) -> Utf8PathBuf {
        self.root.join(format!(".wensity/local/hub/{}.json", crate::ledger::digest("shop")))
    }
}

fn issue(id: &str, detector: &str, evidence: Value) -> Value {
    json!({
        "id": id, "detector": detector, "severity": "warning", "title": "", "description": "", "evidence": evidence,
        "timestamp": 1.5, "acknowledged": false, "resolved": false,
    })
}

fn bloat(id: &str) -> Value {
    issue(id, "dom-bloat", json!({}))
}

fn set_verdicts(report: &mut Value, verdict: Value) {
    let verdicts = report["snapshot"]["testimony"]["verdicts"].as_object_mut().unwrap();
    verdicts.values_mut().for_each(|given| *given = verdict.clone());
}

fn numbered(range: std::ops::Range<u32>) -> Vec<Value> {
    range
        .map(|n| issue(&format!("n{n}"), "low-contrast", json!({ "selector": format!("#n{n}") })))
        .collect()
}

#[test]
fn a_fix_takes_two_new_snapshots_of_its_page() {
    #[track_caller]
    fn check(issues: &[Value], wait: u64, edit: impl Fn(&mut Value), expected: Phase) {
        let world = World::new();
        world.report(&[bloat("a")]);
        world.hub.resolve("shop", "a").unwrap();
        world.pass(wait);
        world.report_with(issues, &edit);
        assert_ne!(world.phase("a"), Phase::Fixed, "one snapshot is not enough");
        world.report_with(issues, &edit);
        assert_eq!(world.phase("a"), expected);
    }
    let vibe_check_at = |place| {
        move |report: &mut Value| {
            report["snapshot"]["testimony"] = Value::Null;
            report["pageUrl"] = format!("{PAGE}{place}").into();
        }
    };
    check(&[], 0, |_| {}, Phase::Fixed);
    check(&[bloat("b")], 0, |_| {}, Phase::Working);
    check(&[], 0, |report| report["pageUrl"] = format!("{PAGE}/2").into(), Phase::Verifying);
    check(&[], 0, |report| report["snapshot"]["timestamp"] = 2e6.into(), Phase::Verifying);
    check(&[], 60_000, |report| set_verdicts(report, json!({})), Phase::Verifying);
    check(&[], 0, vibe_check_at(""), Phase::Verifying);
    check(&[], 30_000, vibe_check_at(""), Phase::Fixed);
    check(&[], 30_000, vibe_check_at("#/home"), Phase::Verifying);
    check(&[bloat("a")], 30_000, vibe_check_at(""), Phase::Working);
}

#[test]
fn a_saving_is_what_the_proof_measured() {
    #[track_caller]
    fn check(detector: &str, evidence: Value, after: fn(&mut Value), expected: &[&str]) {
        let world = World::new();
        world.report_with(&[issue("a", detector, evidence)], |report| {
            report["snapshot"]["resources"]["totalTransferKB"] = 2000.into();
        });
        world.hub.resolve("shop", "a").unwrap();
        (0..2).for_each(|_| world.report_with(&[], after));
        let impact = world.hub.impact("shop").unwrap();
        let saved =
            Vec::from_iter(impact.metrics.iter().map(|it| format!("{} {}", it.value, it.label)));
        assert_eq!(impact.verified_fixes, 1);
        assert_eq!(saved, expected);
    }
    fn lighter(report: &mut Value) {
        report["snapshot"]["resources"]["totalTransferKB"] = 500.into();
    }
    fn reloaded(report: &mut Value) {
        lighter(report);
        report["instanceId"] = "new".into();
    }
    let spam = json!({ "method": "warn", "callCount": 50 });
    let cheaper: fn(&mut Value) =
        |report| set_verdicts(report, json!({ "outcome": "fixed", "cost": 2 }));
    check("dom-bloat", json!({}), |_| {}, &["900 DOM elements removed"]);
    check("duplicate-requests", json!({ "count": 2 }), |_| {}, &["1 duplicate request removed"]);
    check("console-spam", spam.clone(), cheaper, &["48 console calls removed"]);
    check("console-spam", spam, |_| {}, &[]);
    check(
        "long-task-attribution",
        json!({ "totalBlockingMs": 400 }),
        cheaper,
        &["398 ms less blocking"],
    );
    check("large-images", json!({ "transferSizeKB": 900 }), reloaded, &["900 KB less to download"]);
    check("large-images", json!({ "transferSizeKB": 900 }), lighter, &[]);
    check("web-essentials", json!({ "check": "lang" }), |_| {}, &[]);
}

#[test]
fn history_survives_restarts_and_a_second_fix_saves_nothing_more() {
    let mut world = World::new();
    world.report(&[bloat("a")]);
    world.fix("a");
    world.restart();
    world.report(&[bloat("after-reload")]);
    assert_eq!(world.phase("a"), Phase::Regressed);
    world.pass(2000);
    world.fix("after-reload");
    world.restart();
    let impact = world.hub.impact("shop").unwrap();
    assert_eq!((impact.detected, impact.unique_issues_fixed, impact.verified_fixes), (1, 1, 2));
    assert_eq!(
        (impact.regressions_caught, impact.median_fix_time_ms, impact.metrics[0].value),
        (1, Some(5000), 900.0)
    );
}

#[test]
fn totals_stay_exact_when_history_is_trimmed() {
    let world = World::new();
    world.report(&[bloat("a")]);
    world.fix("a");
    world.report(&numbered(0..500));
    world.report(&numbered(0..500));
    assert_eq!(world.hub.issue("shop", "a").unwrap_err().code, Code::IssueNotFound);
    assert_eq!(world.hub.issues("shop").unwrap().len(), 200);
    world.report(&[bloat("b")]);
    assert_eq!(world.phase("b"), Phase::Regressed);
    let impact = world.hub.impact("shop").unwrap();
    assert_eq!((impact.detected, impact.verified_fixes, impact.regressions_caught), (501, 1, 1));
}

#[test]
fn a_silent_lease_goes_stale_and_then_ends() {
    let world = World::new();
    world.hub.claim("one", "shop").unwrap();
    world.pass(9_999);
    assert!(world.hub.renew("one"));
    world.pass(10_000);
    assert_eq!(
        (world.agent(), world.dispatch(&bloat("a"))),
        (AgentState::Stale, Dispatched::AgentNotWatching)
    );
    assert_eq!(world.hub.claim("two", "shop").unwrap_err().code, Code::LeaseConflict);
    world.pass(5_000);
    assert!(!world.hub.renew("one"));
    world.hub.claim("two", "shop").unwrap();
    let shows_conflict = || {
        world.hub.read("shop", |project, now| project.status(now).conflict_at.is_some()).unwrap()
    };
    assert!(shows_conflict());
    world.pass(25_000);
    assert!(!shows_conflict());
}

#[tokio::test]
async fn the_queue_is_bounded_and_loses_nothing() {
    let mut world = World::new();
    let issues = numbered(0..11);
    world.hub.claim("one", "shop").unwrap();
    assert!(issues[..10].iter().all(|issue| world.dispatch(issue) == Dispatched::Queued));
    assert_eq!(
        (world.dispatch(&issues[0]), world.dispatch(&issues[10])),
        (Dispatched::Queued, Dispatched::QueueFull)
    );

    assert_eq!(world.hub.next_issue("one", "shop").await.unwrap().tracked.issue.id, "n0");
    assert_eq!((world.agent(), world.phase("n0")), (AgentState::Busy, Phase::Working));
    world.hub.disconnect("one");
    assert_eq!(world.hub.next_issue("two", "shop").await.unwrap().tracked.issue.id, "n0");
    world.hub.release("two");
    world.restart();
    assert_eq!(world.hub.next_issue("three", "shop").await.unwrap().tracked.issue.id, "n1");
    assert_eq!(world.hub.impact("shop").unwrap().sent, 10);
}

#[test]
fn a_session_is_never_given_another_project_by_default() {
    let world = World::new();
    let report_as = |id: &str| world.report_with(&[], |report| report["projectId"] = id.into());
    world.hub.claim("one", "shop").unwrap();
    report_as("admin");
    assert_eq!(
        (world.hub.only_project("one").unwrap(), world.hub.only_project("two").unwrap()),
        ("shop".into(), "admin".into())
    );
    assert_eq!(world.hub.claim("one", "admin").unwrap_err().code, Code::SessionAlreadyWatching);
    report_as("shop");
    assert_eq!(world.hub.only_project("two").unwrap_err().code, Code::ProjectAmbiguous);
}

#[test]
fn a_state_file_that_cannot_be_read_is_never_overwritten() {
    for (content, warning) in
        [("{\"version\":1,\"hist", "set aside"), ("{\"version\":2}", "a newer version")]
    {
        let mut world = World::new();
        world.report(&[bloat("a")]);
        world.restart();
        fs::write(world.state_file(), content).unwrap();
        world.report(&[bloat("a")]);
        world.restart();
        let (_, warnings) = world.hub.projects();
        assert!(warnings[0].contains(warning), "{warnings:?}");
        let kept = warnings[0].split('`').nth(1).unwrap();
        assert_eq!(fs::read_to_string(kept).unwrap(), content);
    }
}

#[test]
#[cfg(unix)]
fn state_is_not_written_through_a_symlink() {
    let world = World::new();
    let elsewhere = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(elsewhere.path(), world.root.join(".wensity")).unwrap();
    world.report(&[bloat("a")]);
    world.hub.save();
    assert!(world.hub.projects().1[0].contains("`.wensity` is a symlink"));
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
}

#[test]
fn each_detector_has_a_guide() {
    let named: Vec<Detector> =
        detector::guides().map(|(name, _)| serde_json::from_value(name.into()).unwrap()).collect();
    assert_eq!(named.len(), Detector::Aeo as usize + 1);
    assert!(named.iter().all(|detector| detector.guide().len() > 100));
}

#[test]
fn a_second_tab_changes_neither_the_list_nor_the_advice() {
    let world = World::new();
    let report_from = |tab: &str| {
        world.report_with(&[], |report| {
            report["instanceId"] = tab.into();
            set_verdicts(report, json!({ "outcome": "could-not-check", "advice": tab }));
        });
        world.hub.issue("shop", "a").unwrap().verdict.map(|verdict| verdict.advice)
    };
    world.report(&[bloat("a")]);
    report_from("second");
    assert_eq!(world.hub.issues("shop").unwrap().len(), 1);

    world.hub.resolve("shop", "a").unwrap();
    assert_eq!(["tab", "second"].map(|tab| report_from(tab).unwrap()), ["tab", "tab"]);
    world.pass(ACTIVE_FOR);
    assert_eq!(report_from("second").unwrap(), "second");
}

#[test]
fn a_failed_fix_goes_back_to_whoever_had_the_issue() {
    for (asked, expected) in [(Move::Resolve, Phase::Working), (Move::Verify, Phase::Detected)] {
        let world = World::new();
        world.report(&[bloat("a")]);
        world.hub.advance("shop", "a", asked).unwrap();
        world.report(&[bloat("a")]);
        assert_eq!(world.phase("a"), expected);
    }
}

#[test]
fn a_double_click_delivers_once() {
    let world = World::new();
    world.hub.claim("one", "shop").unwrap();
    for (pause, sent) in [(0, 1), (300, 1), (2000, 2)] {
        world.pass(pause);
        assert_eq!(world.dispatch(&bloat("a")), Dispatched::Queued);
        world.hub.read("shop", Project::deliver).unwrap();
        assert_eq!(world.hub.impact("shop").unwrap().sent, sent);
    }
}

#[test]
fn only_the_watcher_moves_a_watched_projects_issues() {
    let world = World::new();
    world.hub.ensure_no_rival("other", "shop").unwrap();
    world.hub.claim("watcher", "shop").unwrap();
    world.hub.ensure_no_rival("watcher", "shop").unwrap();
    assert_eq!(
        world.hub.ensure_no_rival("other", "shop").unwrap_err().code,
        wensity_base::Code::LeaseConflict
    );
}
