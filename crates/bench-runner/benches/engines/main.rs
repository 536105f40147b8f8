//! The same kernels in two contests, each of which ends in a table of ratios. In `cores`, our two
//! engines meet two other 68000s in this process. In `processes`, the product meets QEMU and the host.
//!
//! Arguments choose contests and kernels by name: `cargo bench -p bench-runner -- processes aes`.

mod contenders;
mod kernel;
mod processes;

use std::time::{Duration, Instant};

use kernel::{CRYPTOGRAPHIC, Kernel};

/// A core's first turn pays for its compiling, and so is never its best.
const ROUNDS: usize = 7;
const TURN: Duration = Duration::from_millis(60);

/// The 68000's instructions per second, for each contender.
type Speeds = Vec<(&'static str, f64)>;

struct Contest {
    name: &'static str,
    /// The peer that the ratios are taken against.
    baseline: &'static str,
    speeds: fn(&Kernel) -> Speeds,
}

const CONTESTS: [Contest; 2] = [
    Contest { name: "processes", baseline: "QEMU", speeds: processes::speeds },
    Contest { name: "cores", baseline: "r68k", speeds: core_speeds },
];

/// The contenders take turns, and each one's best turn counts.
fn core_speeds(kernel: &Kernel) -> Speeds {
    let mut cores = contenders::contenders(kernel);
    let mut speeds: Speeds = cores.iter().map(|&(name, _)| (name, 0.0)).collect();
    for _ in 0..ROUNDS {
        for ((name, core), (_, best)) in cores.iter_mut().zip(&mut speeds) {
            let (start, mut instructions) = (Instant::now(), 0);
            while start.elapsed() < TURN {
                assert_eq!(core.call(), kernel.result, "{name} got {} wrong", kernel.name);
                instructions += kernel.instructions;
            }
            *best = best.max(instructions as f64 / start.elapsed().as_secs_f64());
        }
    }
    speeds
}

fn geometric_means(rows: &[Speeds]) -> Speeds {
    let columns = rows[0].iter().enumerate().map(|(column, &(name, _))| {
        let logs = rows.iter().map(|row| row[column].1.ln());
        (name, (logs.sum::<f64>() / rows.len() as f64).exp())
    });
    columns.collect()
}

impl Contest {
    fn print_row(&self, title: &str, speeds: &Speeds) {
        let baseline = speeds.iter().find(|own| own.0 == self.baseline).expect("it always runs").1;
        let cell =
            |(_, speed): &(_, f64)| format!(" {:.0} ({:.2}) |", speed / 1e6, speed / baseline);
        println!("| {title} |{}", speeds.iter().map(cell).collect::<String>());
    }

    fn hold(&self, kernels: &[Kernel]) {
        println!("\nMillions of instructions a second, and the ratio to {}\n", self.baseline);
        let mut has_header = false;
        for group in kernels.chunk_by(|a, b| group_of(a) == group_of(b)) {
            let mut rows = Vec::new();
            for kernel in group {
                let speeds = (self.speeds)(kernel);
                if !std::mem::replace(&mut has_header, true) {
                    let names = Vec::from_iter(speeds.iter().map(|&(name, _)| name));
                    println!(
                        "| Kernel | {} |\n|---|{}",
                        names.join(" | "),
                        "--:|".repeat(names.len())
                    );
                }
                self.print_row(&format!("`{}`", kernel.name), &speeds);
                rows.push(speeds);
            }
            if rows.len() > 1 {
                self.print_row("geometric mean", &geometric_means(&rows));
            }
        }
    }
}

/// Cryptographic kernels come first, then ordinary loops, and then the whole program.
fn group_of(kernel: &Kernel) -> (bool, bool) {
    (kernel.name == "mlkem", !CRYPTOGRAPHIC.contains(&kernel.name))
}

/// Those that the arguments name, or else all.
fn chosen<T>(all: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let is_named = |own: &T| std::env::args().any(|argument| argument == name(own));
    let (named, others): (Vec<_>, _) = all.into_iter().partition(is_named);
    if named.is_empty() { others } else { named }
}

fn main() {
    let mut kernels = chosen(Kernel::all(), |kernel| kernel.name);
    kernels.sort_by_key(group_of);
    chosen(CONTESTS, |contest| contest.name).iter().for_each(|contest| contest.hold(&kernels));
}
