mod callers;
pub(crate) mod feed;
mod mcp;
mod repository;
mod run;
mod server;
mod terminal;
mod world;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub(crate) use self::mcp::Mcp;
pub(crate) use self::repository::Repository;
pub(crate) use self::run::{Run, Running};
pub(crate) use self::server::{Reply, Server};
pub(crate) use self::terminal::Terminal;
pub(crate) use self::world::World;

/// A one-file `registry:ui` item.
pub(crate) fn ui_item(name: &str, content: &str) -> Value {
    json!({
        "name": name,
        "type": "registry:ui",
        "files": [{ "path": format!("ui/{name}.tsx"), "type": "registry:ui", "content": content }],
    })
}

/// The deadline only turns a hang into a failure; no test asserts a speed.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A process that has exited but was not reaped yet counts as gone.
pub(crate) fn is_alive(pid: i32) -> bool {
    let output = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", &pid.to_string()])
        .output()
        .unwrap();
    output.status.success() && !output.stdout.trim_ascii_start().starts_with(b"Z")
}
