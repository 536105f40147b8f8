//! Counts the cycles spent in hash functions, exactly and at the JIT's speed.
//!
//! The first word of each such function becomes a host call, which takes no emulated time. The CPU
//! then goes on with the function's own first word in its prefetch queue, so the code is never
//! written again and its translations stay valid. The outermost call's return address is swapped
//! for the same host call.

use std::collections::BTreeMap;
use std::path::Path;

use bench_measure::run::{Milestone, Monitor};
use bench_measure::symbols::Symbols;
use emu_core::{Address, Clocks, Registers};
use palmos_hle::{Event, Fault, System};

/// `TRAP #13`
const HOST_CALL: [u8; 2] = [0x4E, 0x4D];

/// As pqm4 does, this counts AES with the hashes, since schemes use it to expand seeds.
const FILE_PREFIXES: &[&str] = &[
    "aes",
    "blake",
    "fips202",
    "haraka",
    "keccak",
    "sha2",
    "sha3",
    "sha512",
    "shake",
    "sp800-185",
];
/// SUPERCOP's primitives, by their folders or their functions.
const PRIMITIVE_PREFIXES: &[&str] =
    &["crypto_hash", "crypto_xof", "crypto_core_aes", "crypto_core_keccak", "crypto_stream_aes"];

fn is_hashing(function: &str, file: Option<&str>) -> bool {
    let starts =
        |text: &str, prefixes: &[&str]| prefixes.iter().any(|start| text.starts_with(start));
    let file_name = file.and_then(|file| Path::new(file).file_name()).unwrap_or_default();
    starts(&file_name.to_string_lossy().to_lowercase(), FILE_PREFIXES)
        || starts(function, PRIMITIVE_PREFIXES)
}

/// A call of a hash function from outside them all.
struct OpenCall {
    since: Clocks,
    return_address: Address,
    /// The stack pointer once it has returned.
    sp: Address,
}

/// Watches a run without changing any of its counts.
#[derive(Default)]
pub(crate) struct HashingMeter {
    /// For each function, registers that are about to execute its own first instruction.
    entries: BTreeMap<Address, Registers>,
    call: Option<OpenCall>,
    is_timing: bool,
    /// Of all samples.
    cycles: u64,
}

impl HashingMeter {
    /// The cycles of the timed work inside hash functions, or `None` if the code has none.
    pub(crate) fn cycles(&self) -> Option<u64> {
        (!self.entries.is_empty()).then_some(self.cycles)
    }

    fn hook(&mut self, symbols: &Symbols, system: &mut System) {
        *self = Self::default();
        let Some(guest) = symbols.images().into_iter().next() else { return };
        let (lines, before) = (guest.image.lines(), system.registers().clone());
        for symbol in
            guest.image.symbols().iter().filter(|symbol| !symbol.is_data && symbol.size > 0)
        {
            let source = lines.as_ref().and_then(|lines| {
                lines.inlined_at(symbol.address).pop().or_else(|| lines.at(symbol.address))
            });
            if is_hashing(&symbol.name, source.as_ref().map(|source| &*source.file)) {
                let entry = Address(symbol.address.wrapping_add(guest.offset));
                system.machine_mut().cpu_mut().jump(entry);
                self.entries.insert(entry, system.registers().clone());
            }
        }
        system.machine_mut().cpu_mut().registers = before;
        self.entries.retain(|&entry, _| system.write(entry, &HOST_CALL).is_ok());
    }

    /// Serves the host call that has just been made, if it is one of the meter's.
    fn serve(&mut self, system: &mut System) -> Option<()> {
        let (entry, sp) = (system.registers().pc() - 2, system.registers().sp());
        let at_entry = self.entries.get_mut(&entry)?;
        if let Some(call) = self.call.take_if(|call| call.sp == sp) {
            self.cycles += (system.now() - call.since).0;
            system.machine_mut().cpu_mut().jump(call.return_address);
            return Some(());
        }
        if self.call.is_none() && self.is_timing {
            let stacked = system.read(sp, 4).ok()?.first_chunk()?;
            let return_address = Address(u32::from_be_bytes(*stacked));
            system.write(sp, &entry.0.to_be_bytes()).ok()?;
            self.call = Some(OpenCall { since: system.now(), return_address, sp: sp + 4 });
        }
        let registers = &mut system.machine_mut().cpu_mut().registers;
        at_entry.set_sr(registers.sr());
        for number in 0..8 {
            at_entry.set_d(number, registers.d(number));
            at_entry.set_a(number, registers.a(number));
        }
        registers.clone_from(at_entry);
        Some(())
    }
}

impl Monitor for HashingMeter {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        loop {
            let event = system.run(deadline);
            if !matches!(event, Ok(Event::HostCall)) || self.serve(system).is_none() {
                return Some(event);
            }
        }
    }

    fn mark(&mut self, mark: Milestone, system: &mut System) {
        match mark {
            Milestone::Loaded(symbols) => self.hook(symbols, system),
            Milestone::TimerStarted => self.is_timing = true,
            Milestone::TimerStopped => self.is_timing = false,
            _ => {}
        }
    }

    fn allows_restart(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scheme_that_is_named_after_its_hash_is_not_one() {
        assert!(is_hashing("shake256_inc_absorb", Some("common/fips202.c")));
        assert!(is_hashing("crypto_hash_sha512_tweet", Some("tweetnacl.c")));
        assert!(!is_hashing("sphincs_shake256_sign", Some("shake256/clean/sign.c")));
        assert!(!is_hashing("sha2_based_sign", None));
    }
}
