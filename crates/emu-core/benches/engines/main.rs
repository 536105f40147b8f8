//! The same kernels on our two engines and on two other 68000s, ending in a table of ratios.

mod contenders;
mod kernel;

use std::time::{Duration, Instant};

use contenders::{Contender, contenders};
use criterion::{Criterion, SamplingMode, Throughput};
use kernel::Kernel;

/// The peer that the ratios are taken against.
const BASELINE: &str = "r68k";

/// Emulated cycles per second, by the median run; `None` if a filter left the benchmark out.
fn measure(
    criterion: &mut Criterion,
    kernel: &Kernel,
    name: &str,
    cpu: &mut dyn Contender,
) -> Option<f64> {
    let mut times = Vec::new();
    let mut group = criterion.benchmark_group(kernel.name);
    group.throughput(Throughput::Elements(kernel.cycles)).sampling_mode(SamplingMode::Flat);
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            let start = Instant::now();
            assert_eq!(cpu.call(), kernel.result, "{name} got {} wrong", kernel.name);
            times.push(start.elapsed());
        });
    });
    group.finish();
    times.sort();
    times.get(times.len() / 2).map(|median| kernel.cycles as f64 / median.as_secs_f64())
}

fn print_table(names: &[&str], rows: &[(&str, Vec<f64>)]) {
    let baseline = names.iter().position(|&name| name == BASELINE).expect("the baseline runs");
    println!("\nMillions of emulated cycles per host second, and the ratio to {BASELINE}\n");
    println!("| Kernel | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len()));
    for (kernel, speeds) in rows {
        let cells = speeds
            .iter()
            .map(|speed| format!("{:.0} ({:.2})", speed / 1e6, speed / speeds[baseline]));
        println!("| {kernel} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let (mut names, mut rows) = (Vec::new(), Vec::new());
    for kernel in Kernel::all() {
        let mut cpus = contenders(&kernel);
        names = cpus.iter().map(|&(name, _)| name).collect();
        let speeds: Vec<_> = cpus
            .iter_mut()
            .map(|(name, cpu)| measure(&mut criterion, &kernel, name, &mut **cpu))
            .collect();
        rows.extend(
            speeds.into_iter().collect::<Option<Vec<_>>>().map(|speeds| (kernel.name, speeds)),
        );
    }
    if !rows.is_empty() {
        let mean_log = |column: usize| {
            rows.iter().map(|(_, speeds)| speeds[column].ln()).sum::<f64>() / rows.len() as f64
        };
        let means = (0..names.len()).map(|column| mean_log(column).exp()).collect();
        rows.push(("geometric mean", means));
        print_table(&names, &rows);
    }
}
