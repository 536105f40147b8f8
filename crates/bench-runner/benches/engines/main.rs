//! The same kernels on our two engines and on two other 68000s, and then the whole product beside
//! its bare kernel. It ends in a table of ratios.

mod contenders;
mod kernel;

use std::time::{Duration, Instant};

use bench_runner::{Benchmark, Guest};
use contenders::contenders;
use criterion::{Criterion, SamplingMode, Throughput};
use kernel::Kernel;

/// The peer that the ratios are taken against.
const BASELINE: &str = "r68k";

/// Emulated cycles per host second for each contender, on one kernel.
struct Row {
    kernel: &'static str,
    speeds: Vec<(&'static str, f64)>,
}

/// Emulated cycles per second, by the median run; `None` if a filter left the benchmark out.
fn measure(
    criterion: &mut Criterion,
    (group, name): (&str, &str),
    cycles: u64,
    mut run: impl FnMut(),
) -> Option<f64> {
    let mut times = Vec::new();
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(cycles)).sampling_mode(SamplingMode::Flat);
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            let start = Instant::now();
            run();
            times.push(start.elapsed());
        });
    });
    group.finish();
    times.sort();
    times.get(times.len() / 2).map(|median| cycles as f64 / median.as_secs_f64())
}

fn measure_kernel(criterion: &mut Criterion, kernel: &Kernel) -> Option<Row> {
    let speeds = contenders(kernel).into_iter().map(|(name, mut cpu)| {
        let run = || assert_eq!(cpu.call(), kernel.result, "{name} got {} wrong", kernel.name);
        Some((name, measure(criterion, (kernel.name, name), kernel.cycles, run)?))
    });
    let speeds: Vec<_> = speeds.collect();
    Some(Row { kernel: kernel.name, speeds: speeds.into_iter().collect::<Option<_>>()? })
}

/// All of `run arc4 --size 4MB`: start-up, test vectors, compiling, the OS and checking the output.
fn measure_product(criterion: &mut Criterion) -> Option<f64> {
    let benchmark = Benchmark::new(Guest::built_in("arc4").expect("it is built in")).size(4 << 20);
    let run = || benchmark.run().expect("the guest is right").cycles;
    measure(criterion, ("arc4", "product"), run(), || _ = run())
}

fn geometric_means(rows: &[Row]) -> Option<Row> {
    let speeds = rows.first()?.speeds.iter().enumerate().map(|(column, &(name, _))| {
        let logs = rows.iter().map(|row| row.speeds[column].1.ln());
        (name, (logs.sum::<f64>() / rows.len() as f64).exp())
    });
    Some(Row { kernel: "geometric mean", speeds: speeds.collect() })
}

impl Row {
    fn speed(&self, contender: &str) -> Option<f64> {
        self.speeds.iter().find(|(name, _)| *name == contender).map(|&(_, speed)| speed)
    }

    fn print(&self) {
        let baseline = self.speed(BASELINE).expect("the baseline always runs");
        let cell =
            |(_, speed): &(_, f64)| format!(" {:.0} ({:.2}) |", speed / 1e6, speed / baseline);
        println!("| {} |{}", self.kernel, self.speeds.iter().map(cell).collect::<String>());
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_millis(1500))
        .configure_from_args();
    let rows: Vec<_> =
        Kernel::all().filter_map(|kernel| measure_kernel(&mut criterion, &kernel)).collect();
    let product = measure_product(&mut criterion);

    let Some(means) = geometric_means(&rows) else { return };
    let names: Vec<_> = means.speeds.iter().map(|&(name, _)| name).collect();
    println!("\nMillions of emulated cycles per host second, and the ratio to {BASELINE}\n");
    println!("| Kernel | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len()));
    rows.iter().chain([&means]).for_each(Row::print);
    let bare = rows.iter().find(|row| row.kernel == "arc4").and_then(|row| row.speed("translator"));
    if let Some((product, bare)) = product.zip(bare) {
        let share = 100.0 * product / bare;
        println!("\nrun arc4 --size 4MB: {:.0}, {share:.0}% of the bare kernel", product / 1e6);
    }
}
