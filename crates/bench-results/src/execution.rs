//! What `exec` shows.

use bench_io::text::number::{duration, grouped};
use bench_measure::results::{Execution, Span, device_label};
use bench_report::columns;

use crate::rows::{breakdown_rows, estimates_note, misfit_note, row, speed_up_row};

/// The result for a terminal.
pub fn text(execution: &Execution) -> String {
    let mut rows = vec![
        row("cycles", grouped(execution.cycles), ""),
        row("time", duration(execution.seconds), ""),
        row("instructions", grouped(execution.instructions), ""),
        match execution.still_running {
            true => row("D0", "none".into(), "the application is still running"),
            false => row("D0", format!("0x{:08X}", execution.d0), &execution.d0.to_string()),
        },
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
    let parts = [output, Some(heading), Some(columns("lrl", rows)), steps(execution), misfit, note];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// A row for each step. Its busy time is what it cost, whatever the wait that goes with it.
fn steps(execution: &Execution) -> Option<String> {
    let row = |name: &str, Span { cycles, breakdown: spent, .. }: Span| {
        let own = spent.execution + spent.wait_states;
        let figures = [cycles, cycles - spent.idle, own, spent.os_calls, spent.interrupts];
        [format!("{name:.40}")].into_iter().chain(figures.map(grouped)).collect::<Vec<_>>()
    };
    let header = ["step", "cycles", "busy", "application", "OS calls", "interrupts"];
    let rows = [header.map(String::from).into()]
        .into_iter()
        .chain(execution.start_up.map(|span| row("(start-up)", span)))
        .chain(execution.steps.iter().map(|taken| row(&taken.step, taken.span)));
    (execution.start_up.is_some() || !execution.steps.is_empty()).then(|| columns("lrrrrr", rows))
}
