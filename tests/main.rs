//! End-to-end tests, through the real binary.

mod applications;
mod build;
mod check;
mod exec;
mod export;
mod faults;
mod libraries;
mod list;
mod manual;
mod period;
mod rom;
mod run;
mod support;
mod sweep;
