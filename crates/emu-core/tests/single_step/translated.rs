//! The same cases, each forced through translated code.

use std::collections::BTreeMap;

use emu_core::{Address, Backplane, Bus, BusCycle, BusError, Cpu, Exception, Ram, RamWindow};
use emu_core::{Disassembly, Flow, Stop, Width};

use crate::{check_all, compare_state, finish, set_registers};

const ADDRESS_LINES: u32 = 0xFF_FFFF;

/// What the cases' 24-bit bus makes of the addresses above RAM.
struct Mirror;

fn span(cycle: BusCycle) -> (Address, usize) {
    (Address(cycle.address.0 & ADDRESS_LINES), if cycle.width == Width::Byte { 1 } else { 2 })
}

impl Bus for Mirror {
    fn read(&mut self, cycle: BusCycle, backplane: &mut Backplane) -> Result<u16, BusError> {
        let (address, length) = span(cycle);
        let bytes = backplane.ram.read(address, length).unwrap();
        Ok(bytes.iter().fold(0, |word, &byte| word << 8 | u16::from(byte)))
    }

    fn write(&mut self, cycle: BusCycle, data: u16, to: &mut Backplane) -> Result<(), BusError> {
        let (address, length) = span(cycle);
        to.ram.write(address, &data.to_be_bytes()[2 - length..]).map_err(|_| BusError)
    }

    fn peek(&self, address: Address, backplane: &Backplane) -> Option<u16> {
        let bytes = backplane.ram.read(Address(address.0 & ADDRESS_LINES), 2).ok()?;
        Some(u16::from_be_bytes([bytes[0], bytes[1]]))
    }
}

/// Whether the translator leaves an instruction to the interpreter whatever its data.
fn has_no_translation(listing: &Disassembly) -> bool {
    let rare = ["abcd", "sbcd", "nbcd", "chk", "trap", "trapv", "rtr", "rte", "reset", "stop"];
    let text = listing.to_string();
    rare.contains(&&*listing.mnemonic())
        || text.ends_with(",sr")
        || text.contains("usp")
        || (listing.flow() == Flow::Branch && listing.target().unwrap().0 & 1 != 0)
}

#[test]
#[ignore = "needs SINGLE_STEP_TESTS"]
fn translated_code_matches_state_and_clocks() {
    let size = ADDRESS_LINES + 1;
    let mut spare = Ram::new(size);
    spare.set_window(RamWindow { readable: size, writable: size, wait_states: 0 });
    let mut counts = BTreeMap::<&str, u32>::new();
    check_all(|case| {
        let mut cpu = Cpu::new(Mirror, std::mem::replace(&mut spare, Ram::new(0)));
        for &(address, word) in &case.before.memory {
            cpu.backplane.ram.write(Address(address), &word.to_be_bytes()).unwrap();
        }
        set_registers(&mut cpu, &case.before);
        let pc = cpu.registers.pc();
        let code = &cpu.backplane.ram.bytes()[(pc.0 & ADDRESS_LINES) as usize..];
        let listing = emu_core::disassemble(pc, code);
        let way = if cpu.step_translated(ADDRESS_LINES) {
            "translated"
        } else {
            let stop = cpu.step();
            finish(&mut cpu, stop);
            match stop {
                Stop::Exception(exception) if exception != Exception::Trace => "exception",
                _ if has_no_translation(&listing) => "no translation",
                _ => "left by a check",
            }
        };
        *counts.entry(way).or_default() += 1;
        let verdict = compare_state(&cpu, case);
        for &(address, _) in case.before.memory.iter().chain(&case.after.memory) {
            cpu.backplane.ram.write(Address(address), &[0, 0]).unwrap();
        }
        spare = cpu.backplane.ram;
        verdict
    });
    println!("{counts:?}");
    // Only an access to the instruction itself or across the end of memory fails a check.
    assert!(counts.get("left by a check").unwrap_or(&0) * 1000 < counts["translated"]);
}
