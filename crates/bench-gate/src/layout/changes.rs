//! What `check` and `compare` show: each benchmark that moved, and by how much.

use bench_io::text::number::{counted, grouped};
use bench_report::document::{Block, Document, Entry, Finding, Table, Tone};

use crate::compare::{Change, Comparison, Row, Status};
use crate::metrics::Metrics;

/// How to name the two sides, and whether to show what did not move.
#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    pub sides: [&'a str; 2],
    pub unchanged: bool,
}

impl Change {
    /// `+2`
    fn difference(&self) -> String {
        let sign = if self.after < self.before { '-' } else { '+' };
        format!("{sign}{}", grouped(self.after.abs_diff(self.before)))
    }

    /// `+0.2%`, with as many places as it takes to show a change. Nothing, from 0.
    fn share(&self) -> String {
        if self.before == 0 {
            return String::new();
        }
        let share = 100.0 * (self.after as f64 - self.before as f64) / self.before as f64;
        let places = if share == 0.0 { 1.0 } else { (-share.abs().log10()).ceil().clamp(1.0, 9.0) };
        format!("{share:+.*}%", places as usize)
    }

    /// `cycles 1,000 -> 1,002 (+2, +0.2%)`
    pub(super) fn sentence(&self) -> String {
        let amount = [self.difference(), self.share()].join(", ");
        let (before, after) = (grouped(self.before), grouped(self.after));
        format!("{} {before} -> {after} ({})", self.metric, amount.trim_end_matches(", "))
    }
}

fn tone(status: Status) -> Tone {
    match status {
        Status::Improved => Tone::Good,
        _ if status >= Status::Regressed => Tone::Bad,
        _ => Tone::Plain,
    }
}

/// A line for each metric that moved or, if none did, one for the cycles.
fn lines(row: &Row) -> Vec<Vec<Entry>> {
    let line = |metric: &str, figures: [String; 4], status: Status| {
        let labels = [
            Entry::new(&row.name),
            Entry::new(status.words()).toned(tone(status)),
            Entry::new(metric),
        ];
        labels.into_iter().chain(figures.map(Entry::new)).collect()
    };
    let moved = row.changes().map(|change| {
        let is_overruled = matches!(row.status, Status::Leaks | Status::OutputChanged);
        let status = if is_overruled { row.status } else { change.status };
        line(
            change.metric,
            [grouped(change.before), grouped(change.after), change.difference(), change.share()],
            status,
        )
    });
    let moved: Vec<_> = moved.collect();
    if !moved.is_empty() {
        return moved;
    }
    let cycles =
        |side: Option<Metrics>| side.map(|metrics| grouped(metrics.cycles)).unwrap_or_default();
    vec![line(
        "cycles",
        [cycles(row.before), cycles(row.after), String::new(), String::new()],
        row.status,
    )]
}

/// `3 benchmarks: 2 unchanged, 1 regressed`
fn summary(rows: &[Row]) -> String {
    let mut statuses: Vec<_> = rows.iter().map(|row| row.status).collect();
    statuses.sort();
    let counts =
        statuses.chunk_by(Status::eq).map(|same| format!("{} {}", same.len(), same[0].words()));
    format!(
        "{}: {}",
        counted(rows.len() as u64, "benchmark"),
        counts.collect::<Vec<_>>().join(", ")
    )
}

fn unchecked_outputs(rows: &[Row]) -> Option<String> {
    let mut unchecked = rows.iter().filter(|row| row.output_checked == Some(false));
    let first = &unchecked.next()?.name;
    let others = match unchecked.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(format!("The output of {first}{others} was not checked against a host implementation."))
}

fn profile_commands(rows: &[Row]) -> Vec<Block> {
    const SHOWN: usize = 10;
    let commands: Vec<_> = rows.iter().filter_map(|row| row.profile_command.clone()).collect();
    let heading = match commands.len() {
        0 => return Vec::new(),
        1..=SHOWN => "To see where the cycles go:".to_owned(),
        _ => format!("To see where the cycles go, for the first {SHOWN}:"),
    };
    vec![Block::Paragraph(heading), Block::Commands(commands.into_iter().take(SHOWN).collect())]
}

/// The comparison as a table, with its notes.
pub fn document(comparison: &Comparison, title: &str, layout: Layout) -> Document {
    let rows = &comparison.results;
    let shown = rows.iter().filter(|row| layout.unchanged || row.status != Status::Unchanged);
    let groups: Vec<_> = shown.flat_map(lines).collect();
    let header = ["benchmark", "status", "metric", layout.sides[0], layout.sides[1], "change", "%"];
    let overview = match groups.is_empty() {
        true => Block::Paragraph(summary(rows)),
        false => Block::Table(Table {
            caption: summary(rows),
            label_columns: 3,
            header: header.map(Entry::new).into(),
            groups: vec![groups],
            notes: Vec::new(),
        }),
    };

    // A note that many share, as after a change to the emulator, is given once.
    let mut notes: Vec<(&String, Vec<&str>)> = Vec::new();
    for (row, note) in rows.iter().flat_map(|row| row.notes.iter().map(move |note| (row, note))) {
        match notes.iter_mut().find(|(known, _)| *known == note) {
            Some((_, names)) => names.push(&row.name),
            None => notes.push((note, vec![&row.name])),
        }
    }
    let findings = notes.into_iter().map(|(note, names)| {
        let mut lines = note.lines().map(|line| line.trim().to_owned());
        let label = match names[..] {
            [only] => only.to_owned(),
            _ => format!("{} and {} more", names[0], names.len() - 1),
        };
        Finding {
            label,
            text: lines.next().unwrap_or_default(),
            details: lines.collect(),
            ..Finding::default()
        }
    });
    let findings =
        Some(findings.collect::<Vec<_>>()).filter(|all| !all.is_empty()).map(Block::Findings);
    // What bears on every row comes before the rows.
    let general = comparison.notes.iter().cloned().chain(unchecked_outputs(rows));
    let general = general.map(Block::Paragraph);
    Document {
        title: title.to_owned(),
        blocks: general.chain([overview]).chain(findings).chain(profile_commands(rows)).collect(),
    }
}
