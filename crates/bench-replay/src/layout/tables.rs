//! A paper's tables in their own shape, with our figures under the published ones.

use bench_io::text::number::{grouped, significant};
use bench_report::document::{Block, Entry, Table, Tone};

use crate::analysis::{Cell, Code, LARGE, Measured, Replay};
use crate::paper::{Line, Unit, Value};

/// `Table 5`, or `Table 'prose'` for one that the paper does not number.
pub(super) fn name(id: &str) -> String {
    if id.contains(char::is_lowercase) { format!("Table '{id}'") } else { format!("Table {id}") }
}

/// The assumptions that every cell of the paper shares, which are said once.
pub(super) fn paper_wide_notes(replay: &Replay) -> Vec<&'static str> {
    let is_shared = |note: &&str| replay.cells.iter().all(|cell| cell.assumptions.contains(note));
    replay
        .cells
        .iter()
        .take(1)
        .flat_map(|first| first.assumptions.clone())
        .filter(is_shared)
        .collect()
}

pub(super) fn blocks(replay: &Replay, said: &[&str]) -> Vec<Block> {
    let paper = replay.paper.paper();
    let tables = replay.cells.chunk_by(|a, b| a.table == b.table);
    let tables = tables.filter(|cells| cells.iter().any(Cell::is_measured)).map(|cells| {
        let source = paper.table(cells[0].table);
        Block::Table(Layout::new(source, paper.columns(&source.columns), cells, said).table())
    });
    tables.collect()
}

struct Layout<'a> {
    source: &'a crate::paper::Table,
    columns: &'a [Line],
    cells: &'a [Cell],
    notes: Vec<Note>,
}

struct Note {
    text: String,
    letter: Option<char>,
    places: Places,
}

/// Where a note's letter goes: as few places as will do.
#[derive(PartialEq, Eq)]
enum Places {
    Nowhere,
    Columns,
    Rows,
    Cells,
}

fn notes_of(cell: &Cell) -> Vec<String> {
    let with = |lead: &str, text: &str| format!("{lead}{text}");
    let flags = [
        (cell.code == Code::Quoted).then(|| "Quoted: nothing here measures it.".to_owned()),
        (cell.code == Code::Original).then(|| "The authors' own binary ran.".to_owned()),
        (cell.found.stable == Some(false)).then(|| "The choice changes with the seed.".to_owned()),
        (cell.found.decisive == Some(false))
            .then(|| "Another choice is within the uncertainty.".to_owned()),
        cell.erratum.map(|erratum| with("Erratum. ", erratum)),
        cell.found
            .defect
            .as_ref()
            .map(|defect| format!("Known defect, timed all the same: {defect}.")),
        cell.fitted.map(str::to_owned),
        cell.found.fewer_calls.clone(),
    ];
    let assumptions = cell.assumptions.iter().map(|assumption| with("Assumed: ", assumption));
    let others = assumptions.chain(cell.notes.iter().map(|note| (*note).to_owned()));
    flags.into_iter().flatten().chain(others).collect()
}

impl<'a> Layout<'a> {
    fn new(
        source: &'a crate::paper::Table,
        columns: &'a [Line],
        cells: &'a [Cell],
        said: &[&str],
    ) -> Self {
        let shown: Vec<_> =
            cells.iter().filter(|cell| cell.is_measured() || cell.code == Code::Quoted).collect();
        let (mut notes, mut letters) = (Vec::<Note>::new(), 'a'..='z');
        for text in shown.iter().flat_map(|cell| notes_of(cell)) {
            if notes.iter().any(|note| note.text == text)
                || said.iter().any(|shared| text.ends_with(shared))
            {
                continue;
            }
            let (with, without): (Vec<&Cell>, Vec<&Cell>) =
                shown.iter().partition(|cell| notes_of(cell).contains(&text));
            let is_split = |line: fn(&Cell) -> &str| {
                with.iter().any(|a| without.iter().any(|b| line(a) == line(b)))
            };
            let places = if without.is_empty() {
                Places::Nowhere
            } else if !is_split(|cell| cell.column) {
                Places::Columns
            } else if with.len() > 1 && !is_split(|cell| cell.row) {
                Places::Rows
            } else {
                Places::Cells
            };
            let letter = if places == Places::Nowhere { None } else { letters.next() };
            notes.push(Note { text, letter, places });
        }
        notes.sort_by_key(|note| note.letter);
        Self { source, columns, cells, notes }
    }

