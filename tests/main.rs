//! End-to-end tests, through the real binary.

mod exec;
mod faults;
mod list;
mod rom;
mod run;
mod support;
