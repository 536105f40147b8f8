//! Single instructions that go on to the next one, and the addresses that they use.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use emu_core::{Address, Disassembly, Flow, disassemble};
use mc68ez328::FLASH_BASE;

use super::board::{DEVICE, RAM_SIZE};
use crate::fixtures::{big_endian, halves};
use crate::input::Input;

pub(super) const CODE: u32 = 0x1000;
/// No program reaches it.
pub(super) const CODE_END: u32 = 0x5000;
pub(super) const DATA: u32 = 0x6000;
pub(super) const STACK: u32 = 0x7800;
/// It starts as a copy of the bottom of RAM, so the program can run in either.
pub(super) const ROM: u32 = FLASH_BASE.0;
pub(super) const ROM_SIZE: u32 = 0x8000;

fn listing(words: &[u16]) -> Disassembly {
    disassemble(Address(CODE), &big_endian(words))
}

/// The opcodes by mnemonic, so that `swap` is tried as often as `move`, which has thousands.
static FAMILIES: LazyLock<Vec<Vec<u16>>> = LazyLock::new(|| {
    let mut families = BTreeMap::<_, Vec<u16>>::new();
    for opcode in 0..=u16::MAX {
        let listing = listing(&[opcode, 0, 0, 0, 0]);
        let mnemonic = listing.mnemonic();
        let derails = ["stop", "reset", "link", "unlk", "chk", "trapv"].contains(&&*mnemonic);
        if listing.flow() == Flow::Next && !derails {
            // The sixteen forms of Scc are one family.
            let name = if opcode & 0xF0C0 == 0x50C0 { "scc".into() } else { mnemonic };
            families.entry(name).or_default().push(opcode);
        }
    }
    families.into_values().collect()
});

/// Mostly among the data, and otherwise near an edge of RAM, the ROM, the code, the stack or the device.
pub(super) fn pointer(input: &mut Input) -> u32 {
    if !input.one_in(6) {
        return DATA + 2 * input.within(0..=63);
    }
    let in_ram = [RAM_SIZE, RAM_SIZE, 0, CODE, CODE + 0x80, STACK];
    let elsewhere = [ROM, ROM + DATA, ROM + DATA, ROM + ROM_SIZE, DEVICE];
    let edge = input.pick(&[&in_ram[..], &elsewhere].concat());
    edge.wrapping_add_signed(2 * input.within(-48..=15)) | u32::from(input.one_in(16))
}

fn extension(input: &mut Input) -> u16 {
    match input.index(8) {
        0 => input.any(),
        1 => input.number() as u16,
        2 => input.within(0..=7u16) << 12 | input.within(0..=1u16) << 11,
        3 => (2 * input.within(0..=20u16)).wrapping_neg(),
        _ => 2 * input.within(0..=20u16),
    }
}

fn opcode(input: &mut Input) -> u16 {
    let mut any_of_a_family = || {
        let family = &FAMILIES[input.index(FAMILIES.len())];
        input.pick(family)
    };
    let opcode = any_of_a_family();
    match input.index(4) {
        // The same on a data register, if there is such a form.
        0 if listing(&[opcode & !0o70, 0, 0, 0, 0]).flow() == Flow::Next => opcode & !0o70,
        1 if input.any() => input.within(0x1000..=0x3FFF),
        _ => opcode,
    }
}

/// One instruction, or none, after any that keep its index register small.
pub(super) fn plain(input: &mut Input) -> Vec<u16> {
    let mut words = vec![opcode(input), 0, 0, 0, 0];
    words.truncate(listing(&words).length() as usize / 2);
    words[1..].fill_with(|| extension(input));
    if let [opcode, .., high, low] = &mut words[..]
        && (*opcode & 0o77 == 0o71 || *opcode & 0xCFC0 == 0x03C0)
    {
        [*high, *low] = halves(pointer(input));
    }

    let listing = listing(&words);
    let text = listing.to_string();
    let destination = text.rsplit([' ', ',']).next().unwrap_or_default();
    let loses_pointer = destination.starts_with(['a', 's']) || text.starts_with("movem");
    let is_wild = input.one_in(8);
    if listing.flow() != Flow::Next || loses_pointer && !is_wild {
        return Vec::new();
    }
    let indexes = (0..8).filter(|number| !is_wild && text.contains(&format!(",d{number}.")));
    // ANDI.L #$1FE,Dn
    indexes.flat_map(|number| [0x0280 | number, 0, 0x1FE]).chain(words).collect()
}
