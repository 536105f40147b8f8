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

/// What a file holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct VectorFile {
    /// Each one's source is the file's name and the line on which it starts.
    pub vectors: Vec<KnownAnswer>,
    /// How many others were left out, because their messages end in a partial byte.
    pub skipped: usize,
}

/// Reads the `text` of `file`.
pub fn parse(text: &str, file: &str, algorithm: &Algorithm) -> Result<VectorFile, VectorFileError> {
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
    let total = records.len();
    let whole = of_whole_bytes(records)?;
    if whole.is_empty() {
        return Err(VectorFileError::OnlyPartialBytes);
    }
    let vectors = whole.iter().map(|record| vector(record, file, algorithm));
    Ok(VectorFile { vectors: vectors.collect::<Result<_, _>>()?, skipped: total - whole.len() })
}

/// A record's `Len`, and the bytes of its message.
struct Length {
    stated: usize,
    bytes: usize,
    line: usize,
}

impl Length {
    fn of(record: &Record) -> Result<Option<Self>, VectorFileError> {
        let Some(&(text, line)) = record.get(&Field::Bits) else { return Ok(None) };
        let stated = text.parse().map_err(|_| VectorFileError::NotALength { line })?;
        let message = record.get(&Field::Input).or(record.get(&Field::Output));
        let bytes = message.map_or(0, |(digits, _)| digits.replace(' ', "").len().div_ceil(2));
        Ok(Some(Self { stated, bytes, line }))
    }

    /// Whether it is right if it counts this many for each byte.
    fn fits(&self, units: usize) -> bool {
        self.stated.div_ceil(units) == self.bytes || (self.stated, self.bytes) == (0, 1)
    }
}

/// NIST's `Len` counts bits, and a guest takes whole bytes. Some other files count bytes.
fn of_whole_bytes(records: Vec<Record>) -> Result<Vec<Record>, VectorFileError> {
    let lengths = records.iter().map(Length::of).collect::<Result<Vec<_>, _>>()?;
    let misfit = |units| lengths.iter().flatten().find(|length| !length.fits(units));
    match misfit(8) {
        None => {}
        Some(_) if misfit(1).is_none() => return Ok(records),
        Some(&Length { stated, bytes, line }) => {
            return Err(VectorFileError::MisstatedLength { line, bits: stated, bytes });
        }
    }
    let is_whole = |length: &Option<Length>| length.as_ref().is_none_or(|it| it.stated % 8 == 0);
    let whole = records.into_iter().zip(&lengths).filter(|(_, length)| is_whole(length));
    Ok(whole.map(|(record, _)| record).collect())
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
    if record.get(&Field::Bits).is_some_and(|&(bits, _)| bits.parse() == Ok(0)) {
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
    // A folder's CRYPTO_ABYTES is only the most that it may add.
    let most = algorithm.result_bytes as usize;
    let may_be_short = algorithm.kind == Kind::Aead && algorithm.folder.is_some();
    let result_bytes = if may_be_short { most.min(vector.result.len()) } else { most };
    let lengths = [
        ("key", vector.key.len(), any_key.unwrap_or(algorithm.key_bytes as usize)),
        ("nonce", vector.iv.len(), iv_bytes as usize),
        (
            "ciphertext",
            vector.output.len(),
            if algorithm.kind.is_cipher() { vector.input.len() } else { 0 },
        ),
        ("digest or tag", vector.result.len(), result_bytes),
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
        let vectors = parse(FILE, "kat", &aead()).unwrap().vectors;
        assert_eq!((&*vectors[0].output, &*vectors[0].result), (&[][..], &[0xC1, 0xC2][..]));
        assert_eq!((&*vectors[1].output, &*vectors[1].source), (&[0xFF][..], "kat, line 8"));
        let retyped = FILE.to_lowercase().replace('\n', " \r\n").replace(" = ", "=");
        assert_eq!(parse(&retyped, "kat", &aead()).unwrap().vectors, vectors);
    }

    #[test]
    fn lengths_in_bits_are_taken_if_they_make_whole_bytes() {
        let computes = Computes::Other(Shape::new(Kind::Hash, 0, 0, 1));
        let hash = Description::new("", Default::default(), computes).algorithm().unwrap();
        let read = |answers: &[(&str, &str)]| {
            let text = answers.iter().map(|(n, m)| format!("Len = {n}\nMsg = {m}\nMD = 00\n"));
            let file = parse(&text.collect::<String>(), "kat", &hash).map_err(|e| e.to_string())?;
            let messages = file.vectors.iter().map(|vector| hex::encode(&vector.input));
            Ok::<_, String>((messages.collect::<Vec<_>>().join(","), file.skipped))
        };
        let nist = [("0", "00"), ("5", "48"), ("8", "cc"), ("9", "0080"), ("16", "41fb")];
        assert_eq!(read(&nist), Ok((",cc,41fb".into(), 2)));
        assert_eq!(read(&[("1", "61"), ("3", "616263")]), Ok(("61,616263".into(), 0)));
        for (answer, words) in [
            (("5", "48"), "partial byte"),
            (("24", "61"), "line 1 gives a length of 24 bits"),
            (("five", "48"), "line 1"),
        ] {
            assert!(read(&[answer]).unwrap_err().contains(words), "{answer:?}");
        }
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
