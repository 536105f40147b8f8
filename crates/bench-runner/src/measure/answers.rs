//! Runs a guest on its known answers.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use bench_guest::catalogue::{KnownAnswer, Options};
use mc68ez328::{Config, Device};
use palmos_hle::Settings;

use super::{Unwatched, host};
use crate::job::Job;
use crate::oracle::Checker;
use crate::platform::Platform;
use crate::{Error, Result};

/// The image's hash, the answer and the options of each check that has passed in this process.
static PASSED: Mutex<BTreeSet<(String, KnownAnswer, Options)>> = Mutex::new(BTreeSet::new());

/// Checks the answers for the code and the direction that `job` runs, and returns those it checked.
pub(crate) fn check(job: &Job, include_slow: bool) -> Result<Vec<&KnownAnswer>> {
    let mut settings = Settings::new(Config::new(Device::Ideal));
    settings.engine = job.platform.settings.engine;
    let platform =
        Platform { settings, databases: job.platform.databases.clone(), ..Platform::default() };
    let passed = || PASSED.lock().unwrap_or_else(PoisonError::into_inner);

    let mut checked = Vec::new();
    for (answer, options) in job.guest.algorithm.answers_for(job.variant, job.options()) {
        if answer.slow && !include_slow {
            continue;
        }
        let identity = (job.binding.code.sha256.clone(), answer.clone(), options.clone());
        if !passed().contains(&identity) {
            let trial =
                Job::for_answer(&job.guest, job.variant, answer, options, platform.clone())?;
            if trial.binding.defect.is_some() {
                continue;
            }
            check_one(&trial, answer)?;
            passed().insert(identity);
        }
        checked.push(answer);
    }
    Ok(checked)
}

/// Whether an answer is of the function that `job` computes. One in ECB says nothing of CBC.
pub(super) fn vouches_for(answer: &KnownAnswer, job: &Job) -> bool {
    let algorithm = &job.guest.algorithm;
    let theirs = algorithm.default_options().with(&answer.set);
    let is_length = |name: &str| matches!(name, "key-bytes" | "associated-bytes");
    let mut shaping =
        algorithm.options.iter().filter(|(name, it)| !it.same_output && !is_length(name));
    shaping.all(|(name, _)| theirs.0.get(name) == job.options().0.get(name))
}

pub(crate) fn check_one(trial: &Job, answer: &KnownAnswer) -> Result<()> {
    let mut found = Vec::new();
    host::run(trial, &mut Unwatched, Some(&mut found))?;
    let text = if trial.options().decrypt() { &answer.input } else { &answer.output };
    Checker::compare("output", 0, &found, &[&text[..], &answer.result].concat()).map_err(
        |problem| {
            Error::WrongOutput(format!(
                "{} fails a known answer from {}, so it gets no timing: {problem}",
                trial.guest.name(),
                answer.source
            ))
        },
    )
}