    fn marked(&self, entry: Entry, places: &Places, is_here: impl Fn(&Cell) -> bool) -> Entry {
        let texts: Vec<_> =
            self.cells.iter().filter(|cell| is_here(cell)).flat_map(notes_of).collect();
        let notes =
            self.notes.iter().filter(|note| note.places == *places && texts.contains(&note.text));
        Entry { marks: notes.filter_map(|note| note.letter).collect(), ..entry }
    }

    fn table(&self) -> Table {
        // Where no cell has a figure on both sides, a line for each row will do.
        let is_paired = self.columns.iter().all(|column| column.beside.is_none())
            && self.cells.iter().any(|cell| cell.code != Code::Quoted && cell.published.is_some());
        let label_columns = if is_paired { 2 } else { 1 };
        let labels = self.columns.iter().map(|column| {
            let unit = column.unit.map(|unit| format!(", {}", unit.name())).unwrap_or_default();
            let entry = Entry::new(format!("{}{unit}", column.label));
            self.marked(entry, &Places::Columns, |cell| cell.column == column.label)
        });
        let has = |code| self.cells.iter().any(|cell| cell.code == code);
        let code = match (has(Code::Original), has(Code::Reconstruction)) {
            (true, true) => "original and reconstructed code",
            (true, false) => "the authors' own code",
            (false, _) => "reconstructed code",
        };
        let notes = self.notes.iter().map(|note| Entry {
            marks: note.letter.into_iter().collect(),
            ..Entry::new(&*note.text)
        });
        let crate::paper::Table { id, title, unit, rows, .. } = self.source;
        Table {
            caption: format!("{}. {title} ({}; {code})", name(id), unit.name()),
            label_columns,
            header: vec![Entry::default(); label_columns].into_iter().chain(labels).collect(),
            groups: rows.iter().map(|row| self.group(row, is_paired)).collect(),
            notes: notes.collect(),
        }
    }

    fn group(&self, row: &Line, is_paired: bool) -> Vec<Vec<Entry>> {
        type Side<'f> = &'f dyn Fn(&Cell) -> Option<Entry>;
        let line = |side: Side, has_marks: bool| -> Option<Vec<Entry>> {
            let entries = self.columns.iter().map(|column| {
                let is_here = |cell: &Cell| cell.row == row.label && cell.column == column.label;
                let entry = side(self.cells.iter().find(|cell| is_here(cell))?)?;
                Some(self.marked(entry, &Places::Cells, |cell| has_marks && is_here(cell)))
            });
            let entries: Vec<_> = entries.collect();
            let is_blank = entries.iter().all(Option::is_none);
            (!is_blank).then(|| entries.into_iter().map(Option::unwrap_or_default).collect())
        };
        let unit = row.unit.map(|unit| format!(", {}", unit.name())).unwrap_or_default();
        let label = Entry::new(format!("{}{unit}", row.label));
        let mut label = self.marked(label, &Places::Rows, |cell| cell.row == row.label);
        let beside: [(&str, Side); 3] = [
            ("reconstruction", &|cell| figure(cell, cell.reconstruction.as_ref()?)),
            ("its uncertainty", &|cell| uncertainty(cell.reconstruction.as_ref()?)),
            ("its error", &|cell| error(cell.reconstruction.as_ref()?)),
        ];
        let own_uncertainty: (&str, Side) = ("uncertainty", &|cell| uncertainty(&cell.found));
        if !is_paired {
            let either = |cell: &Cell| ours_with_spread(cell).or_else(|| published(cell));
            let first = [vec![label], line(&either, true).unwrap_or_default()].concat();
            let others = [own_uncertainty].into_iter().chain(beside).filter_map(|(name, side)| {
                Some([vec![quiet(name.into())?], line(side, false)?].concat())
            });
            return [first].into_iter().chain(others).collect();
        }
        let has_ticks = self.source.stated.is_some_and(|stated| stated.calls.is_some());
        let sides: [(&str, Side); 7] = [
            ("paper", &|cell| published(cell).or(Some(Entry::new("-")))),
            ("ours", &ours),
            own_uncertainty,
            ("error", &|cell| error(&cell.found)),
            ("over the seeds", &spread),
            ("paper's ticks", &|cell| quiet(grouped(cell.published_ticks?))),
            ("our ticks", &|cell| self.ticks(cell).filter(|_| has_ticks)),
        ];
        let lines = sides.into_iter().chain(beside).filter_map(|(name, side)| {
            let entries = line(side, name == "paper")?;
            Some([vec![std::mem::take(&mut label), quiet(name.into())?], entries].concat())
        });
        lines.collect()
    }

