//! The steps of `--do`, as people type them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bench_io::files;
use bench_io::text::suggestion;
use mc68ez328::{Key, Point};

use crate::error::{Result, StepError, StepsError};

const VERBS: [&str; 8] = ["tap", "press", "wait", "send", "launch", "type", "until", "screenshot"];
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
/// The letter after a backslash, and what the two stand for.
const ESCAPES: [(char, char); 4] = [('n', '\n'), ('t', '\t'), ('b', '\u{8}'), ('\\', '\\')];

/// One thing that a person does to a Palm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Tap(Point),
    Press(Key),
    Wait(Duration),
    Send { path: PathBuf, bytes: Arc<[u8]> },
    Launch(String),
    Type(PalmText),
    Until(PalmText),
    Screenshot(PathBuf),
}

impl Step {
    /// Whether the device notices it.
    pub fn is_input(&self) -> bool {
        !matches!(self, Self::Wait(_) | Self::Until(_) | Self::Screenshot(_))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap(Point { x, y }) => write!(f, "tap {x},{y}"),
            Self::Press(key) => {
                let name = KEYS.iter().find(|(_, other)| other == key).map(|(name, _)| *name);
                write!(f, "press {}", name.unwrap_or_default())
            }
            Self::Wait(duration) => write!(f, "wait {}", duration.as_secs_f64()),
            Self::Send { path, .. } => write!(f, "send {}", path.display()),
            Self::Launch(name) => write!(f, "launch {name}"),
            Self::Type(text) => write!(f, "type {text}"),
            Self::Until(text) => write!(f, "until {text}"),
            Self::Screenshot(path) => write!(f, "screenshot {}", path.display()),
        }
    }
}

/// Text that Palm OS has the characters for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PalmText {
    text: String,
    bytes: Vec<u8>,
}

impl PalmText {
    /// As much as a memo holds.
    const MOST_CHARACTERS: usize = 4096;

    pub fn new(text: String) -> Result<Self, StepError> {
        let encode = |character: char| {
            let code = palmos_hle::encode_text(character.encode_utf8(&mut [0; 4]));
            code.map(|code| code[0]).ok_or(StepError::Character(character))
        };
        match text.chars().count() {
            ..=Self::MOST_CHARACTERS => {
                Ok(Self { bytes: text.chars().map(encode).collect::<Result<_, _>>()?, text })
            }
            _ => Err(StepError::TooLong { most: Self::MOST_CHARACTERS }),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// In Palm's character set.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A backslash before any other letter stands for itself.
    fn unescaped(typed: &str) -> Result<Self, StepError> {
        let (mut text, mut rest) = (String::new(), typed.chars().peekable());
        while let Some(character) = rest.next() {
            let is_escape = |(letter, _): &&(char, char)| {
                character == '\\' && rest.next_if_eq(letter).is_some()
            };
            text.push(ESCAPES.iter().find(is_escape).map_or(character, |&(_, meant)| meant));
        }
        Self::new(text)
    }
}

/// With its escapes.
impl fmt::Display for PalmText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.chars().try_for_each(|character| {
            match ESCAPES.iter().find(|&&(_, meant)| meant == character) {
                Some((letter, _)) => write!(f, "\\{letter}"),
                None => write!(f, "{character}"),
            }
        })
    }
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
    parse_steps_in(text, Path::new(""))
}

/// As [`parse_steps`], with files that are relative to `folder`.
pub fn parse_steps_in(text: &str, folder: &Path) -> Result<Steps, StepsError> {
    let (mut steps, mut rest) = (Vec::new(), text.trim_start_matches('\u{FEFF}'));
    loop {
        rest = rest.trim_start_matches(|next: char| next.is_whitespace() || next == ';');
        if rest.is_empty() {
            return Ok(Steps(steps));
        }
        let verb_end = rest.find(|next: char| next.is_whitespace() || next == ';');
        let (verb, after_verb) = rest.split_at(verb_end.unwrap_or(rest.len()));
        let (object, after) = split_object(after_verb.trim_start_matches([' ', '\t']));
        let typed = || rest[..rest.len() - after.len()].trim().to_owned();
        steps.push(
            step(verb, object, folder).map_err(|problem| StepsError { step: typed(), problem })?,
        );
        rest = after;
    }
}

const SEPARATORS: [char; 2] = [';', '\n'];

/// What a verb acts on, and the steps after it. Quotes count only around the whole of it.
fn split_object(text: &str) -> (&str, &str) {
    if let Some(quote @ ('"' | '\'')) = text.chars().next() {
        let line = text[1..].lines().next().unwrap_or_default();
        let mut ends = line.match_indices(quote).map(|(at, _)| (&line[..at], &text[at + 2..]));
        let ends_step =
            |after: &str| after.split(SEPARATORS).take(1).all(|rest| rest.trim().is_empty());
        if let Some(quoted) = ends.find(|(_, after)| ends_step(after)) {
            return quoted;
        }
    }
    let (object, after) = text.split_at(text.find(SEPARATORS).unwrap_or(text.len()));
    (object.trim(), after)
}

fn step(verb: &str, object: &str, folder: &Path) -> Result<Step, StepError> {
    match (&*verb.to_lowercase(), object) {
        ("tap", place) => point(place).map(Step::Tap),
        ("press", name) => key(name).map(Step::Press),
        ("wait", time) => parse_seconds(time).map(Step::Wait),
        ("send" | "screenshot", "") => Err(StepError::Missing("the name of a file")),
        ("send", path) => {
            let path = folder.join(path);
            Ok(Step::Send { bytes: files::read(&path)?.into(), path })
        }
        ("screenshot", path) => Ok(Step::Screenshot(folder.join(path))),
        ("launch", "") => Err(StepError::Missing("the name of an application")),
        ("launch", name) => Ok(Step::Launch(name.trim().to_owned())),
        ("type" | "until", "") => Err(StepError::Missing("the text")),
        ("type", text) => PalmText::unescaped(text).map(Step::Type),
        ("until", text) => PalmText::unescaped(text).map(Step::Until),
        _ => Err(StepError::UnknownVerb(suggestion(verb, VERBS))),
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
    fn text_keeps_its_case_and_may_be_quoted() {
        for (typed, meant) in [
            ("Type  Café au lait \r\nwait 1", &b"Caf\xE9 au lait"[..]),
            ("type \" a;b \" ; wait 1", b" a;b "),
            ("type 'it's'\r\nwait 1", b"it's"),
            ("type \"a\" b; wait 1", b"\"a\" b"),
            (r"type 1\n\b\\n\x€; wait 1", b"1\n\x08\\n\\x\x80"),
        ] {
            let Steps(steps) = parse_steps(typed).unwrap();
            assert!(
                matches!(&steps[..], [Step::Type(text), Step::Wait(_)] if text.bytes() == meant),
                "{steps:?}"
            );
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
            ("type", "add the text"),
            ("until \"\"", "add the text"),
            ("launch", "name of an application"),
            ("screenshot", "name of a file"),
            ("type 1 → 2", "no character '→'"),
        ] {
            let problem = parse_steps(&format!("wait 1; {text}")).unwrap_err().to_string();
            assert!(problem.contains(text) && problem.contains(remedy), "{problem}");
        }
    }
}
