//! What `exec` shows.

use bench_io::text::number::{duration, grouped};
use bench_measure::results::{Execution, device_label};
use bench_report::columns;

use crate::rows::{breakdown_rows, estimates_note, row, speed_up_row};

pub fn text(it: &Execution) -> String {
    let mut rows = vec![
        row("cycles", grouped(it.cycles), ""),
        row("time", duration(it.seconds), ""),
        row("instructions", grouped(it.instructions), ""),
        row("D0", format!("0x{:08X}", it.d0), &it.d0.to_string()),
        row("stack", grouped(it.stack_bytes), "bytes"),
        row("heap", grouped(it.heap_bytes), "bytes"),
    ];
    rows.extend(it.what_if.map(speed_up_row));
    rows.push(Default::default());
    rows.extend(breakdown_rows(&it.breakdown));

    let heading = format!(
        "{} on {} at {} Hz\n",
        it.program,
        device_label(&it.device, it.what_if),
        grouped(it.clock_hz)
    );
    let output = (!it.output.is_empty()).then(|| format!("{}\n", it.output.trim_end_matches('\n')));
    let note = estimates_note(&it.estimated_costs).map(|note| note + "\n");
    let parts = [output, Some(heading), Some(columns("lrl", rows)), note];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
