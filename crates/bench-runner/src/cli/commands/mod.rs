//! One file for each command, with its `Args` and its `execute`.

mod boot;
mod build;
mod check;
mod compare;
mod completions;
mod costs;
mod debug;
mod dispatch;
mod exec;
mod explore;
mod export;
mod leakage;
mod list;
mod man;
mod profile;
mod replay;
mod run;
mod survey;
mod trace;

pub(crate) use dispatch::Command;
