//! The table of what was measured, and that of what was not.

use std::collections::BTreeSet;

use bench_io::text::number::{counted, grouped, significant};
use bench_report::document::{Entry, Table, Tone};

use crate::row::{Row, Status, Surveyed};

/// What it takes to tell the rows of one survey apart.
#[derive(Clone, Copy)]
pub(super) struct Labels {
    with_dir: bool,
    with_flags: bool,
}

impl Labels {
    pub(super) fn of(rows: &[Row]) -> Self {
        Self {
            with_dir: rows.iter().any(|row| row.dir != rows[0].dir),
            with_flags: rows.iter().any(|row| row.flags != rows[0].flags),
        }
    }

    pub(super) fn folder(self, row: &Row) -> String {
        match self.with_dir && row.name != row.dir {
            true => format!("{}/{}", row.dir.trim_end_matches('/'), row.name),
            false => row.name.clone(),
        }
    }

    /// The folder, with the flags if they vary.
    pub(super) fn build(self, row: &Row) -> String {
        match self.with_flags {
            true => format!("{} {}", self.folder(row), row.flags),
            false => self.folder(row),
        }
    }
}

/// A heading, and a row's entry. A column without any entry is left out.
type Column<'a> = (&'static str, &'a dyn Fn(&Row) -> Option<Entry>);

fn number(value: Option<impl Into<u64>>) -> Option<Entry> {
    value.map(|value| Entry::new(grouped(value)))
}

fn yes_or_no(is_so: bool, hint: &Option<String>) -> Option<Entry> {
    let (text, tone) = if is_so { ("yes", Tone::Good) } else { ("no", Tone::Bad) };
    Some(Entry { hint: hint.clone(), ..Entry::new(text).toned(tone) })
}

/// The columns of `words` stand to the left, after the folder and the flags.
fn table(rows: &[&Row], labels: Labels, words: &[Column], figures: &[Column]) -> Option<Table> {
    let names: [Column; 3] = [
        ("implementation", &|row| Some(Entry::new(labels.folder(row)))),
        ("flags", &|row| labels.with_flags.then(|| Entry::new(&row.flags))),
        ("operation", &|row| row.operation.as_ref().map(Entry::new)),
    ];
    let is_used = |(_, entry): &&Column| rows.iter().any(|row| entry(row).is_some());
    let label_columns = names.iter().chain(words).filter(is_used).count();
    let columns: Vec<_> = names.iter().chain(words).chain(figures).filter(is_used).collect();
    let line =
        |row: &&Row| columns.iter().map(|(_, entry)| entry(row).unwrap_or_default()).collect();
    let groups = rows.chunk_by(|a, b| (&a.dir, &a.name) == (&b.dir, &b.name));
    (!rows.is_empty()).then(|| Table {
        caption: String::new(),
        label_columns,
        header: columns.iter().map(|(heading, _)| Entry::new(*heading)).collect(),
        groups: groups.map(|group| group.iter().map(line).collect()).collect(),
        notes: Vec::new(),
    })
}

pub(super) fn measured(survey: &Surveyed, rows: &[&Row], labels: Labels) -> Option<Table> {
    let has_range = survey.samples > 1;
    let percent = |share: f64| Entry::new(format!("{:.1}%", 100.0 * share));
    let figures: [Column; 11] = [
        ("message", &|row| number(row.bytes)),
        ("cycles", &|row| number(row.cycles)),
        ("min", &|row| number(row.min_cycles.filter(|_| has_range))),
        ("max", &|row| number(row.max_cycles.filter(|_| has_range))),
        ("seconds", &|row| row.seconds.map(significant).map(Entry::new)),
        ("hashing", &|row| row.hashing_share.map(percent)),
        ("stack", &|row| number(row.stack_bytes)),
        ("heap", &|row| number(row.heap_bytes)),
        ("code", &|row| number(row.code_bytes)),
        ("fits", &|row| yes_or_no(row.fits_palm?, &row.fits_palm_reason)),
        ("verified", &|row| yes_or_no(row.verified, &row.verified_by)),
    ];
    let table = table(rows, labels, &[], &figures)?;
    let caption = format!("On {} at {} Hz", survey.device, grouped(survey.clock_hz));
    Some(Table { caption, notes: notes(survey, rows, labels).map(Entry::new).collect(), ..table })
}

fn notes(survey: &Surveyed, rows: &[&Row], labels: Labels) -> impl Iterator<Item = String> {
    let compilers: BTreeSet<_> = rows.iter().filter_map(|row| row.compiler.as_deref()).collect();
    let flags = if labels.with_flags { String::new() } else { format!(" with {}", rows[0].flags) };
    let method = format!(
        "{} of each operation, from seed {}. Sizes are in bytes. Built by {}{flags}; bench-runner {}.",
        counted(survey.samples, "sample"),
        survey.seed,
        Vec::from_iter(compilers).join(" and "),
        survey.version
    );
    let remarks = [
        (
            rows.iter().any(|row| row.hashing_share.is_some()),
            "Hashing is the exact share of the cycles inside SHA-2, SHA-3, AES and the like.",
        ),
        (
            rows.iter().any(|row| row.fits_palm == Some(false)),
            "What does not fit the real device's memory was measured with more, at the same timing.",
        ),
        (
            rows.iter().any(|row| !row.verified),
            "A folder that is not verified brings no known answers for that operation.",
        ),
    ];
    let remarks = remarks.into_iter().filter(|(applies, _)| *applies);
    [method].into_iter().chain(remarks.map(|(_, remark)| remark.to_owned()))
}

pub(super) fn failed(rows: &[&Row], labels: Labels) -> Option<Table> {
    let tone = |row: &Row| if row.status == Status::Skipped { Tone::Quiet } else { Tone::Bad };
    let words: [Column; 2] = [
        ("status", &|row| Some(Entry::new(row.status.to_string()).toned(tone(row)))),
        ("cause", &|row| row.cause.as_ref().map(Entry::new)),
    ];
    Some(Table { caption: "Not measured".into(), ..table(rows, labels, &words, &[])? })
}
