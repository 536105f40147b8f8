//! End-to-end tests, through the real binary.

mod applications;
mod exec;
mod faults;
mod libraries;
mod list;
mod period;
mod rom;
mod run;
mod support;
