//! From an opcode to the code that executes it.

use std::sync::LazyLock;

use super::modes::{Decoded, Mode};
use super::step::Step;
use crate::Exception;
use crate::cpu::Core;
use crate::isa::decode::decode;
use crate::isa::instruction::{
    BinaryOp, BitOp, Condition, ExtendedOp, Instruction, Operand, Operation,
};
use crate::isa::instruction::{ShiftOp, Sign, Size, UnaryOp};

type Handler = fn(&mut Core, &Decoded) -> Step;

/// Every opcode, decoded.
#[derive(Clone, Copy)]
pub(crate) struct Table(&'static [(Handler, Decoded); 0x10000]);

impl Table {
    pub(crate) fn get() -> Self {
        static TABLE: LazyLock<Table> = LazyLock::new(|| {
            let entries: Box<[_]> = (0..=u16::MAX)
                .map(decode)
                .map(|decoded| (handler(decoded), Decoded::new(decoded)))
                .collect();
            Table(Box::leak(entries).first_chunk().expect("there is one entry for each opcode"))
        });
        *TABLE
    }

    #[inline(always)]
    pub(super) fn dispatch(self, cpu: &mut Core) -> Step {
        let (handler, instruction) = &self.0[usize::from(cpu.opcode)];
        handler(cpu, instruction)
    }
}

/// Evaluates `$body` with `$value` as the constant `KIND`, once for each listed variant, so that
/// each gets a handler of its own with the choice compiled in.
macro_rules! for_each {
    ($value:ident: $kind:ident [$($variant:ident)*] => $body:expr) => {
        match $value {
            $($kind::$variant => {
                const KIND: $kind = $kind::$variant;
                $body
            })*
        }
    };
}

fn handler(instruction: Instruction) -> Handler {
    use Operation::*;
    let size = instruction.size;
    let modes = (Mode::of(instruction.source, size), Mode::of(instruction.destination, size));
    // A handler for each size and each listed pair of modes. The first pair that fits is taken.
    macro_rules! by_modes {
        ($method:ident $arguments:tt, $([$($source:ident)*] -> $destination:ident),*) => {
            match modes {
                $($((by_modes!(@pattern $source), by_modes!(@pattern $destination)) => match size {
                    Size::Byte => by_modes!(@one $method $arguments, $source, $destination, Byte),
                    Size::Word => by_modes!(@one $method $arguments, $source, $destination, Word),
                    Size::Long => by_modes!(@one $method $arguments, $source, $destination, Long),
                },)*)*
            }
        };
        (@pattern Any) => { _ };
        (@pattern $mode:ident) => { Mode::$mode };
        (@one $method:ident ($($argument:expr)?), $source:ident, $destination:ident, $size:ident) => {
            |cpu, decoded| {
                let known = decoded.in_modes(Mode::$source, Mode::$destination, Size::$size);
                cpu.$method(&known, $($argument,)? Size::$size)
            }
        };
    }
    macro_rules! on_address {
        ($op:ident) => {
            by_modes!(on_address(BinaryOp::$op), [Register Quick Immediate] -> Register, [Any] -> Any)
        };
    }
    macro_rules! sized {
        ($method:ident $(, $argument:expr)?) => {
            match size {
                Size::Byte => |cpu, decoded| cpu.$method(decoded, $($argument,)? Size::Byte),
                Size::Word => |cpu, decoded| cpu.$method(decoded, $($argument,)? Size::Word),
                Size::Long => |cpu, decoded| cpu.$method(decoded, $($argument,)? Size::Long),
            }
        };
    }
    macro_rules! conditional {
        ($method:ident, $condition:ident) => {
            for_each!($condition: Condition [True False Hi Ls Cc Cs Ne Eq Vc Vs Pl Mi Ge Lt Gt Le]
                => |cpu, decoded| cpu.$method(decoded, KIND))
        };
    }
    match instruction.operation {
        Move => by_modes!(move_data(),
            [Register Indirect PostIncrement Displacement Indexed Any] -> Register,
            [Register PostIncrement Any] -> PostIncrement,
            [Register Displacement Any] -> PreDecrement,
            [Register Any] -> Displacement,
            [Register] -> Indirect,
            [Register Any] -> Any),
        Movea => by_modes!(move_address(), [Register Displacement] -> Register, [Any] -> Any),
        Moveq => |cpu, decoded| cpu.move_quick(decoded),
        Movem => sized!(move_multiple),
        Movep => |cpu, decoded| cpu.move_peripheral(decoded),
        Lea if matches!(modes.0, Mode::Displacement) => |cpu, decoded| {
            cpu.load_address(&decoded.in_modes(Mode::Displacement, Mode::Register, Size::Long))
        },
        Lea => |cpu, decoded| cpu.load_address(decoded),
        Pea => |cpu, decoded| cpu.push_address(decoded),
        Exg => |cpu, decoded| cpu.exchange(decoded),
        Swap => |cpu, decoded| cpu.swap(decoded),
        Ext => sized!(extend_sign),
        Link => |cpu, decoded| cpu.link(decoded),
        Unlk => |cpu, decoded| cpu.unlink(decoded),
        Binary(op) => for_each!(op: BinaryOp [Add Sub Cmp And Or Eor] => by_modes!(binary(KIND),
            [Register Quick Immediate Displacement Any] -> Register, [Any] -> Any)),
        OnAddress(BinaryOp::Add) => on_address!(Add),
        OnAddress(BinaryOp::Sub) => on_address!(Sub),
        OnAddress(_) => on_address!(Cmp),
        OnStatus(op) => {
            for_each!(op: BinaryOp [Add Sub Cmp And Or Eor]
                => |cpu, decoded| cpu.on_status(decoded, KIND))
        }
        Cmpm => |cpu, decoded| cpu.compare_memory(decoded),
        Extended(op) => for_each!(op: ExtendedOp [Addx Subx Abcd Sbcd] => sized!(extended, KIND)),
        Unary(op) => for_each!(op: UnaryOp [Clr Neg Negx Not Nbcd]
            => by_modes!(unary(KIND), [Any] -> Register, [Any] -> Any)),
        Tst => sized!(test),
        Tas => |cpu, decoded| cpu.test_and_set(decoded),
        Shift(op) => for_each!(op: ShiftOp [Asr Asl Lsr Lsl Roxr Roxl Ror Rol]
            => by_modes!(shift(KIND), [Quick] -> Register, [Any] -> Any)),
        Bit(op) => {
            for_each!(op: BitOp [Btst Bchg Bclr Bset]
                => |cpu, decoded| cpu.bit(decoded, KIND))
        }
        Multiply(sign) => for_each!(sign: Sign [Unsigned Signed] => match modes.0 {
            Mode::Register => |cpu, decoded| {
                cpu.multiply(&decoded.in_modes(Mode::Register, Mode::Register, Size::Word), KIND)
            },
            Mode::Displacement => |cpu, decoded| {
                cpu.multiply(&decoded.in_modes(Mode::Displacement, Mode::Register, Size::Word), KIND)
            },
            _ => |cpu, decoded| cpu.multiply(decoded, KIND),
        }),
        Divide(sign) => {
            for_each!(sign: Sign [Unsigned Signed]
                => |cpu, decoded| cpu.divide(decoded, KIND))
        }
        Chk => |cpu, decoded| cpu.check_bounds(decoded),
        Scc(condition) => conditional!(set_on, condition),
        Bcc(condition) => conditional!(branch, condition),
        Dbcc(condition) => conditional!(count_down, condition),
        Bsr => |cpu, decoded| cpu.branch_to_subroutine(decoded),
        Jmp => |cpu, decoded| cpu.jump_to(decoded),
        Jsr => |cpu, decoded| cpu.jump_to_subroutine(decoded),
        Rts => |cpu, _| cpu.return_from_subroutine(),
        Rtr => |cpu, _| cpu.return_with(Operand::Ccr),
        Rte => |cpu, _| cpu.return_with(Operand::Sr),
        MoveFromSr => |cpu, decoded| cpu.move_from_sr(decoded),
        MoveToStatus => |cpu, decoded| cpu.move_to_status(decoded),
        MoveUsp => |cpu, decoded| cpu.move_usp(decoded),
        Trap => |cpu, decoded| cpu.raise(Exception::Trap(decoded.source.number())),
        Trapv => |cpu, _| cpu.trap_on_overflow(),
        Nop => |cpu, _| cpu.prefetch(),
        Reset => |cpu, _| cpu.reset_devices(),
        Stop => |cpu, _| cpu.stop(),
        Illegal => |cpu, _| cpu.raise(Exception::IllegalInstruction),
        LineA => |cpu, _| cpu.raise(Exception::LineA),
        LineF => |cpu, _| cpu.raise(Exception::LineF),
    }
}
