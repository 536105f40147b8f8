//! Cases that other emulators have got wrong.

use emu_core::{Address, AluTiming, Exception, Stop, disassemble};

use crate::machine::{CODE, STACK, bytes, handler, machine, step};

const V: u16 = 2;
const C: u16 = 1;

fn clocks_with_d1(opcode: u16, d1: u32) -> u64 {
    let mut cpu = machine(&[opcode]);
    cpu.registers.set_d(1, d1);
    step(&mut cpu).1
}

#[test]
fn andi_long_takes_sixteen_clocks() {
    assert_eq!(step(&mut machine(&[0x0280, 0x1234, 0x5678])), (None, 16));
}

#[test]
fn tas_takes_the_manuals_ten_clocks_and_its_address() {
    let clocks = [0x4AC0, 0x4AD7, 0x4AE7, 0x4AEF].map(|opcode| step(&mut machine(&[opcode])).1);
    assert_eq!(clocks, [4, 10 + 4, 10 + 6, 10 + 8]);
}

#[test]
fn multiplies_depend_on_the_source_bits() {
    assert_eq!([0, 0xFFFF].map(|d1| clocks_with_d1(0xC0C1, d1)), [38, 70]);
    assert_eq!([0x5555, 0xFFFF].map(|d1| clocks_with_d1(0xC1C1, d1)), [70, 40]);
}

#[test]
fn shift_counts_are_taken_modulo_64_and_no_further() {
    assert_eq!([0, 31, 63, 64].map(|d1| clocks_with_d1(0xE3B8, d1)), [8, 70, 134, 8]);
    assert_eq!(clocks_with_d1(0xE370, 17), 40);
}

#[test]
fn what_if_hardware_takes_a_fixed_time() {
    for (opcode, clocks) in [(0xE3B8, 8), (0xC0C1, 12)] {
        let mut cpu = machine(&[opcode]);
        cpu.set_timing(AluTiming::new(Some(8), Some(12)));
        cpu.registers.set_d(1, 0xFFFF);
        assert_eq!(step(&mut cpu), (None, clocks));
    }
}

#[test]
fn division_overflows_early_and_traps_on_zero() {
    let divide = |d0, d1| {
        let mut cpu = machine(&[0x80C1]);
        cpu.registers.set_sr(0x2700 | C);
        cpu.registers.set_d(0, d0);
        cpu.registers.set_d(1, d1);
        (step(&mut cpu), cpu.registers.sr() & (V | C), cpu.registers.d(0))
    };
    assert_eq!(divide(0x5_0000, 5), ((None, 10), V, 0x5_0000));
    assert_eq!(divide(0x4_FFFF, 5), ((None, 106), 0, 0x4_FFFF));
    assert_eq!(divide(0x4_FFFF, 0).0, (Some(5), 38));
}

#[test]
fn an_illegal_opcode_takes_vector_four() {
    let mut cpu = machine(&[0x4AFC]);
    assert_eq!(step(&mut cpu), (Some(4), 34));
    assert_eq!(cpu.registers.pc(), handler(4));
}

#[test]
fn there_is_no_long_branch() {
    let mut cpu = machine(&[0x67FF]);
    assert_eq!(step(&mut cpu), (None, 8));
    assert_eq!(cpu.registers.pc(), Address(CODE + 2));

    let mut cpu = machine(&[0x61FF]);
    assert_eq!(step(&mut cpu).0, Some(3));
    assert_eq!(cpu.registers.sp(), Address(STACK - 4 - 14));
}

#[test]
fn a_68020_multiply_is_illegal_and_named() {
    let code = [0x4C01, 0x0000];
    assert_eq!(step(&mut machine(&code)).0, Some(4));
    let listing = disassemble(Address(CODE), &bytes(&code));
    assert_eq!(listing.later_cpu(), Some("the 68020's long multiply"));
}

#[test]
fn an_odd_write_reports_its_instruction_and_address() {
    let mut cpu = machine(&[0x3080]);
    cpu.registers.set_a(0, 0x2001);
    let Stop::Exception(exception @ Exception::AddressError(_)) = cpu.step() else { panic!() };
    assert_eq!(exception.to_string(), "address error writing to 0x00002001 (vector 3)");
    assert_eq!(cpu.instruction_address(), Address(CODE));
}
