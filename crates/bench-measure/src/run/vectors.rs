//! Runs a guest on its test vectors.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use bench_guest::catalogue::{KnownAnswer, OPERATION_OPTION, Options, Variant};
use bench_oracle::{Part, compare};
use mc68ez328::{Config, Device};

use super::memory;
use super::monitor::NoMonitor;
use crate::device::Platform;
use crate::error::{Result, WrongOutput};
use crate::guest::Guest;
use crate::request::Job;

/// The image's hash, the vector and the options of each check that has passed in this process.
static PASSED: Mutex<BTreeSet<(String, KnownAnswer, Options)>> = Mutex::new(BTreeSet::new());

/// Checks the vectors for the code and the direction that `job` runs, and returns those it checked.
pub(crate) fn check(job: &Job, include_slow: bool) -> Result<Vec<&KnownAnswer>> {
    let mut platform = Platform::new(Config::new(Device::Ideal));
    platform.settings.engine = job.platform.settings.engine;
    platform.databases.clone_from(&job.platform.databases);
    let passed = || PASSED.lock().unwrap_or_else(PoisonError::into_inner);

    let mut checked = Vec::new();
    // A folder's second function is checked by undoing its first, which the vectors then check.
    let mut options = job.options().clone();
    options
        .0
        .retain(|name, _| !job.needs_exchange() || name != "direction" && name != OPERATION_OPTION);
    for (vector, options) in job.guest.algorithm.answers_for(job.variant, &options) {
        // Code from elsewhere need not have any mode but the one that is asked for.
        let is_other_mode = options.word("mode") != job.options().word("mode");
        if vector.slow && !include_slow || is_other_mode && !job.guest.is_built_in() {
            continue;
        }
        let identity = (job.binding.code.sha256.clone(), vector.clone(), options.clone());
        if !passed().contains(&identity) {
            let trial =
                Job::for_vector(&job.guest, job.variant, vector, options, platform.clone())?;
            if trial.binding.defect.is_some() {
                continue;
            }
            check_one(&trial, vector)?;
            passed().insert(identity);
        }
        checked.push(vector);
    }
    Ok(checked)
}

/// Whether a vector is of the function that `job` computes. One in ECB says nothing of CBC.
pub(super) fn vouches_for(vector: &KnownAnswer, job: &Job) -> bool {
    let algorithm = &job.guest.algorithm;
    let theirs = algorithm.default_options().with(&vector.set);
    let is_length = |name: &str| matches!(name, "key-bytes" | "associated-bytes");
    let mut shaping =
        algorithm.options.iter().filter(|(name, spec)| !spec.same_output && !is_length(name));
    shaping.all(|(name, _)| theirs.0.get(name) == job.options().0.get(name))
}

/// Checks one vector that is not among the guest's own, such as one from a file.
pub fn check_vector(guest: &Guest, variant: Variant, vector: &KnownAnswer) -> Result<()> {
    let options = guest.algorithm.default_options().with(&vector.set);
    check_one(&Job::for_vector(guest, variant, vector, options, Platform::default())?, vector)
}

fn check_one(trial: &Job, vector: &KnownAnswer) -> Result<()> {
    let mut found = Vec::new();
    memory::guest::run(trial, &mut NoMonitor, Some(&mut found))?;
    let text = if trial.options().decrypt() { &vector.input } else { &vector.output };
    compare(Part::Output, &found, &[&text[..], &vector.result].concat()).map_err(|mismatch| {
        let (guest, origin) = (trial.guest.name().to_owned(), vector.source.clone());
        WrongOutput::TestVector { guest, origin, mismatch, mode: trial.mode_hint() }.into()
    })
}
