//! Steps that cannot be read, or cannot be taken.

use std::fmt;
use std::time::Duration;

use bench_io::files::FileError;
use bench_io::text::Suggestion;
use palmos_hle::BootError;

/// A step of `--do` that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("in '{step:.200}': {problem}")]
pub struct StepsError {
    pub step: String,
    pub problem: StepError,
}

/// What is wrong with a step.
#[derive(Debug, thiserror::Error)]
pub enum StepError {
    #[error("a step is tap, press, wait or send, or launch, type, until or screenshot{0}")]
    UnknownVerb(Suggestion),
    #[error("write X,Y with X from 0 to 159 and Y from 0 to 219")]
    Point,
    #[error("the keys are {}", known.join(", "))]
    Key { known: Vec<&'static str> },
    #[error("write 0 to {longest} seconds, such as 2.5")]
    Seconds { longest: f64 },
    #[error("add {0}")]
    Missing(&'static str),
    #[error("Palm OS has no character {0:?}")]
    Character(char),
    #[error("the text has more than {most} characters")]
    TooLong { most: usize },
    #[error(transparent)]
    File(#[from] FileError),
}

/// A step that could not be taken.
#[derive(Debug, thiserror::Error)]
pub struct StepFailure {
    pub step: String,
    pub problem: StepProblem,
    /// The last lines that were drawn.
    pub output: Vec<String>,
}

impl fmt::Display for StepFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in '{:.200}': {}", self.step, self.problem)?;
        self.output.iter().try_for_each(|line| write!(f, "\n  output: {line:.200}"))
    }
}

/// Why a step could not be taken.
#[derive(Debug, thiserror::Error)]
pub enum StepProblem {
    #[error("the text was not drawn within {}", limit(.0))]
    NotDrawn(Duration),
    #[error("the text was drawn before the last input, but not again within {}", limit(.0))]
    NotDrawnAgain(Duration),
    #[error("the application ended without drawing the text")]
    EndedFirst,
    #[error("the application took no key within {}", limit(.0))]
    KeyNotTaken(Duration),
    #[error("the running application did not make way within {}", limit(.0))]
    NotLaunched(Duration),
    #[error(transparent)]
    Refused(BootError),
    #[error(
        "the display is off, so there is no screenshot: the device has not yet started, or has \
         gone to sleep"
    )]
    DisplayOff,
    #[error(transparent)]
    Png(#[from] png::EncodingError),
}

fn limit(duration: &Duration) -> String {
    format!("{} s of emulated time; --step-limit sets another limit", duration.as_secs_f64())
}
