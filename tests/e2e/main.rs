//! End-to-end tests of the real binaries, against loopback registries. They need nothing but Rust and `sh`.
// They use a shell, signals and terminals. Windows has `tests/node/windows`.
#![cfg(unix)]
#![cfg_attr(
    unix,
    expect(clippy::disallowed_methods, reason = "tests build projects and run programs")
)]

mod access;
mod add;
mod adopt_history;
mod architecture;
mod bad_input;
mod cases;
mod catalog;
mod check;
mod daemon_life;
mod doctor;
mod format_1;
mod hub;
mod look;
mod maintain;
mod mcp;
mod network;
mod ownership;
mod plans;
mod private_mode;
mod recovery;
mod reference;
mod setup;
mod share;
mod stress;
mod support;
mod teach;
mod theme;
mod wensity_registry;
