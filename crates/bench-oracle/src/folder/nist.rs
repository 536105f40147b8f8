//! The known answers of NIST's post-quantum process: `.rsp` files, and PQClean's hash of the first.

use std::collections::BTreeMap;

use bench_guest::catalogue::Interface;
use sha2::{Digest, Sha256};

use super::call::Caller;
use super::flaw::Flaw;
use super::round_trip::{Draw, Exchange, FIRST_MESSAGE_BYTES, draws};
use crate::check::{Part, compare};
use crate::error::VectorFileError;

/// The digests of each call that an answer confirms, and of its reply.
pub type Confirmed = Vec<(String, String)>;

/// Each field's text and line, by its name.
type Fields<'a> = BTreeMap<String, (&'a str, usize)>;

/// One answer of an `.rsp` file.
#[derive(Debug)]
pub struct Response {
    /// The file, and the line on which it starts.
    origin: String,
    draw: Draw,
    /// What is expected, by the fields' names.
    outputs: BTreeMap<&'static str, Vec<u8>>,
}

fn output_fields(interface: Interface) -> &'static [&'static str] {
    if interface == Interface::Kem { &["pk", "sk", "ct", "ss"] } else { &["pk", "sk", "sm"] }
}

fn outputs(interface: Interface, exchange: &Exchange) -> Vec<(&'static str, &[u8])> {
    let Exchange { public_key, secret_key, sent, received } = exchange;
    let values = [public_key, secret_key, sent, received].map(Vec::as_slice);
    output_fields(interface).iter().copied().zip(values).collect()
}

/// Reads the `text` of `file`.
pub fn parse(
    text: &str,
    file: &str,
    interface: Interface,
) -> Result<Vec<Response>, VectorFileError> {
    let mut records: Vec<(usize, Fields)> = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with(['#', '[']) {
            continue;
        }
        let (name, value) =
            line.split_once('=').ok_or(VectorFileError::NotAField { line: number })?;
        let (name, value) = (name.trim().to_lowercase(), (value.trim(), number));
        match records.last_mut().filter(|(_, fields)| !fields.contains_key(&name)) {
            Some((_, fields)) => drop(fields.insert(name, value)),
            None => records.push((number, [(name, value)].into())),
        }
    }
    if records.is_empty() {
        return Err(VectorFileError::Empty);
    }
    let response = |(line, fields): (usize, Fields)| {
        let bytes = |field: &'static str| {
            let found = fields.get(field).filter(|(digits, _)| !digits.is_empty());
            let &(digits, line) = found.ok_or(VectorFileError::MissingField { line, field })?;
            hex::decode(digits).map_err(|_| VectorFileError::NotHexadecimal { line })
        };
        let seed = bytes("seed")?.try_into().map_err(|_| VectorFileError::SeedLength { line })?;
        // NIST writes the empty message as one zero byte.
        let is_empty = fields.get("mlen").is_some_and(|&(length, _)| length == "0");
        let message =
            if interface == Interface::Kem || is_empty { Vec::new() } else { bytes("msg")? };
        let outputs = output_fields(interface).iter().map(|&field| Ok((field, bytes(field)?)));
        Ok(Response {
            origin: format!("{file}, line {line}"),
            draw: Draw { seed, message },
            outputs: outputs.collect::<Result<_, _>>()?,
        })
    };
    records.into_iter().map(response).collect()
}

impl<E: From<Flaw>> Caller<'_, E> {
    pub fn check_response(&mut self, response: &Response) -> Result<Confirmed, E> {
        let (exchange, confirmed) = self.transcribe(&response.draw)?;
        for (field, found) in outputs(self.folder.interface, &exchange) {
            compare(Part::Output, found, &response.outputs[field]).map_err(|mismatch| {
                Flaw::KnownAnswer { origin: response.origin.clone(), field, mismatch }
            })?;
        }
        Ok(confirmed)
    }

    /// `expected` is the SHA-256 of the text of NIST's first answer.
    pub fn check_nistkat(&mut self, expected: &str) -> Result<Confirmed, E> {
        let mut all = draws(self.folder.drbg, 1, FIRST_MESSAGE_BYTES);
        let draw = all.next().expect("the draws never end");
        let (exchange, confirmed) = self.transcribe(&draw)?;
        let line = |name, bytes: &[u8]| format!("{name} = {}\n", hex::encode_upper(bytes));
        let mut text = String::from("count = 0\n") + &line("seed", &draw.seed);
        if self.folder.interface == Interface::Sign {
            text += &format!("mlen = {FIRST_MESSAGE_BYTES}\n{}", line("msg", &draw.message));
        }
        for (field, bytes) in outputs(self.folder.interface, &exchange) {
            if field == "sm" {
                text += &format!("smlen = {}\n", bytes.len());
            }
            text += &line(field, bytes);
        }
        let found = hex::encode(Sha256::digest(text));
        if !found.eq_ignore_ascii_case(expected) {
            let expected = expected.to_owned();
            return Err(Flaw::Checksum { name: "nistkat-sha256", found, expected }.into());
        }
        Ok(confirmed)
    }

    fn transcribe(&mut self, draw: &Draw) -> Result<(Exchange, Confirmed), E> {
        self.reseed(&draw.seed);
        self.transcript = Some(Vec::new());
        let exchange = self.exchange(&draw.message);
        let confirmed = self.transcript.take().unwrap_or_default();
        Ok((exchange?, confirmed))
    }
}
