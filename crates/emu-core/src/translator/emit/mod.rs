//! From a region to a function in the intermediate code.

mod arithmetic;
mod budget;
mod checks;
mod clocks;
mod control;
mod data_movement;
mod emitter;
mod fine;
mod flags;
mod heads;
#[cfg(test)]
mod known_bits_tests;
mod legs;
mod memory;
mod operands;
mod path;
mod registers;
mod rom;
mod shifts;
mod stack;
mod stalls;
mod stored;
mod values;

use emu_codegen::Type::{I32, I64};
use emu_codegen::{End, Function, Op, Place};

use super::assumptions::{Assumptions, Memory};
use super::region::{Grain, Region};
use super::tallies::Step;
use emitter::Emitter;
use fine::new_fine_block;
use heads::Head;
use path::{PROGRESS, Path, STALLS};
pub(super) use stalls::StallLookup;
use stalls::Stalls;
use values::{Values, in_frame};

/// A function that takes the frame, the RAM's base and a budget, and returns the PC; and the steps
/// that it counts.
pub(super) fn emit(
    region: &Region,
    grain: Grain,
    assumptions: &Assumptions,
    stall_table: &StallLookup,
) -> (Function, Vec<Step>) {
    let mut values = Values::new();
    let lookup = values.new_block(&[I32; 3][..2 + usize::from(assumptions.has_stalls())]);
    let leave = values.new_block(&[I32]);
    let heads = region.heads.iter();
    let heads = heads.map(|&head| (head, Head::new(&mut values, region, head, assumptions)));
    let heads = heads.collect();
    let entries = region.entries_at(grain);
    let fine_addresses = if grain == Grain::Fine { &entries[..] } else { &[] };
    let fine = fine_addresses.iter().map(|&own| (own, new_fine_block(&mut values, assumptions)));
    let fine = fine.collect();
    let [budget] = values.resume(Function::ENTRY);
    let pc = values.load(I32, in_frame!(pc));
    let idle_clocks = assumptions.has_stalls().then(|| Stalls::take_idle_clocks(&mut values));
    values.jump(lookup, [pc, budget].into_iter().chain(idle_clocks));

    let path = Path::new(budget, None);
    let mut emitter = Emitter {
        values,
        region,
        assumptions,
        stall_table,
        heads,
        fine,
        lookup,
        leave,
        costs: Default::default(),
        laps: Default::default(),
        ranges: Vec::new(),
        floors: Vec::new(),
        stretches: 0,
        steps: Vec::new(),
        stores: Vec::new(),
        start: (0, path.clone()),
        exit: None,
        path,
    };
    emitter.emit_lookup(&entries);
    emitter.emit_leave();
    region.heads.iter().for_each(|&head| emitter.emit_tree(head));
    fine_addresses.iter().for_each(|&address| emitter.emit_fine(address));
    emitter.laps.finish(&mut emitter.values);
    (emitter.values.function, emitter.steps)
}

impl Emitter<'_> {
    /// The PC is even and inside the region's memory: it is an entry, or has passed `check_target`.
    /// It is clamped all the same, so that the host's safety does not rest on that.
    fn emit_lookup(&mut self, entries: &[u32]) {
        let values = &mut self.values;
        let mut parameters = values.resume_with(self.lookup).skip(2);
        let ([pc, budget], idle_clocks) = (values.resume(self.lookup), parameters.next());
        let Assumptions { ram_size, rom, .. } = *self.assumptions;
        let (to_slots, end) = match self.region.home {
            Memory::Ram => (0, ram_size),
            Memory::Rom => (ram_size.wrapping_sub(rom.base.0), ram_size + rom.length),
        };
        let place = values.offset(pc, to_slots);
        let word = values.shift_right_by(place, 1);
        let word = values.clamp(word, (end / 2 - 1).into());
        let slots = values.load(I64, in_frame!(slots));
        let slot = values.index(slots, word, size_of::<u32>());
        let (slot, first) =
            (values.load(I32, Place::Host(slot, 0)), values.load(I32, in_frame!(first_slot)));
        let number = values.subtract(slot, first);
        let entries = Vec::from_iter(entries.iter().map(|&own| (own, values.new_cold_block())));
        let elsewhere = values.new_cold_block();
        values
            .end(End::Switch(number, entries.iter().map(|own| own.1).chain([elsewhere]).collect()));
        let [] = values.resume(elsewhere);
        values.jump(self.leave, [pc]);
        for (address, block) in entries {
            let [] = self.values.resume(block);
            self.emit_entry(address, budget, idle_clocks);
        }
    }

    fn emit_leave(&mut self) {
        let [pc] = self.values.resume(self.leave);
        for (counter, place) in [(PROGRESS, in_frame!(progress)), (STALLS, in_frame!(stalls))] {
            let counted = self.values.plain(I64, Op::Counted(counter));
            self.values.store(place, counted);
        }
        self.values.end(End::Return(pc));
    }
}
