//! Holds the host's stand-in for Palm OS to the real one, from the file that `PALM_ROM` names.

use std::env;
use std::sync::Mutex;

use bench_guest::catalogue::Kind;
use emu_core::{Address, Backplane, Clocks, Registers};
use mc68ez328::Device;
use palmos_hle::{Event, Fault, Observer, System, Trap};

use super::for_every_image;
use crate::measure::{Mark, Monitor};
use crate::platform::RomFile;

const TOLERANCE: f64 = 0.01;

/// What a call that allocates costs depends on the heap's history, which the stand-in lacks.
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

    fn mark(&mut self, mark: Mark, _: &mut System) {
        match mark {
            Mark::TimerStarted => self.timing = true,
            Mark::TimerStopped => self.timing = false,
            _ => {}
        }
    }
}

/// With `--nocapture` it prints every count that differs, the largest gap first.
#[test]
#[ignore = "needs PALM_ROM"]
fn every_image_counts_within_one_percent_of_the_real_rom() {
    let path = env::var_os("PALM_ROM").expect("PALM_ROM names the Palm V's ROM image");
    let rom = RomFile::read(path.as_ref()).unwrap();
    let rows = Mutex::new(Vec::new());
    for_every_image(|subject| {
        let mut watch = AllocationWatch::default();
        subject.small().run_with(&mut watch, None)?;
        let is_operation = subject.algorithm.kind == Kind::Operation;
        for &size in if is_operation { &[0_u64][..] } else { &[2 << 10, 50 << 10] } {
            let size = size.next_multiple_of(subject.algorithm.block_bytes.max(1).into());
            let stand_in = subject.benchmark(subject.options()).device(Device::PalmV).size(size);
            let mut real = stand_in.clone();
            real.platform.rom = Some(rom.clone());
            let (stand_in, real) = (stand_in.run()?, real.run()?);
            if !real.verified || real.output_sha256 != stand_in.output_sha256 {
                return Err("the outputs differ".into());
            }
            let gap = stand_in.cycles as f64 / real.cycles as f64 - 1.0;
            let what = format!("{subject}, {size} bytes: {} for {}", stand_in.cycles, real.cycles);
            rows.lock().unwrap().push((gap, watch.allocated, what));
        }
        Ok(())
    });

    let mut rows = rows.into_inner().unwrap();
    rows.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let differing = rows.iter().take_while(|(gap, ..)| *gap != 0.0).count();
    println!("{} of {} counts are equal", rows.len() - differing, rows.len());
    for (gap, allocates, what) in &rows[..differing] {
        println!("{:+8.3}% {what}{}", 100.0 * gap, if *allocates { " (allocates)" } else { "" });
    }
    rows.retain(|(gap, allocates, _)| !allocates && gap.abs() > TOLERANCE);
    assert!(rows.is_empty(), "{rows:#?}");
}
