//! What `run` shows: one result in full, or several side by side.

use bench_io::text::number::{change, counted, duration, figure, grouped, size};
use bench_measure::results::{Measurement, ResultName, cycles_per_call, device_label};
use bench_report::columns;
use bench_report::document::{Block, Document, Entry, Table};
use serde::Serialize;

use crate::rows::{
    breakdown_rows, estimates_note, misfit_note, row, share_rows, speed_up, speed_up_row,
};
use crate::sweep::{Crossing, Fit, Series, crossings, fits_text, series};

/// The result of `run`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Runs<'a> {
    /// In the order of the names, then of variants, devices, clocks and sizes.
    pub results: &'a [Measurement],
    /// One for each guest and device that ran at several sizes.
    pub(crate) fits: Vec<Fit>,
    /// Where two of those change places.
    pub(crate) crossings: Vec<Crossing>,
}

/// The results for a terminal.
pub fn text(results: &[Measurement]) -> String {
    match results {
        [] => String::new(),
        [only] => in_full(only),
        _ => side_by_side(results),
    }
}

impl<'a> Runs<'a> {
    /// The results, with what their sweeps show.
    pub fn new(results: &'a [Measurement]) -> Self {
        let series = series(results);
        Self {
            results,
            fits: series.iter().map(Series::fit).collect(),
            crossings: crossings(&series),
        }
    }

    /// All of it, for a terminal.
    pub fn text(&self) -> String {
        text(self.results) + &fits_text(&self.fits, &self.crossings)
    }
}

/// Every kind but an operation has a say in where its message lies.
fn has_message(run: &Measurement) -> bool {
    run.bytes > 0 || run.options.0.contains_key("alignment")
}

fn in_full(run: &Measurement) -> String {
    let caveat = run.caveat.as_ref().map(|caveat| format!(" ({caveat})")).unwrap_or_default();
    let work = if has_message(run) { counted(run.bytes, "byte") + ", " } else { String::new() };
    let mut heading = format!(
        "{}{caveat}, {} variant, on {} at {} Hz\n{work}{}",
        run.title,
        run.variant,
        device_label(&run.device, run.what_if),
        grouped(run.clock_hz),
        counted(run.calls, "call")
    );
    if run.samples.len() > 1 {
        let kept = run.samples.iter().filter(|sample| sample.kept).count();
        heading += &format!(", the mean of {kept} of {} samples", run.samples.len());
    }

    let driver = run.cycles.saturating_sub(run.setup_cycles + run.bulk_cycles);
    let phases = [("set-up", run.setup_cycles), ("bulk work", run.bulk_cycles), ("driver", driver)];
    let memory = [("stack", run.stack_bytes), ("heap", run.heap_bytes), ("code", run.code_bytes)];
    let memory = memory.map(|(name, bytes)| row(name, grouped(bytes), "bytes"));
    let figures = run.figures.iter().map(|(name, value)| row(name, grouped(*value), ""));
    let groups = [
        speed_rows(run),
        share_rows(phases, run.cycles),
        breakdown_rows(&run.breakdown),
        memory.into_iter().chain(figures).collect(),
    ];
    let table = columns("lrl", groups.join(&row("", String::new(), "")));
    format!("{heading}; {}\n\n{table}\n{}\n", run.options, notes(run).join("\n"))
}

fn speed_rows(run: &Measurement) -> Vec<[String; 3]> {
    let cycles = run.samples.iter().map(|sample| sample.cycles);
    let range = cycles.clone().min().zip(cycles.max()).filter(|(least, most)| least < most);
    let range = range.map(|(least, most)| format!("from {} to {}", grouped(least), grouped(most)));
    let mut rows = vec![
        row("cycles", grouped(run.cycles), &range.unwrap_or_default()),
        row("ticks", grouped(run.ticks), ""),
        row("time", duration(run.seconds), ""),
        row("instructions", grouped(run.instructions), ""),
    ];
    rows.extend(run.what_if.map(speed_up_row));
    if run.calls > 1 {
        rows.push(row("cycles a call", grouped(cycles_per_call(run).round() as u64), ""));
        rows.push(row("time a call", duration(run.seconds / f64::from(run.calls)), ""));
    }
    if let Some(cycles_per_byte) = run.cycles_per_byte {
        let bulk = figure(run.bulk_cycles as f64 / (run.bytes as f64 * f64::from(run.calls)));
        rows.push(row("cycles a byte", figure(cycles_per_byte), &format!("{bulk} in bulk work")));
        rows.push(row("bytes a second", figure(run.bytes_per_second), ""));
    }
    if let Some(published) = &run.published {
        let gap = change(published.bytes_per_second, run.bytes_per_second);
        let remark = format!("{}; ours is {gap}", published.source);
        rows.push(row("published", figure(published.bytes_per_second), &remark));
    }
    rows
}

/// What the output was checked against, or that it was not.
pub fn verdict(run: &Measurement) -> String {
    match (&run.defect, &run.verified_by) {
        (Some(defect), _) => format!("KNOWN DEFECT, the output is wrong: {defect}"),
        (None, Some(by)) if run.output_checked => {
            format!("Verified against {by}. This run's own output was checked.")
        }
        (None, Some(by)) => {
            format!("This run's output was not checked: the guest is verified only by {by}.")
        }
        (None, None) => {
            "UNVERIFIED: no host implementation or known answer covers this output.".into()
        }
    }
}

