//! The board model against times that were measured on real devices. With `--nocapture` these
//! tests print the tables of `docs/validation.md`.

use std::path::Path;

use serde_json::Value;

use crate::period::with_binaries;
use crate::support::{Ran, Scratch, list, number};

const COSTS: [&str; 2] = [
    include_str!("../crates/palmos-hle/data/trap-costs.csv"),
    include_str!("../crates/palmos-hle/data/trap-costs-iiic.csv"),
];
const DEVICES: [(&str, f64); 2] = [("palm-v", 16_580_608.0), ("palm-iiic", 20_250_624.0)];
const SIZES: [&str; 3] = ["2KB", "50KB", "4MB"];
const RAM_WAITS: f64 = 2.0;
/// Palm OS notices at its next battery check that the 120 s of auto-off have passed.
const SECONDS_BEFORE_RETRIES: f64 = 125.0;
const FITTED_TABLE: &str = "5";

/// The two numbers that are fitted.
#[derive(Clone, Copy, Debug)]
struct Fit {
    burst_clocks: f64,
    calls_at_2kb: f64,
}

const SHIPPED: Fit = Fit { burst_clocks: 10.2, calls_at_2kb: 256.0 };

/// One of Wong's published figures, and the emulated run that stands for it.
struct Cell<'a> {
    json: &'a Value,
    /// An index into `DEVICES`.
    device: usize,
    size: &'static str,
    error: f64,
}

impl<'a> Cell<'a> {
    fn new(json: &'a Value) -> Self {
        let command = json["commands"][0].as_str().unwrap();
        Self {
            json,
            device: DEVICES.iter().position(|(name, _)| command.contains(name)).unwrap(),
            size: SIZES.into_iter().find(|size| command.contains(size)).unwrap(),
            error: json["error"].as_f64().unwrap(),
        }
    }

    fn handler_clocks(&self, term: &str) -> f64 {
        let prefix = format!("(interrupt),{term},");
        let row = COSTS[self.device].lines().find_map(|line| line.strip_prefix(&prefix)).unwrap();
        let weighted = row.split(',').zip([1.0, 1.0, RAM_WAITS]);
        weighted.map(|(count, weight)| count.parse::<f64>().unwrap() * weight).sum()
    }

    /// Worked out from the run's breakdown, with the display's share in proportion to its bursts.
    fn seconds_a_call(&self, fit: Fit) -> f64 {
        let part = |name| number(&self.json["breakdown"][name]) as f64;
        let (cycles, calls_run) = (number(&self.json["cycles"]), number(&self.json["calls"]));
        let lcd_dma = part("lcd_dma") * fit.burst_clocks / SHIPPED.burst_clocks;
        let cpu_hertz =
            DEVICES[self.device].1 * (1.0 - (part("refresh") + lcd_dma) / cycles as f64);
        let handlers = [("tick", 100.0), ("+ battery check", 0.2), ("second", 1.0)]
            .map(|(term, a_second)| a_second * self.handler_clocks(term));
        let early_rate = cpu_hertz - handlers.iter().sum::<f64>();
        let late_rate = early_rate - 100.0 * self.handler_clocks("+ auto-off");

        let calls = if self.size == "2KB" { fit.calls_at_2kb } else { calls_run as f64 };
        let own_clocks = part("execution") + part("wait_states") + part("os_calls");
        let work = calls * own_clocks / calls_run as f64;
        let grace = if self.size == "4MB" { 0.0 } else { SECONDS_BEFORE_RETRIES };
        let early = grace.min(work / early_rate);
        (early + (work - early * early_rate) / late_rate) / calls
    }

