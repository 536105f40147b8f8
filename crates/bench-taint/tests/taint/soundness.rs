//! On random programs, whatever differs between two secrets must have been marked.
//!
//! A program grows one random instruction at a time, and is run on two machines whose secret bits
//! differ. Only the first is tracked.

use std::collections::BTreeSet;

use bench_taint::{Cause, Tracker};
use emu_core::{Address, Cpu, Exception, Stop, disassemble};
use fastrand::Rng;

use crate::machine::{CODE, DATA, NoDevices, STACK, bytes, machine, step, tracker};

const PROGRAMS: u64 = 3000;
const INSTRUCTIONS: usize = 60;
const DATA_BYTES: usize = 128;

/// Small numbers serve as indexes and counts, and those at the edges of each size test the flags.
fn number(random: &mut Rng) -> u32 {
    const EDGES: [u32; 6] = [0, 0x80, 0x100, 0x8000, 0x1_0000, 0x8000_0000];
    match random.u8(..4) {
        0 => EDGES[random.usize(..EDGES.len())].wrapping_sub(random.u32(..2)),
        1 | 2 => 2 * random.u32(..32),
        _ => random.u32(..),
    }
}

fn secret_bits(random: &mut Rng) -> u32 {
    match random.u8(..8) {
        0..3 => 0,
        3 => 1 << random.u32(..32),
        4 | 5 => random.u32(..32) & !1,
        6 => random.u32(..),
        _ => u32::MAX,
    }
}

fn instruction(random: &mut Rng) -> Vec<u16> {
    loop {
        // Lines 0 and 4 hold many small families. Few registers make operands meet more often.
        let mask = [0xFFFF, 0xF3F9, 0xF3C1, 0xF3C9, 0x4FFF, 0x4FF9][random.usize(..6)];
        let opcode = match random.u8(..32) {
            0 => 0x4E50 + random.u16(..0x28),
            _ => random.u16(..) & mask,
        };
        let mut words = vec![opcode];
        words.extend((0..4).map(|_| match random.u8(..6) {
            0 => random.u16(..),
            1 => DATA as u16 + 2 * random.u16(..32),
            2 => random.u16(..) & 0x981E,
            _ => 2 * random.u16(..16),
        }));
        let listing = disassemble(Address(CODE), &bytes(&words));
        if listing.is_legal() && !["stop", "reset"].contains(&&*listing.mnemonic()) {
            return words;
        }
    }
}

struct Twins {
    tracked: Cpu<NoDevices>,
    other: Cpu<NoDevices>,
    tracker: Tracker,
    listing: Vec<String>,
}

impl Twins {
    fn new(random: &mut Rng) -> Self {
        let (mut tracker, mut data) = (tracker(), [Vec::new(), Vec::new()]);
        for index in 0..DATA_BYTES as u32 / 4 {
            // The first 15 longs are loaded into the registers, and the last 7 of those are pointers.
            let (value, secret) = match index {
                8..15 => (DATA + 2 * random.u32(..48), secret_bits(random) & 0xE),
                _ => (number(random), secret_bits(random)),
            };
            let changed = if random.bool() { secret } else { secret & random.u32(..) };
            data[0].extend(value.to_be_bytes());
            data[1].extend((value ^ changed).to_be_bytes());
            for (offset, bits) in (0..).zip(secret.to_be_bytes()) {
                tracker.mark(Address(DATA + 4 * index + offset), 1, bits);
            }
        }
        let [tracked, other] = data.map(|data| machine(&[], &data));
        let mut twins = Self { tracked, other, tracker, listing: Vec::new() };
        twins.execute(&[0x4CD0, 0x7FFF]).expect("movem.l (a0),d0-a6");
        twins
    }

    fn uses(&self) -> impl Iterator<Item = (Cause, u64)> {
        self.tracker.report().uses.iter().map(|used| (used.cause, used.tally.executions))
    }