fn output_status(run: &Measurement) -> &'static str {
    match (run.output_checked, run.verified) {
        (true, _) => "checked",
        (false, true) => "not checked",
        (false, false) => "unverified",
    }
}

fn os_note(run: &Measurement) -> Option<String> {
    let rom = run.provenance.os_rom_sha256.as_ref();
    let real = rom.map(|hash| format!("Run under the real Palm OS, from ROM {hash:.12}."));
    real.or_else(|| estimates_note(&run.estimated_costs))
}

fn printed_note(printed: &str) -> Option<String> {
    const LINES: usize = 20;
    let lines = printed.lines().count();
    let shown: String = printed.lines().take(LINES).map(|line| format!("\n    {line}")).collect();
    let rest = (lines > LINES).then(|| format!("\n    ... `--format json` has all {lines} lines."));
    (lines > 0).then(|| format!("The guest printed:{shown}{}", rest.unwrap_or_default()))
}

fn notes(run: &Measurement) -> Vec<String> {
    let from = &run.provenance;
    let build = from.compiler.as_ref().map(|compiler| format!(" from {compiler}"));
    let runtime = from.runtime.as_ref().map(|runtime| format!(", runtime {runtime}"));
    let origin = format!(
        "bench-runner {}; image {:.12}{}{}; wait states {} in RAM, {} in ROM; seed {}.",
        from.version,
        from.image_sha256,
        build.unwrap_or_default(),
        runtime.unwrap_or_default(),
        from.ram_wait_states,
        from.rom_wait_states,
        from.seed
    );
    // A public-key result would fill the screen.
    let result =
        run.result.as_ref().filter(|hex| hex.len() <= 128).map(|hex| format!("Result: {hex}"));
    let notes = [
        printed_note(&run.printed),
        result,
        Some(verdict(run)),
        misfit_note(run.fits_palm_reason.as_deref()),
        os_note(run),
        Some(origin),
    ];
    notes.into_iter().flatten().collect()
}

/// The header and a row for each result, and which way each column is aligned.
fn grid(results: &[Measurement]) -> (Vec<Vec<String>>, String) {
    type Column = (&'static str, char, fn(&Measurement) -> Option<String>);
    let all: [Column; 15] = [
        ("benchmark", 'l', |run| Some(ResultName::of(run).label())),
        ("variant", 'l', |run| Some(run.variant.to_string())),
        ("device", 'l', |run| Some(run.device.clone())),
        ("clock, Hz", 'r', |run| Some(grouped(run.clock_hz))),
        ("size", 'r', |run| has_message(run).then(|| size(run.bytes))),
        ("cycles", 'r', |run| Some(grouped(run.cycles))),
        ("set-up", 'r', |run| Some(grouped(run.setup_cycles))),
        ("ticks", 'r', |run| Some(grouped(run.ticks))),
        ("time", 'r', |run| Some(duration(run.seconds))),
        ("cycles/B", 'r', |run| run.cycles_per_byte.map(figure)),
        ("B/s", 'r', |run| (run.bytes > 0).then(|| figure(run.bytes_per_second))),
        ("speed-up", 'r', |run| run.what_if.map(speed_up)),
        ("published", 'r', |run| {
            run.published.as_ref().map(|published| figure(published.bytes_per_second))
        }),
        ("real Palm", 'l', |run| (!run.fits_palm).then(|| "does not fit".into())),
        ("output", 'l', |run| Some(output_status(run).into())),
    ];
    let shown: Vec<_> =
        all.iter().filter(|(.., cell)| results.iter().any(|run| cell(run).is_some())).collect();
    let header: Vec<_> = shown.iter().map(|(name, ..)| name.to_string()).collect();
    let rows = results
        .iter()
        .map(|run| shown.iter().map(|(.., cell)| cell(run).unwrap_or_default()).collect());
    ([header].into_iter().chain(rows).collect(), shown.iter().map(|(_, side, _)| side).collect())
}

fn shared_notes(results: &[Measurement]) -> Vec<String> {
    let mut notes = Vec::new();
    for run in results {
        let remarks =
            [Some(verdict(run)), misfit_note(run.fits_palm_reason.as_deref()), os_note(run)];
        for note in remarks.into_iter().flatten().map(|note| format!("{}: {note}", run.benchmark)) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
    notes
        .extend(results[0].what_if.map(|what_if| format!("Each device has {}.", what_if.hardware)));
    notes
}

/// `1 sample of 1 call each; seed 1.`
fn method(first: &Measurement) -> String {
    let samples = counted(first.samples.len() as u64, "sample");
    format!("{samples} of {} each; seed {}.", counted(first.calls, "call"), first.provenance.seed)
}

fn side_by_side(results: &[Measurement]) -> String {
    let (rows, alignment) = grid(results);
    let notes = shared_notes(results).join("\n");
    format!("{}\n{}\n{notes}\n", columns(&alignment, rows), method(&results[0]))
}

/// The same table, for other formats than a terminal's. There must be a result.
pub fn document(results: &[Measurement]) -> Document {
    let (rows, alignment) = grid(results);
    let mut rows = rows.into_iter().map(|row| row.into_iter().map(Entry::new).collect());
    let table = Table {
        caption: method(&results[0]),
        label_columns: alignment.find('r').unwrap_or(0),
        header: rows.next().unwrap_or_default(),
        groups: vec![rows.collect()],
        notes: shared_notes(results).into_iter().map(Entry::new).collect(),
    };
    Document { title: "bench-runner".into(), blocks: vec![Block::Table(table)] }
}
