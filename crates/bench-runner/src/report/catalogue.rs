//! What `list` shows.

use std::collections::BTreeMap;

use bench_guest::catalogue::{Algorithm, Family, Kind, OptionSpec, Variant};
use serde::Serialize;

use super::columns;
use crate::measure::references;
use crate::oracle::Oracle;

/// The options that go with a kind, which the overview states once.
const COMMON_OPTIONS: [&str; 6] =
    ["link", "alignment", "direction", "mode", "feedback-bits", "associated-bytes"];

/// One built-in benchmark.
#[derive(Debug, Serialize)]
pub(crate) struct Entry<'a> {
    name: &'a str,
    title: &'a str,
    caveat: Option<&'a str>,
    aliases: &'a [String],
    family: &'a str,
    kind: Kind,
    variants: Vec<Variant>,
    papers: &'a [String],
    key_bytes: u32,
    iv_bytes: u32,
    options: BTreeMap<&'a str, OptionSpec>,
    verified_by: String,
    #[serde(skip)]
    oracle: Option<&'static str>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(family: &'a Family, algorithm: &'a Algorithm) -> Self {
        let oracle = Oracle::find(&algorithm.name).map(|oracle| oracle.by);
        let options = algorithm.options.iter().map(|(name, spec)| {
            let mut spec = spec.clone();
            spec.default = Some(spec.default_value());
            (name.as_str(), spec)
        });
        Self {
            name: &algorithm.name,
            title: &algorithm.title,
            caveat: algorithm.caveat.as_deref(),
            aliases: &algorithm.aliases,
            family: &family.title,
            kind: algorithm.kind,
            variants: algorithm.variants(),
            papers: &algorithm.papers,
            key_bytes: algorithm.key_length(&algorithm.default_options()),
            iv_bytes: algorithm.iv_bytes,
            options: options.collect(),
            verified_by: references(oracle, algorithm.answers.iter()),
            oracle,
        }
    }

    fn full_title(&self) -> String {
        self.caveat.map_or(self.title.to_owned(), |caveat| format!("{} ({caveat})", self.title))
    }

    fn variant_names(&self) -> String {
        self.variants.iter().map(Variant::to_string).collect::<Vec<_>>().join(", ")
    }
}

/// A line for each entry, by family.
pub(crate) fn overview(entries: &[Entry]) -> String {
    let mut text = String::new();
    for family in entries.chunk_by(|a, b| a.family == b.family) {
        let header = ["name", "algorithm", "variants", "papers", "verified against", "options"];
        let rows = family.iter().map(|entry| {
            let own = entry.options.keys().copied().filter(|name| !COMMON_OPTIONS.contains(name));
            [
                entry.name.to_owned(),
                entry.full_title(),
                entry.variant_names(),
                entry.papers.join(", "),
                entry.oracle.unwrap_or("known answers").to_owned(),
                own.collect::<Vec<_>>().join(", "),
            ]
        });
        let table = columns("llllll", [header.map(String::from)].into_iter().chain(rows));
        text += &format!("{}\n{table}\n", family[0].family);
    }
    text + "Ciphers also take direction, and block ciphers mode and feedback-bits.\n\
            `bench-runner list NAME` shows every option's values, and the known answers' sources.\n"
}

/// Breaks a list after its commas, so that a long one does not widen its table.
fn wrapped(list: &str) -> String {
    const WIDTH: usize = 40;
    let mut lines: Vec<String> = Vec::new();
    for item in list.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() <= WIDTH => line.push_str(item),
            _ => lines.push(item.to_owned()),
        }
    }
    lines.join("\n")
}

pub(crate) fn in_full(entry: &Entry) -> String {
    let length = |bytes| if bytes > 0 { format!("{bytes} bytes") } else { String::new() };
    let facts = [
        ("aliases", entry.aliases.join(", ")),
        ("variants", entry.variant_names()),
        ("papers", entry.papers.join(", ")),
        ("key", length(entry.key_bytes)),
        ("IV", length(entry.iv_bytes)),
        ("verified against", entry.verified_by.clone()),
    ];
    let facts = facts.into_iter().filter(|(_, fact)| !fact.is_empty());
    let options = entry.options.iter().map(|(name, spec)| {
        let choices = wrapped(&spec.choices());
        [name.to_string(), spec.default_value().to_string(), choices, spec.help.clone()]
    });
    let header = ["--set", "default", "values", "meaning"].map(String::from);
    format!(
        "{}: {}\n\n{}\n{}",
        entry.name,
        entry.full_title(),
        columns("ll", facts.map(|(name, fact)| [name.to_owned(), fact])),
        columns("llll", [header].into_iter().chain(options))
    )
}
