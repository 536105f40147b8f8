//! What `list` shows.

use std::collections::BTreeMap;

use bench_guest::catalogue::{Algorithm, Catalogue, Family, Kind, OptionSpec, Variant};
use bench_measure::error::{Result, UnknownBenchmark};
use bench_measure::guest::find_algorithm;
use bench_measure::run::references;
use bench_oracle::Oracle;
use bench_report::columns;
use serde::Serialize;

/// The options that go with a kind, which the overview states once.
const COMMON_OPTIONS: [&str; 6] =
    ["link", "alignment", "direction", "mode", "feedback-bits", "associated-bytes"];

/// One built-in benchmark.
#[derive(Debug, Serialize)]
struct Entry<'a> {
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
    #[serde(skip)]
    tuned_is_constant_time: bool,
}

/// The result of `list`.
#[derive(Debug, Serialize)]
pub struct Listing {
    benchmarks: Vec<Entry<'static>>,
    #[serde(skip)]
    is_overview: bool,
}

impl Listing {
    /// These benchmarks in full or, without any names, an overview of all.
    pub fn of(names: &[String]) -> Result<Self, UnknownBenchmark> {
        let named = names.iter().map(|name| find_algorithm(name).map(|found| &*found.name));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        let entries = Catalogue::built_in().families().iter().flat_map(|family| {
            family.algorithms.iter().map(move |algorithm| Entry::new(family, algorithm))
        });
        let wanted = entries.filter(|entry| named.is_empty() || named.contains(&entry.name));
        Ok(Self { benchmarks: wanted.collect(), is_overview: named.is_empty() })
    }

    /// The listing for a terminal.
    pub fn text(&self) -> String {
        match self.is_overview {
            true => overview(&self.benchmarks),
            false => self.benchmarks.iter().map(in_full).collect::<Vec<_>>().join("\n"),
        }
    }
}

impl<'a> Entry<'a> {
    fn new(family: &'a Family, algorithm: &'a Algorithm) -> Self {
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
            tuned_is_constant_time: algorithm.variants() != algorithm.distinct_variants(),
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
fn overview(entries: &[Entry]) -> String {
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

fn in_full(entry: &Entry) -> String {
    let length = |bytes| if bytes > 0 { format!("{bytes} bytes") } else { String::new() };
    let alias = if entry.tuned_is_constant_time { " (the same code as tuned)" } else { "" };
    let facts = [
        ("aliases", entry.aliases.join(", ")),
        ("variants", entry.variant_names() + alias),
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
