//! A bar on stderr, for runs that take long enough to want one.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use bench_io::text::note;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const STEPS_A_RUN: u64 = 10_000;
const LOG_INTERVAL: Duration = Duration::from_secs(15);
const PATIENCE: Duration = Duration::from_millis(500);

/// The progress of a number of runs together. It shows on a terminal only, and goes when dropped.
#[derive(Debug)]
pub struct Progress {
    bar: ProgressBar,
}

impl Progress {
    /// For runs of about the same length.
    pub fn new(runs: usize) -> Self {
        Self::of_steps(runs as u64 * STEPS_A_RUN)
    }

    /// For runs of different lengths.
    pub(crate) fn of_steps(steps: u64) -> Self {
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
        let bar = ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::stderr())
            .with_style(style);
        if !bar.is_hidden() {
            keep_ticking(&bar);
        }
        Self { bar }
    }

    /// The part of the bar that belongs to one of the runs.
    pub fn share(&self) -> ProgressShare<'_> {
        self.share_of(STEPS_A_RUN)
    }

    pub(crate) fn share_of(&self, length: u64) -> ProgressShare<'_> {
        ProgressShare { bar: &self.bar, length, steps: 0 }
    }

    /// Does `work`. Where no bar shows, as in a CI log, a line now and then takes its place.
    pub(crate) fn logged<R>(&self, work: impl FnOnce() -> R) -> R {
        let (running, ended) = mpsc::channel::<()>();
        let log = move || {
            while ended.recv_timeout(LOG_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let (done, all) =
                    (self.bar.position() as f64, self.bar.length().unwrap_or(1) as f64);
                if self.bar.is_hidden() && done > 0.0 {
                    let left = self.bar.elapsed().mul_f64((all - done).max(0.0) / done);
                    let (percent, left) = (100.0 * done / all, indicatif::HumanDuration(left));
                    note(&format!("{percent:.0}% done, {left} left"));
                }
            }
        };
        thread::scope(|scope| {
            let _running = running;
            // The work matters more than its log.
            let _ = thread::Builder::new().spawn_scoped(scope, log);
            work()
        })
    }
}

/// The bar's own `enable_steady_tick` panics if no thread can be had.
fn keep_ticking(bar: &ProgressBar) {
    let bar = bar.downgrade();
    let _ = thread::Builder::new().spawn(move || {
        while bar.upgrade().filter(|bar| !bar.is_finished()).map(|bar| bar.tick()).is_some() {
            thread::sleep(PATIENCE);
        }
    });
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// One run's part of a [`Progress`].
#[derive(Debug)]
pub struct ProgressShare<'a> {
    bar: &'a ProgressBar,
    length: u64,
    steps: u64,
}

impl ProgressShare<'_> {
    /// Reports how much of the run is done, from 0 to 1.
    pub fn advance_to(&mut self, done: f64) {
        let steps = ((done * self.length as f64) as u64).min(self.length);
        if steps > self.steps {
            self.bar.inc(steps - self.steps);
            self.steps = steps;
        }
    }
}
