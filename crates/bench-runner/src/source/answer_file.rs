//! Known-answer files in NIST's form: groups of `Name = hexadecimal` lines.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bench_guest::catalogue::{Algorithm, Kind, KnownAnswer};

use crate::{Error, Result, files};

/// The known-answer file of a SUPERCOP or NIST folder. NIST keeps it one level up, where it serves
/// all implementations of an algorithm.
pub(super) fn find(folder: &Path, kind: Kind) -> Result<Option<PathBuf>> {
    let others = if kind == Kind::Hash { "aead" } else { "hash" };
    for place in [folder.to_owned(), folder.join("..")] {
        let paths = fs::read_dir(&place).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found: Vec<_> = paths
            .filter(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                let is_text = [".txt", ".rsp", ".kat"].iter().any(|end| name.ends_with(end));
                is_text && name.contains("kat") && !name.contains(others) && path.is_file()
            })
            .collect();
        found.sort();
        match &found[..] {
            [] => {}
            [_] => return Ok(found.pop()),
            [first, second, ..] => {
                let (first, second) = (first.display(), second.display());
                return Err(Error::Usage(format!("choose {first} or {second} with --answers")));
            }
        }
    }
    Ok(None)
}

/// Each answer's source is the file's name and the line on which it starts.
pub(crate) fn read(path: &Path, algorithm: &Algorithm) -> Result<Vec<KnownAnswer>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    parse(&files::read_text(path)?, &name, algorithm).map_err(|problem| Error::file(path, problem))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Count,
    Bits,
    Key,
    Iv,
    Extra,
    Input,
    Output,
    Result,
}

impl Field {
    fn named(name: &str) -> Option<Self> {
        Some(match &*name.to_lowercase() {
            "count" => Self::Count,
            "len" => Self::Bits,
            "key" => Self::Key,
            "nonce" | "iv" => Self::Iv,
            "ad" | "aad" => Self::Extra,
            "pt" | "msg" | "plaintext" => Self::Input,
            "ct" | "ciphertext" | "keystream" | "stream" => Self::Output,
            "md" | "tag" | "result" => Self::Result,
            _ => return None,
        })
    }
}

/// Each field's text, and its line.
type Record<'a> = BTreeMap<Field, (&'a str, usize)>;

fn parse(text: &str, file: &str, algorithm: &Algorithm) -> Result<Vec<KnownAnswer>, String> {
    let mut records: Vec<Record> = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with(['#', '[']) {
            continue;
        }
        let (name, value) =
            line.split_once('=').ok_or(format!("line {number} is not NAME = VALUE"))?;
        let field = Field::named(name.trim()).ok_or_else(|| {
            format!(
                "line {number}: '{}' is none of Count, Key, Nonce, AD, PT, CT, Len, Msg and MD",
                name.trim()
            )
        })?;
        // Blank lines are not relied on: a field that comes again starts the next answer.
        match records.last_mut().filter(|record| !record.contains_key(&field)) {
            Some(record) => drop(record.insert(field, (value.trim(), number))),
            None => records.push([(field, (value.trim(), number))].into()),
        }
    }
    if records.is_empty() {
        return Err("it holds no known answer".into());
    }
    records.iter().map(|record| answer(record, file, algorithm)).collect()
}

fn answer(record: &Record, file: &str, algorithm: &Algorithm) -> Result<KnownAnswer, String> {
    let first_line = record.values().map(|&(_, line)| line).min().unwrap_or(0);
    let bytes = |field| match record.get(&field) {
        Some((text, line)) => hex::decode(text.replace(' ', ""))
            .map_err(|_| format!("line {line} does not hold two hexadecimal digits for each byte")),
        None => Ok(Vec::new()),
    };
    let mut answer = KnownAnswer::default();
    answer.source = format!("{file}, line {first_line}");
    answer.key = bytes(Field::Key)?;
    answer.iv = bytes(Field::Iv)?;
    answer.extra = bytes(Field::Extra)?;
    answer.input = bytes(Field::Input)?;
    answer.output = bytes(Field::Output)?;
    answer.result = bytes(Field::Result)?;
    // NIST writes the empty message as one zero byte.
    if record.get(&Field::Bits).is_some_and(|&(bits, _)| bits == "0") {
        answer.input.clear();
    }
    if !record.contains_key(&Field::Input) && algorithm.kind == Kind::Stream {
        answer.input = vec![0; answer.output.len()];
    }
    if !record.contains_key(&Field::Result) && answer.output.len() > answer.input.len() {
        answer.result = answer.output.split_off(answer.input.len());
    }
    if algorithm.kind == Kind::Block && !answer.iv.is_empty() {
        answer.set.0.insert("mode".into(), crate::Value::Word("cbc".into()));
    }

    let any_key = algorithm.options.get("key-bytes").map(|_| answer.key.len());
    let iv_bytes =
        if algorithm.kind == Kind::Block && answer.iv.is_empty() { 0 } else { algorithm.iv_bytes };
    let lengths = [
        ("key", answer.key.len(), any_key.unwrap_or(algorithm.key_bytes as usize)),
        ("nonce", answer.iv.len(), iv_bytes as usize),
        (
            "ciphertext",
            answer.output.len(),
            if algorithm.kind.is_cipher() { answer.input.len() } else { 0 },
        ),
        ("digest or tag", answer.result.len(), algorithm.result_bytes as usize),
    ];
    match lengths.into_iter().find(|(_, found, wanted)| found != wanted) {
        Some((what, found, wanted)) => Err(format!(
            "the answer at line {first_line} has a {what} of {found} bytes, where the guest has {wanted}"
        )),
        None => Ok(answer),
    }
}

#[cfg(test)]
mod tests {
    use bench_guest::catalogue::{Computes, Description, Shape};

    use super::*;

    fn aead() -> Algorithm {
        let computes = Computes::Other(Shape::new(Kind::Aead, 1, 1, 2));
        Description::new("", Default::default(), computes).algorithm().unwrap()
    }

    const FILE: &str = "Count = 1\nKey = 0A\nNonce = 0B\nPT = \nAD = \nCT = C1C2\n\n\
                        Count = 2\nKey = 0A\nNonce = 0B\nPT = 01\nAD = 02\nCT = FFC1C2\n";

    #[test]
    fn a_tag_is_split_from_its_ciphertext() {
        let answers = parse(FILE, "kat", &aead()).unwrap();
        assert_eq!((&*answers[0].output, &*answers[0].result), (&[][..], &[0xC1, 0xC2][..]));
        assert_eq!((&*answers[1].output, &*answers[1].source), (&[0xFF][..], "kat, line 8"));
        let retyped = FILE.to_lowercase().replace('\n', " \r\n").replace(" = ", "=");
        assert_eq!(parse(&retyped, "kat", &aead()).unwrap(), answers);
    }

    #[test]
    fn a_mistake_is_given_its_line() {
        for (from, to, words) in [
            ("AD = 02", "AF = 02", "line 12: 'AF'"),
            ("PT = 01", "PT = 1", "line 11 does not"),
            ("CT = FFC1C2", "CT = FFC1", "line 8 has a digest or tag of 1"),
            (FILE, "# nothing", "no known answer"),
        ] {
            let problem = parse(&FILE.replace(from, to), "kat", &aead()).unwrap_err();
            assert!(problem.contains(words), "{problem}");
        }
    }
}
