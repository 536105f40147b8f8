//! The steps of `boot --do`, as people type them.

use std::time::Duration;

use mc68ez328::{Key, Point};

use crate::error::suggestion;
use crate::files;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Tap(Point),
    Press(Key),
    Wait(Duration),
    Send(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Script(pub(crate) Vec<Step>);

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    const LONGEST: f64 = 3600.0;
    let number = text.trim().trim_end_matches(['s', 'S']).trim_end().parse().ok();
    let number = number.filter(|number| (0.0..=LONGEST).contains(number));
    number.map(Duration::from_secs_f64).ok_or(format!("write 0 to {LONGEST} seconds, such as 2.5"))
}

pub(crate) fn script(text: &str) -> Result<Script, String> {
    let steps = text.trim_start_matches('\u{FEFF}').split([';', '\n']).map(str::trim);
    let read = |text| step(text).map_err(|problem| format!("in '{text}': {problem}"));
    steps.filter(|text| !text.is_empty()).map(read).collect::<Result<_, _>>().map(Script)
}

fn step(text: &str) -> Result<Step, String> {
    let (verb, object) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    match (&*verb.to_lowercase(), object.trim()) {
        ("tap", place) => point(place).map(Step::Tap),
        ("press", name) => key(name).map(Step::Press),
        ("wait", time) => seconds(time).map(Step::Wait),
        ("send", path) => files::read(path.as_ref()).map(Step::Send).map_err(|it| it.to_string()),
        _ => Err(format!(
            "a step is tap, press, wait or send{}",
            suggestion(verb, ["tap", "press", "wait", "send"])
        )),
    }
}

fn point(text: &str) -> Result<Point, String> {
    let spaced = text.replace(',', " ");
    match spaced.split_whitespace().map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(x @ ..160), Ok(y @ ..220)] => Ok(Point { x, y }),
        _ => Err("write X,Y with X from 0 to 159 and Y from 0 to 219".into()),
    }
}

fn key(text: &str) -> Result<Key, String> {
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
    found.ok_or_else(|| format!("the keys are {}", KEYS.map(|(name, _)| name).join(", ")))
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
            assert_eq!(script(text), Ok(Script(steps.clone())), "{text}");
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
            let problem = script(&format!("wait 1; {text}")).unwrap_err();
            assert!(problem.contains(text) && problem.contains(remedy), "{problem}");
        }
    }
}