    fn error_with(&self, fit: Fit) -> f64 {
        (1.0 + self.error) * self.seconds_a_call(SHIPPED) / self.seconds_a_call(fit) - 1.0
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

fn least_squares(cells: &[&Cell]) -> Fit {
    let fits = (80..=120).flat_map(|tenths| {
        let burst_clocks = f64::from(tenths) / 10.0;
        (8..=64).map(move |eights| Fit { burst_clocks, calls_at_2kb: f64::from(8 * eights) })
    });
    let squares = |fit| cells.iter().map(|cell| cell.error_with(fit).powi(2)).sum::<f64>();
    fits.map(|fit| (squares(fit), fit)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

fn replayed_cells(scratch: &Scratch, arguments: &str) -> Value {
    let mut replay = scratch.command();
    replay.args(format!("replay wong {arguments} --format json --cache").split(' '));
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("runs");
    Ran::of(replay.arg(cache)).exits(0).json()["cells"].take()
}

#[test]
#[ignore = "needs PALM_BINARIES, and emulates two days"]
fn wongs_libraries_take_their_published_times() {
    let scratch = with_binaries(&["ARC4Lib.prc", "DESLib.prc"]);
    let json = replayed_cells(&scratch, "--table 2,5,6,7 --originals .");
    assert_eq!(list(&json).iter().filter(|cell| cell["code"] == "original").count(), 96);
    assert_eq!(list(&json).iter().filter(|cell| cell["verified"] == true).count(), 96 - 18);
    let cells: Vec<_> = list(&json).iter().map(Cell::new).collect();

    let is_fitted = |cell: &&Cell| cell.json["table"] == FITTED_TABLE;
    for (device, (name, _)) in DEVICES.iter().enumerate() {
        let own = || cells.iter().filter(|cell| cell.device == device);
        let all = median(own().map(|cell| cell.error.abs()));
        let held_out = median(own().filter(|cell| !is_fitted(cell)).map(|cell| cell.error.abs()));
        println!("{name}: median {:.2}%, outside Table 5 {:.2}%", 100.0 * all, 100.0 * held_out);
        for size in SIZES {
            let bias = median(own().filter(|cell| cell.size == size).map(|cell| cell.error));
            println!("    bias at {size}: {:+.2}%", 100.0 * bias);
        }
        assert!(all <= 0.005 && held_out <= 0.005, "{name}");
    }
    for cell in cells.iter().filter(|cell| cell.error.abs() > 0.03) {
        let has_cause = !cell.json["erratum"].is_null() || !list(&cell.json["notes"]).is_empty();
        assert!(has_cause, "{}", cell.json);
    }

    let best = least_squares(&cells.iter().filter(is_fitted).collect::<Vec<_>>());
    println!("the best fit on Table 5: {best:?}");
    assert!((best.burst_clocks - SHIPPED.burst_clocks).abs() < 0.15);
    assert!((best.calls_at_2kb - SHIPPED.calls_at_2kb).abs() <= 8.0);
}

#[test]
#[ignore = "emulates three hours"]
fn the_hashes_gain_on_a_iiic_what_wong_measured() {
    let scratch = Scratch::new();
    let hashes =
        [("md2", 2463, 1739), ("md4", 62873, 45853), ("md5", 51492, 37608), ("sha1", 24118, 17664)];
    let squares = hashes.map(|(hash, on_iiic, on_v)| {
        let [v, iiic] = DEVICES.map(|(device, _)| {
            let flags = format!("--size 4MB --device {device} --auto-off 120 --since-input 125");
            scratch.result(&format!("run {hash} {flags}"))["bytes_per_second"].as_f64().unwrap()
        });
        let (ours, published) = (iiic / v, f64::from(on_iiic) / f64::from(on_v));
        let error = ours / published - 1.0;
        println!("{hash}: {ours:.3} against {published:.3}, {:+.2}%", 100.0 * error);
        error * error
    });
    let rms = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
    println!("rms {:.2}%", 100.0 * rms);
    assert!(rms <= 0.007);
}

/// The seconds are from Christen Fihl's `BenchWinikoff.doc`. The last two rows rest on guesses:
/// that an m100 is wired as a Palm V, and that the IIIx had its wait states switched off.
#[test]
#[ignore = "needs PALM_BINARIES"]
fn hsbenchmark_takes_its_published_times() {
    let scratch = with_binaries(&["HSBenchWinikoff.prc"]);
    for (device, published) in [
        ("palm-iiic", [6.96, 5.15]),
        ("palm-vx", [7.87, 5.82]),
        ("palm-v", [9.64, 7.13]),
        ("palm-iiix --ram-waits 0", [6.03, 4.49]),
    ] {
        let result = scratch.result(&format!("exec HSBenchWinikoff.prc --device {device}"));
        let lines = result["output"].as_str().unwrap().lines();
        let drawn: Vec<f64> =
            lines.filter_map(|line| line.split_once(" Secs")?.0.parse().ok()).collect();
        println!("{device}: {drawn:?} against {published:?}");
        assert_eq!(drawn.len(), published.len());
        for (ours, theirs) in drawn.into_iter().zip(published) {
            assert!((ours / theirs - 1.0).abs() <= 0.01, "{device}");
        }
    }
}
