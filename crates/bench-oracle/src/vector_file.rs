//! Files of test vectors in NIST's form: groups of `Name = hexadecimal` lines.

use std::collections::BTreeMap;

use bench_guest::catalogue::{Algorithm, Kind, KnownAnswer, Value};

use crate::error::VectorFileError;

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

/// Each vector's source is `file` and the line on which it starts.
pub fn parse(
    text: &str,
    file: &str,
    algorithm: &Algorithm,
) -> Result<Vec<KnownAnswer>, VectorFileError> {
    let mut records: Vec<Record> = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with(['#', '[']) {
            continue;
        }
        let (name, value) =
            line.split_once('=').ok_or(VectorFileError::NotAField { line: number })?;
        let field = Field::named(name.trim()).ok_or_else(|| VectorFileError::UnknownField {
            line: number,
            name: name.trim().to_owned(),
        })?;
        // Blank lines are not relied on: a field that comes again starts the next vector.
        match records.last_mut().filter(|record| !record.contains_key(&field)) {
            Some(record) => drop(record.insert(field, (value.trim(), number))),
            None => records.push([(field, (value.trim(), number))].into()),
        }
    }
    if records.is_empty() {
        return Err(VectorFileError::Empty);
    }
    records.iter().map(|record| vector(record, file, algorithm)).collect()
}

fn vector(
    record: &Record,
    file: &str,
    algorithm: &Algorithm,
) -> Result<KnownAnswer, VectorFileError> {
    let first_line = record.values().map(|&(_, line)| line).min().unwrap_or(0);
    let bytes = |field| match record.get(&field) {
        Some((text, line)) => hex::decode(text.replace(' ', ""))
            .map_err(|_| VectorFileError::NotHexadecimal { line: *line }),
        None => Ok(Vec::new()),
    };
    let mut vector = KnownAnswer::default();
    vector.source = format!("{file}, line {first_line}");
    vector.key = bytes(Field::Key)?;
    vector.iv = bytes(Field::Iv)?;
    vector.extra = bytes(Field::Extra)?;
    vector.input = bytes(Field::Input)?;
    vector.output = bytes(Field::Output)?;
    vector.result = bytes(Field::Result)?;
    // NIST writes the empty message as one zero byte.
    if record.get(&Field::Bits).is_some_and(|&(bits, _)| bits == "0") {
        vector.input.clear();
    }
    if !record.contains_key(&Field::Input) && algorithm.kind == Kind::Stream {
        vector.input = vec![0; vector.output.len()];
    }
    if !record.contains_key(&Field::Result) && vector.output.len() > vector.input.len() {
        vector.result = vector.output.split_off(vector.input.len());
    }
    if algorithm.kind == Kind::Block && !vector.iv.is_empty() {
        vector.set.0.insert("mode".into(), Value::Word("cbc".into()));
    }

    let any_key = algorithm.options.get("key-bytes").map(|_| vector.key.len());
    let iv_bytes =
        if algorithm.kind == Kind::Block && vector.iv.is_empty() { 0 } else { algorithm.iv_bytes };
    let lengths = [
        ("key", vector.key.len(), any_key.unwrap_or(algorithm.key_bytes as usize)),
        ("nonce", vector.iv.len(), iv_bytes as usize),
        (
            "ciphertext",
            vector.output.len(),
            if algorithm.kind.is_cipher() { vector.input.len() } else { 0 },
        ),
        ("digest or tag", vector.result.len(), algorithm.result_bytes as usize),
    ];
    match lengths.into_iter().find(|(_, found, wanted)| found != wanted) {
        Some((field, found, wanted)) => {
            Err(VectorFileError::WrongLength { line: first_line, field, found, wanted })
        }
        None => Ok(vector),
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
        let vectors = parse(FILE, "kat", &aead()).unwrap();
        assert_eq!((&*vectors[0].output, &*vectors[0].result), (&[][..], &[0xC1, 0xC2][..]));
        assert_eq!((&*vectors[1].output, &*vectors[1].source), (&[0xFF][..], "kat, line 8"));
        let retyped = FILE.to_lowercase().replace('\n', " \r\n").replace(" = ", "=");
        assert_eq!(parse(&retyped, "kat", &aead()).unwrap(), vectors);
    }

    #[test]
    fn a_mistake_is_given_its_line() {
        for (from, to, words) in [
            ("AD = 02", "AF = 02", "line 12: 'AF'"),
            ("PT = 01", "PT = 1", "line 11 does not"),
            ("CT = FFC1C2", "CT = FFC1", "line 8 has a digest or tag of 1"),
            (FILE, "# nothing", "no known answer"),
        ] {
            let problem = parse(&FILE.replace(from, to), "kat", &aead()).unwrap_err().to_string();
            assert!(problem.contains(words), "{problem}");
        }
    }
}
