//! Random programs: any legal opcode, arranged so that most accesses land in RAM.
//!
//! A failing program shrinks by losing instructions and the blocks around them. A single
//! instruction does not shrink, since a smaller opcode is no simpler.

use emu_core::{Address, Flow, disassemble};
use proptest::array::{uniform4, uniform7, uniform8};
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestCaseResult, TestRunner};

use crate::machine::{CODE, DATA, bytes};
use crate::program::{Item, Program, Wrapper};

/// Runs `test` on `cases` values, which are the same every time, and shrinks the first that fails.
pub(crate) fn check<S: Strategy>(cases: u32, values: S, test: impl Fn(S::Value) -> TestCaseResult) {
    let mut runner = TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(68_000),
        rng_algorithm: RngAlgorithm::XorShift,
        failure_persistence: None,
        max_local_rejects: u32::MAX,
        max_shrink_iters: 5000,
        ..Config::default()
    });
    if let Err(failure) = runner.run(&values, test) {
        panic!("{failure}");
    }
}

/// Values at the edges of each size find most flag errors.
fn value() -> impl Strategy<Value = u32> {
    const EDGES: [u32; 6] = [0, 0x80, 0x100, 0x8000, 0x1_0000, 0x8000_0000];
    (0..4u8, any::<u32>()).prop_map(|(kind, bits)| match kind {
        0 => EDGES[bits as usize / 2 % 6].wrapping_sub(bits % 2),
        1 => 2 * (bits % 40),
        _ => bits,
    })
}

fn extension() -> impl Strategy<Value = u16> {
    (0..8u8, any::<u16>()).prop_map(|(kind, bits)| match kind {
        0 => bits,
        1 | 2 => bits & 0x7FFE,
        3 => (2 * (bits % 20)).wrapping_neg(),
        _ => 2 * (bits % 20),
    })
}

/// One instruction that goes on to the next, sometimes after one that tames its index.
fn plain() -> impl Strategy<Value = Item> {
    // Lines 0 and 4 hold many small families, and registers are the commonest operands.
    let opcode = (any::<u16>(), select(&[0xFFFF, 0xFFFF, 0x4FFF, 0xFFC7]));
    let parts = (opcode, uniform4(extension()), weighted(1.0 / 8.0), weighted(15.0 / 16.0));
    parts.prop_filter_map("it derails the program", |((bits, mask), rest, may_move, tames)| {
        let words = [&[bits & mask], &rest[..]].concat();
        let listing = disassemble(Address(CODE), &bytes(&words));
        let text = listing.to_string();
        let wrecks = text.ends_with(",sr") || ["stop", "reset"].contains(&&*listing.mnemonic());
        let moves_pointer = text.ends_with("sp") || text[..text.len() - 1].ends_with(",a");
        if listing.flow() != Flow::Next || wrecks || (moves_pointer && !may_move) {
            return None;
        }
        let indexes = (0..8).filter(|number| tames && text.contains(&format!(",d{number}.")));
        let masks = indexes.flat_map(|number| [0x0280 | number, 0, 0x3FE]);
        let own = words.into_iter().take(listing.length() as usize / 2);
        Some(Item::Instructions(masks.chain(own).collect()))
    })
}

/// An instruction, or a call of one of the first `callees` subroutines.
fn leaf(callees: u32) -> impl Strategy<Value = Item> {
    let moveq = (0..8u16, 0..0x100u16)
        .prop_map(|(register, value)| Item::Instructions(vec![0x7000 | register << 9 | value]));
    let lea = (0..6u16, 0..6u16, extension())
        .prop_map(|(to, from, by)| Item::Instructions(vec![0x41E8 | to << 9 | from, by & !1]));
    let mut kinds = vec![(15, plain().boxed()), (1, moveq.boxed()), (1, lea.boxed())];
    if callees > 0 {
        let calls = [Item::Call, Item::IndirectCall];
        kinds.extend(calls.map(|call| (1, (0..callees).prop_map(call).boxed())));
    }
    Union::new_weighted(kinds).no_shrink()
}

fn wrapper() -> impl Strategy<Value = Wrapper> {
    let kind = prop_oneof![
        3 => (2..16u16).prop_map(Wrapper::SkipIf),
        1 => prop_oneof![Just(1), 2..16u16].prop_map(Wrapper::LoopUntil),
        1 => Just(Wrapper::StackFrame),
    ];
    // Always true at first, and false once shrunk.
    (weighted(1.0), kind.no_shrink())
        .prop_map(|(is_needed, kind)| if is_needed { kind } else { Wrapper::Nothing })
}

/// At most `longest` items, among them blocks that are a quarter as long.
fn sequence(longest: usize, callees: u32) -> BoxedStrategy<Vec<Item>> {
    if longest == 0 {
        return Just(Vec::new()).boxed();
    }
    let block = (wrapper(), sequence(longest / 4, callees))
        .prop_map(|(wrapper, body)| Item::Block(wrapper, body));
    vec(prop_oneof![19 => leaf(callees), 5 => block], 0..=longest).boxed()
}

/// An endless loop of random code, on random data.
pub(crate) fn program() -> impl Strategy<Value = Program> {
    let code = (sequence(43, 2), [sequence(8, 0), sequence(8, 1)]);
    let data_registers = uniform8((value(), proptest::option::of(value())));
    let pointers = uniform7((0..0x40u32).prop_map(|word| DATA + 2 * word));
    let state = (data_registers, pointers, vec(value(), 0x400)).no_shrink();
    (code, state).prop_map(|((main, subroutines), (data_registers, pointers, data))| Program {
        main,
        subroutines,
        data_registers,
        pointers,
        data,
        origin: 0,
    })
}

/// A third of these run mostly from a ROM, and have some of their pointers there.
#[cfg(feature = "translator")]
pub(crate) fn program_in_either_memory() -> impl Strategy<Value = Program> {
    use crate::machine::ROM;
    (program(), weighted(1.0 / 3.0), 0..3usize).prop_map(|(mut program, is_in_rom, pointers)| {
        if is_in_rom {
            program.origin = ROM;
            program.pointers[..pointers].iter_mut().for_each(|pointer| *pointer += ROM);
        }
        program
    })
}
