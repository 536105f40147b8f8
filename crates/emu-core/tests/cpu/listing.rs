//! The disassembler.

use emu_core::{Address, disassemble};

use crate::machine::bytes;

#[test]
fn every_kind_of_operand_is_written_in_motorola_syntax() {
    let cases: [(&[u16], &str); 10] = [
        (&[0x2318], "move.l (a0)+,-(a1)"),
        (&[0x1030, 0x18FE], "move.b -2(a0,d1.l),d0"),
        (&[0x3D7C, 0x1234, 0xFFF8], "move.w #$1234,-8(a6)"),
        (&[0x41FA, 0x0010], "lea $1012(pc),a0"),
        (&[0x48E7, 0x3C20], "movem.l d2-d5/a2,-(sp)"),
        (&[0x51C8, 0xFFFC], "dbf d0,$FFE"),
        (&[0x6604], "bne.s $1006"),
        (&[0xE188], "lsl.l #8,d0"),
        (&[0x4E4F], "trap #15"),
        (&[0x4C01], "dc.w $4C01"),
    ];
    let listings = cases.map(|(words, _)| disassemble(Address(0x1000), &bytes(words)));
    assert_eq!(listings.each_ref().map(ToString::to_string), cases.map(|(_, text)| text));
    assert_eq!(
        listings.map(|listing| listing.length()),
        cases.map(|(words, _)| 2 * words.len() as u32)
    );
}

#[test]
fn a_cut_off_instruction_is_no_instruction() {
    for length in 0..6 {
        assert!(!disassemble(Address(0), &[0x20, 0x3C, 1, 2, 3, 4][..length]).is_legal());
    }
}
