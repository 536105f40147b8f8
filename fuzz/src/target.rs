//! A target, its subjects, and the files with which libFuzzer starts.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;

use crate::input::Input;
use crate::words::{NUMBERS, with_another_word};

/// An error says why the input did not get all the way through, which is no fault.
pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// One thing that is fuzzed.
#[derive(Debug)]
pub(crate) struct Subject {
    pub(crate) name: &'static str,
    pub(crate) run: fn(Input) -> Outcome,
    /// Valid inputs, from which the fuzzer starts.
    pub(crate) seeds: fn() -> Vec<Vec<u8>>,
}

/// The subjects that share one fuzzer and its corpus. An input's first byte chooses among them.
#[derive(Debug)]
pub struct Target {
    pub(crate) name: &'static str,
    pub(crate) subjects: &'static [Subject],
    /// Whether its inputs are mostly made of words.
    pub(crate) is_text: bool,
    /// Keywords, between spaces. Without a sanitizer, libFuzzer cannot see strings being compared.
    pub(crate) words: &'static str,
}

/// Characters that are not one byte long, and a line's end as Windows writes it.
const CHARACTERS: &str = "é İ \u{FEFF} \u{1F511} \r\n";

impl Target {
    /// Runs one input. Returns why it was refused, if it was.
    pub fn run(&self, bytes: &[u8]) -> Result<(), String> {
        let mut input = Input::new(bytes);
        let subject = &self.subjects[input.index(self.subjects.len())];
        (subject.run)(input).map_err(|refusal| refusal.to_string())
    }

    /// The next input to try after `bytes`, or `None` to leave the change to libFuzzer.
    pub fn mutate(&self, bytes: &[u8], seed: u32) -> Option<Vec<u8>> {
        let mut random = Rng::with_seed(seed.into());
        let (subject, text) = bytes.split_first().filter(|_| self.is_text && random.bool())?;
        let changed = with_another_word(text, &self.dictionary(), &mut random)?;
        Some([&[*subject], &changed[..]].concat())
    }

    /// Writes its seeds and its dictionary into the folder `FUZZ_FOLDER`, if that is set.
    pub fn prepare(&self) {
        let Some(folder) = env::var_os("FUZZ_FOLDER").map(PathBuf::from) else { return };
        let corpus = folder.join(self.name);
        fs::create_dir_all(&corpus).unwrap();
        for (index, subject) in self.subjects.iter().enumerate() {
            for (number, seed) in self.seeds(index).iter().enumerate() {
                fs::write(corpus.join(format!("{}-{number}", subject.name)), seed).unwrap();
            }
        }
        let entry = |word: &str| {
            let escaped: String = word.bytes().map(|byte| format!("\\x{byte:02X}")).collect();
            format!("\"{escaped}\"\n")
        };
        let dictionary: String = self.dictionary().into_iter().map(entry).collect();
        fs::write(corpus.with_extension("dict"), dictionary).unwrap();
    }

    /// Those of one subject, with the byte that chooses it.
    pub(crate) fn seeds(&self, subject: usize) -> Vec<Vec<u8>> {
        let seeds = (self.subjects[subject].seeds)();
        seeds.iter().map(|seed| [&[subject as u8], &seed[..]].concat()).collect()
    }

    pub(crate) fn dictionary(&self) -> Vec<&'static str> {
        let words = [self.words, NUMBERS, CHARACTERS].into_iter().flat_map(|list| list.split(' '));
        words.filter(|word| !word.is_empty()).collect()
    }
}
