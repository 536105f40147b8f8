//! What a tracker has seen in one run.

use emu_core::Address;
use palmos_hle::Trap;

/// What the secret decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// Whether a `Bcc` or `DBcc` is taken.
    Branch,
    /// Where a jump, a call or a return leads.
    Jump,
    /// Whether `CHK` or `TRAPV` traps, or the system byte of the status register.
    Exception,
    /// The instruction's own words.
    Code,
    /// The source operand of `MULU` or `MULS`.
    Multiply,
    /// Either operand of `DIVU` or `DIVS`.
    Divide,
    ShiftCount,
    /// Which half of a register `BCHG`, `BCLR` or `BSET` changes.
    BitNumber,
    /// The condition of an `Scc` to a register.
    Condition,
    /// Something that an OS call reads, other than data that it only copies.
    OsCall(Trap),
    /// Whether an access goes to RAM, or what is written to a device.
    Device,
    /// The address of a store, which could be anywhere.
    WildStore,
    /// The address of any other access. That takes no time without a cache.
    Address,
}

impl Cause {
    /// Whether another secret could change what is executed next, or what is left unmarked.
    pub fn steers(self) -> bool {
        use Cause::*;
        matches!(self, Branch | Jump | Exception | Code | OsCall(_) | Device | WildStore)
    }
}

/// A secret number, and one with which an instruction may have gone otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Operands {
    pub secret: u32,
    pub other: u32,
    /// 1, 2 or 4; or 0 if nothing is known.
    pub bytes: u8,
}

/// The executions of an instruction in which the secret had a say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub executions: u64,
    pub cycles: u64,
    pub least_clocks: u64,
    pub most_clocks: u64,
    /// A hash of each execution's clocks and of its destination or address, in order.
    pub history: u64,
}

impl Tally {
    pub(crate) const NONE: Self =
        Self { executions: 0, cycles: 0, least_clocks: u64::MAX, most_clocks: 0, history: 0 };

    #[inline]
    pub(crate) fn add(&mut self, clocks: u64, place: u32) {
        let outcome = clocks ^ (place as u64) << 32;
        self.executions += 1;
        self.cycles += clocks;
        self.least_clocks = self.least_clocks.min(clocks);
        self.most_clocks = self.most_clocks.max(clocks);
        self.history = (self.history.rotate_left(29) ^ outcome).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
}

/// One instruction that depends on the secret, under one chain of calls.
#[derive(Clone, Debug)]
pub struct Use {
    pub cause: Cause,
    pub address: Address,
    /// The instructions that made the calls, the innermost first.
    pub callers: Vec<Address>,
    /// Whether it ran under [`Watch::Everything`](crate::Watch::Everything).
    pub is_timed: bool,
    /// Those of its first execution.
    pub operands: Operands,
    pub tally: Tally,
}

/// The result of a tracked run.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// In the order of their first executions.
    pub uses: Vec<Use>,
    /// The first comparisons, differences and exclusive ors of a secret number and a public one.
    pub comparisons: Vec<Operands>,
    /// The first bytes that the code has declared secret.
    pub classified: Vec<u8>,
    /// How often the code declared secret bytes public.
    pub declassifications: u64,
    /// Whether a secret address was so uncertain that another secret could lead outside RAM.
    pub has_wide_address: bool,
}
