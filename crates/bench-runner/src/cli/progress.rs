//! A bar on stderr, for runs that take long enough to want one.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::measure::Monitor;

const STEPS_A_RUN: u64 = 10_000;
const PATIENCE: Duration = Duration::from_millis(500);

/// The progress of a number of runs together. It shows on a terminal only, and goes when dropped.
#[derive(Debug)]
pub(crate) struct Progress {
    bar: ProgressBar,
}

impl Progress {
    pub(crate) fn new(runs: usize) -> Self {
        let started = Instant::now();
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed}{left}");
        let style = style.expect("the template is sound").with_key(
            "left",
            move |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
                if state.pos() > 0 && started.elapsed() > PATIENCE {
                    let _ = write!(out, ", {:#} left", indicatif::HumanDuration(state.eta()));
                }
            },
        );
        let steps = Some(runs as u64 * STEPS_A_RUN);
        let bar =
            ProgressBar::with_draw_target(steps, ProgressDrawTarget::stderr()).with_style(style);
        bar.enable_steady_tick(PATIENCE);
        Self { bar }
    }

    /// The monitor for one of the runs.
    pub(crate) fn share(&self) -> Share<'_> {
        Share { bar: &self.bar, steps: 0 }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

#[derive(Debug)]
pub(crate) struct Share<'a> {
    bar: &'a ProgressBar,
    steps: u64,
}

impl Monitor for Share<'_> {
    fn progress(&mut self, done: f64) {
        let steps = ((done * STEPS_A_RUN as f64) as u64).min(STEPS_A_RUN);
        if steps > self.steps {
            self.bar.inc(steps - self.steps);
            self.steps = steps;
        }
    }
}
