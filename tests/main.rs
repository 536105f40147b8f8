//! End-to-end tests, through the real binary.

mod applications;
mod bad_input;
mod build;
mod calibration;
mod check;
mod debug;
mod exec;
mod export;
mod faults;
mod leakage;
mod libraries;
mod list;
mod manual;
mod period;
mod profile;
mod replay;
mod rom;
mod run;
mod schema;
mod stored;
mod support;
mod sweep;
mod trace;
mod validation;
mod what_if;
