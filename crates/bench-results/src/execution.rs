//! What `exec` shows.

use bench_io::text::number::{duration, grouped};
use bench_measure::results::{Execution, device_label};
use bench_report::columns;

use crate::rows::{breakdown_rows, estimates_note, misfit_note, row, speed_up_row};

/// The result for a terminal.
pub fn text(execution: &Execution) -> String {
    let mut rows = vec![
        row("cycles", grouped(execution.cycles), ""),
        row("time", duration(execution.seconds), ""),
        row("instructions", grouped(execution.instructions), ""),
        row("D0", format!("0x{:08X}", execution.d0), &execution.d0.to_string()),
        row("stack", grouped(execution.stack_bytes), "bytes"),
        row("heap", grouped(execution.heap_bytes), "bytes"),
    ];
    rows.extend(execution.what_if.map(speed_up_row));
    rows.push(Default::default());
    rows.extend(breakdown_rows(&execution.breakdown));

    let heading = format!(
        "{} on {} at {} Hz\n",
        execution.program,
        device_label(&execution.device, execution.what_if),
        grouped(execution.clock_hz)
    );
    let output = (!execution.output.is_empty())
        .then(|| format!("{}\n", execution.output.trim_end_matches('\n')));
    let note = estimates_note(&execution.estimated_costs).map(|note| note + "\n");
    let misfit = misfit_note(execution.fits_palm_reason.as_deref()).map(|note| note + "\n");
    let parts = [output, Some(heading), Some(columns("lrl", rows)), misfit, note];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