    /// Beside a published count, a shorter sample is shown as a product.
    fn ticks(&self, cell: &Cell) -> Option<Entry> {
        let (ticks, calls) = (grouped(cell.found.counts.ticks?), cell.found.counts.calls?);
        match self.source.stated?.calls? / calls {
            times @ 2.. if cell.published_ticks.is_some() => quiet(format!("{times} × {ticks}")),
            _ => quiet(ticks),
        }
    }
}

fn quiet(text: String) -> Option<Entry> {
    Some(Entry::new(text).toned(Tone::Quiet))
}

/// With all the digits that the paper prints.
fn published(cell: &Cell) -> Option<Entry> {
    Some(Entry::new(match cell.published.as_ref()? {
        Value::Word(word) => word.clone(),
        Value::Number(number) => {
            let digits = number.to_string();
            grouped(*number as u64) + digits.trim_start_matches(|c: char| c.is_ascii_digit())
        }
    }))
}

fn ours(cell: &Cell) -> Option<Entry> {
    figure(cell, &cell.found)
}

fn figure(cell: &Cell, found: &Measured) -> Option<Entry> {
    let text = match &found.measured {
        _ if cell.code == Code::Quoted => return None,
        None => return quiet("left out".into()),
        Some(Value::Word(word)) => word.clone(),
        // Fine enough for shares and gains, where three digits of a speck would be noise.
        Some(Value::Number(number)) if cell.unit.name().starts_with('%') => {
            format!("{number:.2}")
        }
        Some(Value::Number(number)) if matches!(cell.unit, Unit::Rows | Unit::HeapBytes) => {
            grouped(*number as u64)
        }
        Some(Value::Number(number)) => significant(*number),
    };
    let hint = Some(found.commands.iter().take(3).cloned().collect::<Vec<_>>().join("\n"));
    Some(Entry { hint: hint.filter(|hint| !hint.is_empty()), ..Entry::new(text) })
}

fn ours_with_spread(cell: &Cell) -> Option<Entry> {
    let mut entry = ours(cell)?;
    if let Some((spread, mean)) = cell.found.spread.zip(cell.measured_number()) {
        entry.text +=
            &format!(" ±{:.1}%", 100.0 * (spread.most - mean).max(mean - spread.least) / mean);
    }
    Some(entry)
}

/// Nothing, for an exact figure.
fn uncertainty(found: &Measured) -> Option<Entry> {
    let range = found.uncertainty.filter(|range| range.least < range.most)?;
    // A dash keeps wide tables narrow, but beside a minus sign it would mislead.
    let between = if range.least < 0.0 { " to " } else { "–" };
    quiet([range.least, range.most].map(significant).join(between))
}

fn error(found: &Measured) -> Option<Entry> {
    let error = found.error?;
    let tone = if error.abs() > LARGE { Tone::Bad } else { Tone::Good };
    Some(Entry::new(format!("{:+.1}%", 100.0 * error)).toned(tone))
}

fn spread(cell: &Cell) -> Option<Entry> {
    let spread = cell.found.spread?;
    quiet(format!("{} to {}", significant(spread.least), significant(spread.most)))
}
