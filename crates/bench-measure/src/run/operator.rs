//! Takes steps on a device under its ROM, as a person would.

use std::path::Path;
use std::time::Duration;

use bench_io::files;
use mc68ez328::{Machine, Picture};
use palmos_hle::{Action, Handheld};

use crate::error::{Error, RunError, StepFailure, StepProblem, last_lines};
use crate::request::{PalmText, Step};

/// A fast typist's.
const KEYSTROKE: Duration = Duration::from_millis(100);

/// How an action has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionEnd {
    Done,
    TimeUp,
    /// The application has ended, and with it the run.
    Exited,
}

/// A device that steps can be taken on.
pub trait Operated {
    type Error: From<Error>;

    fn machine(&mut self) -> &mut Machine;

    fn output(&self) -> String;

    fn perform(&mut self, action: Action, limit: Duration) -> Result<ActionEnd, Self::Error>;

    /// The screen of a copy of the device that has run until it rests, or for `limit`.
    fn screen_at_rest(&self, limit: Duration) -> Option<Picture>;
}

/// What one step needs to know of those before it.
#[derive(Debug)]
pub struct Operator {
    /// How long a step waits for the device.
    limit: Duration,
    /// The characters that had been drawn at the last input.
    old_output: usize,
    /// `until` ends as soon as its text is drawn, which may be half-way through a form.
    is_drawing: bool,
}

impl Operator {
    pub fn new(limit: Duration) -> Self {
        Self { limit, old_output: 0, is_drawing: false }
    }

    /// Takes one step, or as much of it as the application lives to see.
    pub fn take<D: Operated>(&mut self, step: &Step, device: &mut D) -> Result<(), D::Error> {
        if step.is_input() {
            self.old_output = device.output().chars().count();
        }
        let problem = match step {
            Step::Tap(point) => {
                hold(device, |machine, is_down| machine.set_pen(is_down.then_some(*point)))?
            }
            Step::Press(key) => hold(device, |machine, is_down| machine.set_key(*key, is_down))?,
            Step::Wait(duration) => wait(device, *duration)?,
            Step::Send { bytes, .. } => {
                device.machine().send_serial(bytes);
                None
            }
            Step::Launch(name) => match device.perform(Action::Launch(name.clone()), self.limit)? {
                ActionEnd::TimeUp => Some(StepProblem::NotLaunched(self.limit)),
                _ => wait(device, Handheld::REACTION)?,
            },
            Step::Type(text) => self.type_text(text, device)?,
            Step::Until(text) => self.await_text(text, device)?,
            Step::Screenshot(path) => return Ok(self.save_screen(path, device)?),
        };
        self.is_drawing = matches!(step, Step::Until(_));
        problem.map_or(Ok(()), |problem| Err(failure(step, problem, &device.output()).into()))
    }

    /// Writes the screen as a PNG file.
    pub fn save_screen(&self, path: &Path, device: &mut impl Operated) -> Result<(), Error> {
        let screen = match self.is_drawing {
            true => device.screen_at_rest(Duration::from_secs(1)),
            false => device.machine().screen(),
        };
        let png = screen.ok_or(StepProblem::DisplayOff).and_then(|screen| Ok(png(&screen)?));
        let step = Step::Screenshot(path.to_owned());
        Ok(files::write(path, png.map_err(|problem| failure(&step, problem, ""))?)?)
    }

    fn type_text<D: Operated>(&self, text: &PalmText, device: &mut D) -> Attempt<D> {
        for &character in text.bytes() {
            if device.perform(Action::Type(character), self.limit)? == ActionEnd::TimeUp {
                return Ok(Some(StepProblem::KeyNotTaken(self.limit)));
            }
            wait(device, KEYSTROKE)?;
        }
        wait(device, Handheld::REACTION)
    }

    fn await_text<D: Operated>(&self, text: &PalmText, device: &mut D) -> Attempt<D> {
        let action = |skip| Action::AwaitText { text: text.bytes().to_vec(), skip };
        Ok(match device.perform(action(self.old_output), self.limit)? {
            ActionEnd::Done => None,
            ActionEnd::Exited => Some(StepProblem::EndedFirst),
            ActionEnd::TimeUp => Some(match device.perform(action(0), Duration::ZERO)? {
                ActionEnd::Done => StepProblem::NotDrawnAgain(self.limit),
                _ => StepProblem::NotDrawn(self.limit),
            }),
        })
    }
}

/// What kept a step from being taken, unless the device itself has failed.
type Attempt<D> = Result<Option<StepProblem>, <D as Operated>::Error>;

fn wait<D: Operated>(device: &mut D, duration: Duration) -> Attempt<D> {
    device.perform(Action::Wait, duration).map(|_| None)
}

fn hold<D: Operated>(device: &mut D, set: impl Fn(&mut Machine, bool)) -> Attempt<D> {
    set(device.machine(), true);
    wait(device, Handheld::PRESS)?;
    set(device.machine(), false);
    wait(device, Handheld::REACTION)
}

/// The error of a step, with the end of what was drawn.
fn failure(step: &Step, problem: StepProblem, output: &str) -> Error {
    let failure = StepFailure { step: step.to_string(), problem, output: last_lines(output) };
    RunError::Step(Box::new(failure)).into()
}

fn png(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
