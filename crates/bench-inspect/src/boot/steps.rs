//! The steps of `boot --do`, as people type them.

use std::time::Duration;

use bench_io::files;
use bench_io::text::suggestion;
use mc68ez328::{Key, Point};

use crate::error::{Result, StepError, StepsError};

/// One thing that a person does to a Palm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Tap(Point),
    Press(Key),
    Wait(Duration),
    Send(Vec<u8>),
}

/// The steps of one `--do`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Steps(pub Vec<Step>);

/// `2.5` or `2.5 s`, up to an hour.
pub fn parse_seconds(text: &str) -> Result<Duration, StepError> {
    const LONGEST: f64 = 3600.0;
    let number = text.trim().trim_end_matches(['s', 'S']).trim_end().parse().ok();
    let number = number.filter(|number| (0.0..=LONGEST).contains(number));
    number.map(Duration::from_secs_f64).ok_or(StepError::Seconds { longest: LONGEST })
}

/// Steps that are separated by semicolons or lines. The file of a `send` is read at once.
pub fn parse_steps(text: &str) -> Result<Steps, StepsError> {
    let steps = text.trim_start_matches('\u{FEFF}').split([';', '\n']).map(str::trim);
    let read =
        |text: &str| step(text).map_err(|problem| StepsError { step: text.to_owned(), problem });
    steps.filter(|text| !text.is_empty()).map(read).collect::<Result<_, _>>().map(Steps)
}

fn step(text: &str) -> Result<Step, StepError> {
    let (verb, object) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    match (&*verb.to_lowercase(), object.trim()) {
        ("tap", place) => point(place).map(Step::Tap),
        ("press", name) => key(name).map(Step::Press),
        ("wait", time) => parse_seconds(time).map(Step::Wait),
        ("send", path) => Ok(Step::Send(files::read(path.as_ref())?)),
        _ => Err(StepError::UnknownVerb(suggestion(verb, ["tap", "press", "wait", "send"]))),
    }
}

fn point(text: &str) -> Result<Point, StepError> {
    let spaced = text.replace(',', " ");
    match spaced.split_whitespace().map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(x @ ..160), Ok(y @ ..220)] => Ok(Point { x, y }),
        _ => Err(StepError::Point),
    }
}

fn key(text: &str) -> Result<Key, StepError> {
    const KEYS: [(&str, Key); 9] = [
        ("datebook", Key::DateBook),
        ("address", Key::Address),
        ("todo", Key::ToDo),
        ("memo", Key::Memo),
        ("up", Key::Up),
        ("down", Key::Down),
        ("power", Key::Power),
        ("contrast", Key::Contrast),
        ("hotsync", Key::HotSync),
    ];
    let typed = text.to_lowercase().replace([' ', '-', '_'], "");
    let found = KEYS.into_iter().find(|(name, _)| *name == typed).map(|(_, key)| key);
    found.ok_or_else(|| StepError::Key { known: KEYS.map(|(name, _)| name).into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_read_as_typed() {
        let steps = vec![
            Step::Tap(Point { x: 10, y: 200 }),
            Step::Press(Key::DateBook),
            Step::Wait(Duration::from_millis(2500)),
        ];
        for text in [
            "tap 10,200; press datebook; wait 2.5",
            "\u{FEFF}TAP  10, 200\r\n\r\nPress Date Book ;\twait 2.5 s;",
        ] {
            assert_eq!(parse_steps(text).unwrap(), Steps(steps.clone()), "{text}");
        }
    }

    #[test]
    fn a_bad_step_is_named_with_its_remedy() {
        for (text, remedy) in [
            ("tpa 1,2", "tap, press, wait or send"),
            ("tap 160,0", "from 0 to 159"),
            ("tap 1", "X,Y"),
            ("press enter", "datebook, address"),
            ("wait -1", "0 to 3600"),
            ("wait nan", "0 to 3600"),
        ] {
            let problem = parse_steps(&format!("wait 1; {text}")).unwrap_err().to_string();
            assert!(problem.contains(text) && problem.contains(remedy), "{problem}");
        }
    }
}
