//! The board model against the 96 cells that Wong, Ho Fuentes and Chan timed with libraries that
//! survive. With `--nocapture` it prints the tables of `docs/validation.md`.

use std::path::Path;

use serde_json::Value;

use crate::period::with_binaries;
use crate::support::{Ran, number};

const COSTS: &str = include_str!("../crates/palmos-hle/data/trap-costs.csv");
const LCD_LINE_CLOCKS: f64 = 900.0;
/// Palm OS notices at its next battery check that the auto-off time has passed.
const SECONDS_TO_NOTICE: f64 = 5.0;
const TRAINING_TABLE: &str = "5";

/// A published figure, and the emulated run that stands for it.
struct Cell {
    table: String,
    is_palm_v: bool,
    size: &'static str,
    published: f64,
    error: f64,
    /// For one call: the clocks without wait states, and the bus cycles.
    clocks: f64,
    bus_cycles: f64,
    bytes: f64,
    refresh_share: f64,
}

/// What the emulator would give with other parameters, worked out from its counts.
#[derive(Clone, Copy, Debug)]
struct Model {
    /// The RAM wait states of the Palm V and the IIIc.
    waits: [f64; 2],
    /// What one line of the display takes from the Palm V's CPU.
    lcd_clocks: f64,
    /// At 2 KB.
    calls: f64,
    auto_off_seconds: f64,
}

const SHIPPED: Model =
    Model { waits: [3.0, 2.0], lcd_clocks: 15.0, calls: 180.0, auto_off_seconds: 120.0 };

impl Cell {
    fn new(cell: &Value) -> Self {
        let command = cell["commands"][0].as_str().unwrap();
        let sizes = [("2KB", 2 << 10), ("50KB", 50 << 10), ("4MB", 4 << 20)];
        let (size, bytes) = sizes.into_iter().find(|(size, _)| command.contains(size)).unwrap();
        let is_palm_v = command.contains("palm-v");
        let part = |name| number(&cell["breakdown"][name]) as f64;
        let calls = number(&cell["calls"]) as f64;
        Self {
            table: cell["table"].as_str().unwrap().to_owned(),
            is_palm_v,
            size,
            published: cell["published"].as_f64().unwrap(),
            error: cell["error"].as_f64().unwrap(),
            clocks: (part("execution") + part("os_calls")) / calls,
            bus_cycles: part("wait_states") / SHIPPED.waits[usize::from(!is_palm_v)] / calls,
            bytes: bytes.into(),
            refresh_share: part("refresh") / number(&cell["cycles"]) as f64,
        }
    }
}

fn interrupt_clocks(term: &str, ram_waits: f64) -> f64 {
    let prefix = format!("(interrupt),{term},");
    let row = COSTS.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap();
    let weighted = row.split(',').zip([1.0, 1.0, ram_waits]);
    weighted.map(|(count, weight)| count.parse::<f64>().unwrap() * weight).sum()
}

impl Model {
    fn error(&self, cell: &Cell) -> f64 {
        let (hertz, waits, lcd_share) = match cell.is_palm_v {
            true => (16_580_608.0, self.waits[0], self.lcd_clocks / LCD_LINE_CLOCKS),
            false => (20_250_624.0, self.waits[1], 0.0),
        };
        let (calls, since_input) = match cell.size {
            "2KB" => (self.calls, 0.0),
            "50KB" => (30.0, 0.0),
            _ => (1.0, 125.0),
        };
        let load = |term, a_second| a_second * interrupt_clocks(term, waits);
        let background = load("tick", 100.0) + load("+ battery check", 0.2) + load("second", 1.0);
        let early_rate = hertz * (1.0 - cell.refresh_share - lcd_share) - background;
        let late_rate = early_rate - load("+ auto-off", 100.0);

        let work = calls * (cell.clocks + waits * cell.bus_cycles);
        let early =
            (self.auto_off_seconds + SECONDS_TO_NOTICE - since_input).min(work / early_rate);
        let seconds = early + (work - early * early_rate) / late_rate;
        calls * cell.bytes / seconds / cell.published - 1.0
    }