    /// Checks one instruction. `None` if the two cannot go on together.
    fn execute(&mut self, words: &[u16]) -> Option<()> {
        let text = disassemble(Address(CODE), &bytes(words)).to_string();
        for cpu in [&mut self.tracked, &mut self.other] {
            cpu.backplane.ram.write(Address(CODE), &bytes(words)).unwrap();
            cpu.jump(Address(CODE));
        }
        self.tracker.mark(Address(CODE), 10, 0);
        // Most random instructions fault, and a fault ends a real run. So those are passed over.
        let faults = |cpu: &Cpu<NoDevices>| {
            let stop = cpu.clone().step();
            matches!(stop, Stop::Exception(raised) if !matches!(raised, Exception::Chk | Exception::TrapV))
        };
        if faults(&self.tracked) || faults(&self.other) {
            return Some(());
        }
        self.listing.push(text);

        let before: Vec<_> = self.uses().collect();
        let start = [&self.tracked, &self.other].map(|cpu| cpu.backplane.timeline.now());
        let stops = [step(&mut self.tracked, &mut self.tracker), self.other.step()];
        let new = self.uses().enumerate().filter(|(index, used)| before.get(*index) != Some(used));
        let causes: Vec<_> = new.map(|(_, (cause, _))| cause).collect();
        if causes.iter().any(|cause| cause.steers()) {
            return None;
        }
        let (a, b, listing) = (&self.tracked, &self.other, &self.listing);
        assert_eq!((stops[0], a.registers.pc()), (stops[1], b.registers.pc()), "{listing:#?}");
        let clocks = [a.backplane.timeline.now() - start[0], b.backplane.timeline.now() - start[1]];
        assert!(clocks[0] == clocks[1] || !causes.is_empty(), "{clocks:?} in {listing:#?}");
        self.check_state();
        (stops[0] == Stop::Paused && a.registers.sr() & 0x8000 == 0).then_some(())
    }

    fn check_state(&self) {
        let (a, b, listing) = (&self.tracked, &self.other, &self.listing);
        let (registers, flags) = self.tracker.secret_registers();
        for n in 0..8 {
            assert_eq!(
                (a.registers.d(n) ^ b.registers.d(n)) & !registers[n],
                0,
                "d{n} {listing:#?}"
            );
            let secret = registers[8 + n];
            assert_eq!((a.registers.a(n) ^ b.registers.a(n)) & !secret, 0, "a{n} {listing:#?}");
        }
        assert_eq!((a.registers.sr() ^ b.registers.sr()) & !u16::from(flags), 0, "{listing:#?}");

        const PAGE: usize = 64;
        let (a, b) = (a.backplane.ram.bytes(), b.backplane.ram.bytes());
        let secret = self.tracker.secret_memory();
        for page in (0..a.len())
            .step_by(16 * PAGE)
            .filter(|&at| a[at..][..16 * PAGE] != b[at..][..16 * PAGE])
        {
            for line in (page..page + 16 * PAGE)
                .step_by(PAGE)
                .filter(|&at| a[at..][..PAGE] != b[at..][..PAGE])
            {
                for at in line..line + PAGE {
                    assert!((a[at] ^ b[at]) & !secret[at] == 0, "at {at:#x} {listing:#?}");
                }
            }
        }
    }
}

/// `TAINT_PROGRAMS` asks for a longer search.
#[test]
fn whatever_differs_between_two_secrets_is_marked() {
    let programs = std::env::var("TAINT_PROGRAMS").map_or(PROGRAMS, |count| count.parse().unwrap());
    let (mut mnemonics, mut causes, mut executed) = (BTreeSet::new(), BTreeSet::new(), 0);
    let mut public_registers = 0;
    for seed in 0..programs {
        let mut random = Rng::with_seed(seed);
        let mut twins = Twins::new(&mut random);
        twins.listing.push(format!("seed {seed}, stack at {STACK:#x}"));
        (0..INSTRUCTIONS).try_for_each(|_| twins.execute(&instruction(&mut random)));
        executed += twins.listing.len() as u64;
        mnemonics.extend(
            twins.listing.iter().filter_map(|text| text.split([' ', '.']).next()).map(String::from),
        );
        causes.extend(twins.uses().map(|(cause, _)| cause));
        let (registers, _) = twins.tracker.secret_registers();
        public_registers += registers.iter().filter(|&&secret| secret == 0).count() as u64;
    }
    // Neither giving up early nor marking everything may pass.
    assert!(
        executed > 15 * programs && public_registers > 4 * programs,
        "{executed} {public_registers}"
    );
    assert!(mnemonics.len() > 100, "{mnemonics:?}");
    use Cause::*;
    for cause in [Branch, Jump, Exception, Multiply, Divide, ShiftCount, BitNumber, Condition] {
        assert!(causes.contains(&cause), "{cause:?}");
    }
}
