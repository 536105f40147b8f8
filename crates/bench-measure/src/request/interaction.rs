//! What is done to an application while it runs.

use std::path::PathBuf;
use std::time::Duration;

use super::steps::Step;

/// The steps to take under a ROM, and the screenshot to take after them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interaction {
    pub steps: Vec<Step>,
    /// How long `until`, `launch` and each character of `type` wait for the device.
    pub step_limit: Duration,
    pub screenshot: Option<PathBuf>,
}

impl Default for Interaction {
    fn default() -> Self {
        Self { steps: Vec::new(), step_limit: Duration::from_secs(60), screenshot: None }
    }
}

impl Interaction {
    /// The files that it writes.
    pub fn screenshots(&self) -> impl Iterator<Item = &PathBuf> {
        let of_steps = self.steps.iter().filter_map(|step| match step {
            Step::Screenshot(path) => Some(path),
            _ => None,
        });
        of_steps.chain(&self.screenshot)
    }

    /// The files that it has read.
    pub fn sent_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.steps.iter().filter_map(|step| match step {
            Step::Send { path, .. } => Some(path),
            _ => None,
        })
    }

    /// A generous bound on the emulated time that the steps take.
    pub(crate) fn longest(&self) -> Duration {
        let longest = |step: &Step| match step {
            Step::Wait(duration) => *duration,
            Step::Type(text) => self.step_limit + Duration::from_secs(text.bytes().len() as u64),
            _ => self.step_limit + Duration::from_secs(2),
        };
        self.steps.iter().map(longest).sum()
    }
}