    fn median_error(&self, cells: &[&Cell]) -> f64 {
        median(cells.iter().map(|cell| self.error(cell).abs()))
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

/// The model with the least median error on `cells`, of all with these choices.
fn fit(cells: &[&Cell], palm_v_waits: f64, lcd_clocks: &[u32]) -> Model {
    let models = (30..=512).step_by(2).flat_map(|calls| {
        lcd_clocks.iter().map(move |&clocks| Model {
            waits: [palm_v_waits, 2.0],
            lcd_clocks: clocks.into(),
            calls: calls.into(),
            ..SHIPPED
        })
    });
    let scored = models.map(|model| (model.median_error(cells), model));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

fn print_study(cells: &[Cell]) {
    let all: Vec<_> = cells.iter().collect();
    let (training, others): (Vec<_>, Vec<_>) =
        cells.iter().partition(|it| it.table == TRAINING_TABLE);
    let any_lcd: Vec<u32> = (0..=200).collect();
    for (name, model) in [
        ("no wait states", Model { waits: [0.0; 2], ..SHIPPED }),
        ("one wait state", Model { waits: [1.0; 2], ..SHIPPED }),
        ("no auto-off", Model { auto_off_seconds: f64::INFINITY, ..SHIPPED }),
        ("512 calls", Model { calls: 512.0, ..SHIPPED }),
        ("shipped", SHIPPED),
        ("calls fitted", fit(&training, 3.0, &[15])),
        ("calls and LCD fitted", fit(&training, 3.0, &any_lcd)),
        ("the same, two waits", fit(&training, 2.0, &any_lcd)),
    ] {
        let [on_training, on_others, on_all] =
            [&training, &others, &all].map(|cells| 100.0 * model.median_error(cells));
        let close = cells.iter().filter(|cell| model.error(cell).abs() <= 0.04).count();
        println!("{name}: {on_training:.2}% {on_others:.2}% {on_all:.2}% {close} {model:?}");
        for is_palm_v in [true, false] {
            let biases = ["2KB", "50KB", "4MB"].map(|size| {
                let group = cells.iter().filter(|it| (it.is_palm_v, it.size) == (is_palm_v, size));
                format!("{size} {:+.2}%", 100.0 * median(group.map(|cell| model.error(cell))))
            });
            println!("    {} {}", if is_palm_v { "V   " } else { "IIIc" }, biases.join(", "));
        }
    }
}

#[test]
#[ignore = "needs PALM_BINARIES, and emulates two days"]
fn the_model_meets_the_real_devices() {
    let scratch = with_binaries(&["ARC4Lib.prc", "DESLib.prc"]);
    let mut replay = scratch.command();
    replay.args("replay wong --table 2,5,6,7 --originals . --format json --cache".split(' '));
    let document =
        Ran::of(replay.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("runs"))).exits(0).json();
    let cells = document["cells"].as_array().unwrap();
    assert_eq!(cells.iter().filter(|cell| cell["code"] == "original").count(), 96);
    assert_eq!(cells.iter().filter(|cell| cell["verified"] == true).count(), 96 - 18);

    let cells: Vec<_> = cells.iter().map(Cell::new).collect();
    print_study(&cells);
    let furthest =
        cells.iter().map(|cell| (SHIPPED.error(cell) - cell.error).abs()).fold(0.0, f64::max);
    let median_error = median(cells.iter().map(|cell| cell.error.abs()));
    let close = cells.iter().filter(|cell| cell.error.abs() <= 0.04).count();
    println!(
        "emulated: {:.2}% {close}; worked out to within {:.3}%",
        100.0 * median_error,
        100.0 * furthest
    );
    assert!(furthest < 0.001);
    assert!(median_error <= 0.015 && 10 * close >= 9 * cells.len());
}
