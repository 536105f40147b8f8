//! Stops a compiler that does not end, or that fills the host's memory.

use std::process::{Child, Output};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::error::BuildError;

const LOOK_EVERY: Duration = Duration::from_millis(200);
/// An `#include` of `/dev/zero` would take all that there is.
const MOST_GIGABYTES: u64 = 2;

/// Waits for `child`, unless it passes `limit` or takes too much memory.
pub(super) fn wait(child: Child, limit: Duration) -> Result<io::Result<Output>, BuildError> {
    let (id, start) = (child.id(), Instant::now());
    let (running, ended) = mpsc::channel::<()>();
    let watch = move || {
        while ended.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
            let family = family(id);
            let kilobytes: u64 = family.iter().filter_map(|&id| resident_kilobytes(id)).sum();
            let breach = if kilobytes > MOST_GIGABYTES << 20 {
                BuildError::CompilerMemory { gigabytes: MOST_GIGABYTES }
            } else if start.elapsed() > limit {
                BuildError::CompilerTime(limit)
            } else {
                continue;
            };
            family.into_iter().for_each(kill);
            return Some(breach);
        }
        None
    };
    let watcher = thread::Builder::new().spawn(watch)?;
    let output = child.wait_with_output();
    drop(running);
    watcher.join().ok().flatten().map_or(Ok(output), Err)
}

/// A process and its descendants, as far as Linux's `/proc` tells. They stay in our own process
/// group, so that Ctrl-C still reaches them.
fn family(id: u32) -> Vec<u32> {
    let parent = |other: u32| status_field(other, "PPid:");
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let all = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let all: Vec<(u32, _)> = all.map(|other| (other, parent(other))).collect();
    let (mut family, mut next) = (vec![id], 0);
    while let Some(&member) = family.get(next) {
        let children = all.iter().filter(|(_, parent)| *parent == Some(member.into()));
        family.extend(children.map(|&(child, _)| child).filter(|&child| child != id));
        next += 1;
    }
    family
}

fn resident_kilobytes(id: u32) -> Option<u64> {
    status_field(id, "VmRSS:")
}

fn status_field(id: u32, name: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(unix)]
fn kill(id: u32) {
    use rustix::process::{Pid, Signal, kill_process};

    // It may have ended by itself.
    let _ = Pid::from_raw(id.cast_signed()).map(|id| kill_process(id, Signal::KILL));
}

#[cfg(not(unix))]
fn kill(id: u32) {
    let _ =
        std::process::Command::new("taskkill").args(["/f", "/t", "/pid", &id.to_string()]).output();
}
