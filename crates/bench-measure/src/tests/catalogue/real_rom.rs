//! Holds the HLE to the real Palm OS: 3.3 from the file that `PALM_ROM` names, and the IIIc's 3.5
//! from `PALM_IIIC_ROM`. With `--nocapture`, each test prints its device's largest gaps.

use std::env;
use std::sync::Mutex;

use bench_guest::catalogue::Kind;
use emu_core::{Address, Backplane, Clocks, Registers};
use mc68ez328::Device;
use palmos_hle::{Event, Fault, Observer, System, Trap};

use super::images::for_every_image;
use crate::device::RomFile;
use crate::error::Result;
use crate::run::{Milestone, Monitor};

const TOLERANCE: f64 = 0.01;

/// What a call that allocates costs depends on the heap's history, which the HLE lacks.
#[derive(Default)]
struct AllocationWatch {
    timing: bool,
    allocated: bool,
}

impl emu_core::Observer for AllocationWatch {
    fn instruction(&mut self, _: Address, _: &Registers, _: &Backplane) {}
}

impl Observer for AllocationWatch {
    fn os_call(&mut self, _: Address, trap: Trap, _: Clocks) {
        const ALLOCATING: [u16; 5] = [0xA011, 0xA013, 0xA01C, 0xA01E, 0xA033];
        self.allocated |= self.timing && ALLOCATING.contains(&trap.0);
    }
}

impl Monitor for AllocationWatch {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        Some(system.run_observed(deadline, self))
    }

    fn mark(&mut self, mark: Milestone, _: &mut System) {
        match mark {
            Milestone::TimerStarted => self.timing = true,
            Milestone::TimerStopped => self.timing = false,
            _ => {}
        }
    }
}

/// One count, both ways.
#[derive(Debug)]
struct Row {
    /// The HLE's count over the ROM's, less one.
    gap: f64,
    allocates: bool,
    what: String,
}

#[test]
#[ignore = "needs PALM_ROM"]
fn a_palm_v_counts_within_one_percent_of_its_rom() {
    compare(Device::PalmV, "PALM_ROM");
}

#[test]
#[ignore = "needs PALM_ROM"]
fn a_palm_vx_counts_within_one_percent_of_its_rom() {
    compare(Device::PalmVx, "PALM_ROM");
}

#[test]
#[ignore = "needs PALM_ROM"]
fn a_palm_iiix_counts_within_one_percent_of_its_rom() {
    compare(Device::PalmIIIx, "PALM_ROM");
}

#[test]
#[ignore = "needs PALM_IIIC_ROM"]
fn a_palm_iiic_counts_within_one_percent_of_the_iiic_rom() {
    compare(Device::PalmIIIc, "PALM_IIIC_ROM");
}

fn compare(device: Device, variable: &str) {
    let mut rows = count_both_ways(device, variable);
    rows.sort_by(|a, b| b.gap.abs().total_cmp(&a.gap.abs()));
    print!("{}", summary(device, &rows));
    rows.retain(|row| !row.allocates && row.gap.abs() > TOLERANCE);
    assert!(rows.is_empty(), "{rows:#?}");
}

/// `rows` has the largest gap first.
fn summary(device: Device, rows: &[Row]) -> String {
    const SHOWN: usize = 5;
    let (count, median) = (rows.len(), 100.0 * rows[rows.len() / 2].gap.abs());
    let equal = rows.iter().filter(|row| row.gap == 0.0).count();
    let mut text = format!("\n{device}: {count} counts, {equal} equal, median gap {median:.4}%\n");
    for (allocates, heading) in [(false, "allocate nothing"), (true, "allocate")] {
        text += &format!("  The largest gaps of guests that {heading} while timed:\n");
        for row in rows.iter().filter(|row| row.allocates == allocates).take(SHOWN) {
            text += &format!("  {:+8.3}% {}\n", 100.0 * row.gap, row.what);
        }
    }
    text
}

fn count_both_ways(device: Device, variable: &str) -> Vec<Row> {
    let path = env::var_os(variable).unwrap_or_else(|| panic!("{variable} names no ROM"));
    let rom = RomFile::read(path.as_ref()).unwrap();
    let rows = Mutex::new(Vec::new());
    for_every_image(|image| {
        let mut watch = AllocationWatch::default();
        image.small().run_with(&mut watch, None)?;
        let is_operation = image.algorithm.kind == Kind::Operation;
        for &size in if is_operation { &[0_u64][..] } else { &[2 << 10, 50 << 10] } {
            let size = size.next_multiple_of(image.algorithm.block_bytes.max(1).into());
            let hle = image.benchmark(image.options()).device(device).size(size);
            let mut real = hle.clone();
            real.platform.rom = Some(rom.clone());
            let (hle, real) = (hle.run()?, real.run()?);
            if !real.verified || real.output_sha256 != hle.output_sha256 {
                return Err("the outputs differ".into());
            }
            let gap = hle.cycles as f64 / real.cycles as f64 - 1.0;
            let what = format!("{image}, {size} bytes: {} for {}", hle.cycles, real.cycles);
            rows.lock().unwrap().push(Row { gap, allocates: watch.allocated, what });
        }
        Ok(())
    });
    rows.into_inner().unwrap()
}
