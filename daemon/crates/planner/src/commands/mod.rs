//! One file a command.

pub(crate) mod add;
pub(crate) mod adopt;
pub(crate) mod advice;
pub(crate) mod brand;
pub(crate) mod build;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod describe;
pub(crate) mod init;
pub(crate) mod log;
pub(crate) mod migrate;
pub(crate) mod move_item;
pub(crate) mod new_app;
pub(crate) mod own_components;
pub(crate) mod registry;
pub(crate) mod remove;
pub(crate) mod resolve;
pub(crate) mod restore;
pub(crate) mod setup;
pub(crate) mod status;
pub(crate) mod undo;
pub(crate) mod update;
