//! Observes a run, keeps the shadow in step with it, and records the uses of the secret.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use emu_core::isa::instruction::{Condition, Operation, Size};
use emu_core::{Address, Backplane, Clocks, Registers};
use mc68ez328::Machine;
use palmos_hle::{Access, Trap};

use crate::calls::{Calls, Context};
use crate::code::{CLASSIFY_MARKER, Code, DECLASSIFY_MARKER};
use crate::report::{Cause, Operands, Report, Tally, Use};
use crate::shadow::{Marks, Rules, SUPERVISOR, Shadow};
use crate::step::Step;
use crate::value::Value;

/// The status register and the PC. A bus or address error stacks more below them.
const EXCEPTION_FRAME_BYTES: u32 = 6;
const FAULT_FRAME_BYTES: u32 = 14;

const CLASSIFIED_LIMIT: usize = 1 << 20;

/// Which uses are recorded. The secret is followed all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    Nothing,
    /// Those that [steer](Cause::steers), for code whose time does not matter but whose results do.
    Steering,
    Everything,
}

/// Where the last instruction or OS call left the CPU.
#[derive(Clone, Copy, Debug)]
struct Position {
    pc: u32,
    sp: u32,
    is_supervisor: bool,
}

impl Position {
    #[inline(always)]
    fn of(registers: &Registers) -> Self {
        let is_supervisor = registers.sr() & SUPERVISOR != 0;
        Self { pc: registers.pc().0, sp: registers.sp().0, is_supervisor }
    }
}

/// Follows a secret through all that it observes, which must be everything after the first mark.
#[derive(Debug)]
pub struct Tracker {
    shadow: Shadow,
    code: Code,
    calls: Calls,
    functions: HashSet<u32>,
    watch: Watch,
    use_numbers: HashMap<(u32, (Context, Cause, bool)), usize>,
    /// The instruction in progress, and when it began.
    site: usize,
    started: u64,
    position: Option<Position>,
    /// The registers at the last `TRAP`.
    at_trap: Registers,
    classified: Option<(Address, u32)>,
}

impl Tracker {
    /// A tracker for a machine in which nothing is secret yet.
    pub fn new(ram_size: usize, flash: &[u8], rules: Rules) -> Self {
        Self {
            shadow: Shadow::new(ram_size, rules),
            code: Code::new(ram_size, flash),
            calls: Calls::default(),
            functions: HashSet::new(),
            watch: Watch::Nothing,
            use_numbers: HashMap::new(),
            site: 0,
            started: 0,
            position: None,
            at_trap: Registers::default(),
            classified: None,
        }
    }

    /// Says where functions start, so that a jump to one can be taken for a tail call.
    pub fn set_functions(&mut self, starts: impl IntoIterator<Item = Address>) {
        self.functions = starts.into_iter().map(|start| start.0).collect();
    }

    pub fn watch(&mut self, watch: Watch) {
        self.watch = watch;
    }

    /// Sets which bits of each of these bytes are secret.
    pub fn mark(&mut self, address: Address, length: u32, secret_bits: u8) {
        self.shadow.memory.fill(address.0, length, secret_bits);
    }

    /// Declares D0 public.
    pub fn declassify_result(&mut self) {
        self.shadow.registers[0] = Marks::default();
    }

    /// The last bytes that the code has declared secret, unless they were asked for before.
    pub fn take_classified(&mut self) -> Option<(Address, u32)> {
        self.classified.take()
    }

    /// The secret bits of D0 to D7, A0 to A7 and the condition codes.
    pub fn secret_registers(&self) -> ([u32; 16], u8) {
        (self.shadow.registers.map(|marks| marks.secret), self.shadow.flags as u8)
    }

    /// The secret bits of each byte of RAM.
    pub fn secret_memory(&self) -> &[u8] {
        self.shadow.memory.masks()
    }

    /// What it has seen so far.
    pub fn report(&self) -> &Report {
        &self.shadow.report
    }

    /// The calls that first led to each of these instructions that has been watched.
    pub fn first_callers(&self, addresses: &BTreeSet<Address>) -> BTreeMap<Address, Vec<Address>> {
        let sites = self.code.sites.iter().filter_map(|site| {
            let address = addresses.get(&Address(site.statement.address))?;
            Some((*address, self.calls.callers(site.first_context?)))
        });
        sites.collect()
    }

    pub fn into_report(self) -> Report {
        self.shadow.report
    }

    /// The CPU is not where it was left. If it has stacked a frame, it has taken an exception.
    #[cold]
    fn follow_exception(&mut self, left: Position, now: Position) {
        let bytes = match left.is_supervisor {
            true => left.sp.wrapping_sub(now.sp),
            false if now.is_supervisor => {
                self.shadow.switch_stacks();
                EXCEPTION_FRAME_BYTES
            }
            false => return,
        };
        if bytes == EXCEPTION_FRAME_BYTES || bytes == FAULT_FRAME_BYTES {
            let status = now.sp.wrapping_add(bytes - EXCEPTION_FRAME_BYTES);
            self.shadow.memory.fill(now.sp, bytes, 0);
            self.shadow.memory.fill(status.wrapping_add(1), 1, self.shadow.flags as u8);
            self.calls.call(left.pc, now.pc, status.wrapping_add(2), &mut None);
        }
    }

    #[cold]
    fn obey(&mut self, marker: u32, registers: &Registers, ram: &[u8]) {
        let (address, length) = (registers.a(0), registers.d(0));
        if marker == CLASSIFY_MARKER {
            self.shadow.memory.fill(address, length, u8::MAX);
            let bytes =
                ram.get(address as usize..).unwrap_or_default().iter().take(length as usize);
            let kept = &mut self.shadow.report.classified;
            kept.extend(bytes.take(CLASSIFIED_LIMIT - kept.len()));
            self.classified = Some((Address(address), length));
        } else if self.shadow.memory.holds_secret(address, length) {
            self.shadow.memory.fill(address, length, 0);
            self.shadow.report.declassifications += 1;
        }
    }

    /// Records what the instruction that has just ended did with the secret.
    #[inline(always)]
    fn record(&mut self, clocks: u64, next: u32) {
        if self.shadow.cause.is_none() && self.shadow.address.is_none() {
            return;
        }
        let address = self.shadow.address.take();
        if let Some((cause, operands)) = self.shadow.cause.take() {
            let place = match (cause, address) {
                (Cause::WildStore, Some(address)) => address.bits,
                _ => next,
            };
            self.count(cause, operands, clocks, place);
        }
        if let Some(Value { bits, secret, .. }) =
            address.filter(|_| self.shadow.rules.lists_addresses)
        {
            let operands = Operands { secret: bits, other: bits ^ secret, bytes: 4 };
            self.count(Cause::Address, operands, clocks, bits);
        }
    }

    fn count(&mut self, cause: Cause, operands: Operands, clocks: u64, place: u32) {
        let is_timed = match self.watch {
            Watch::Everything => true,
            Watch::Steering if cause.steers() => false,
            _ => return,
        };
        let (site, uses) = (&mut self.code.sites[self.site], &mut self.shadow.report.uses);
        let (address, key) = (site.statement.address, (self.calls.current(), cause, is_timed));
        let number = match site.last_use {
            Some((known, number)) if known == key => number,
            _ => *self.use_numbers.entry((address, key)).or_insert_with(|| {
                let (address, callers) = (Address(address), self.calls.callers(key.0));
                uses.push(Use { cause, address, callers, is_timed, operands, tally: Tally::NONE });
                uses.len() - 1
            }),
        };
        site.last_use = Some((key, number));
        uses[number].tally.add(clocks, place);
    }
}

impl emu_core::Observer for Tracker {
    fn starting(&mut self, registers: &Registers, backplane: &Backplane) {
        let now = Position::of(registers);
        match self.position {
            Some(left) if left.pc != now.pc => self.follow_exception(left, now),
            _ => {}
        }
        self.position = Some(now);
        self.started = backplane.timeline.now().0;

        let ram = backplane.ram.bytes();
        self.site = self.code.find(registers, ram);
        let site = &self.code.sites[self.site];
        let is_secret_code = self.shadow.memory.holds_secret(now.pc, site.statement.length);
        let mut step = Step::new(&mut self.shadow, registers, ram, &self.code.flash);
        if is_secret_code {
            step.depends(Cause::Code, Value::new(site.head, u32::MAX), Size::Long);
        }
        step.execute(&site.statement);
        if site.head == CLASSIFY_MARKER || site.head == DECLASSIFY_MARKER {
            self.obey(site.head, registers, ram);
        }
    }

    fn instruction(&mut self, address: Address, registers: &Registers, backplane: &Backplane) {
        let now = Position::of(registers);
        if matches!(self.position, Some(left) if left.is_supervisor != now.is_supervisor) {
            self.shadow.switch_stacks();
        }
        self.position = Some(now);
        self.record(backplane.timeline.now().0 - self.started, now.pc);

        let site = &mut self.code.sites[self.site];
        if site.first_context.is_none() && self.watch == Watch::Everything {
            site.first_context = Some(self.calls.current());
        }
        match site.statement.operation {
            Operation::Bsr | Operation::Jsr => {
                self.calls.call(address.0, now.pc, now.sp, &mut site.last_call);
            }
            Operation::Jmp | Operation::Bcc(Condition::True)
                if self.functions.contains(&now.pc) =>
            {
                self.calls.jump(address.0, now.pc, &mut site.last_call);
            }
            Operation::Rts | Operation::Rtr | Operation::Rte | Operation::Jmp => {
                self.calls.unwind(now.pc, now.sp);
            }
            Operation::Trap => self.at_trap = registers.clone(),
            _ => {}
        }
    }
}

impl palmos_hle::Observer for Tracker {
    fn follows_data(&self) -> bool {
        true
    }

    fn os_accessed(&mut self, trap: Trap, clocks: Clocks, accesses: &[Access], machine: &Machine) {
        let (after, ram) = (&machine.cpu().registers, machine.ram().bytes());
        let mut step = Step::new(&mut self.shadow, &self.at_trap, ram, &self.code.flash);
        step.os_call(trap, accesses, after);
        let now = Position::of(after);
        self.position = Some(now);
        self.record(clocks.0, now.pc);
        if now.sp < self.at_trap.sp().0 {
            let site = &mut self.code.sites[self.site];
            self.calls.call(site.statement.address, now.pc, now.sp, &mut site.last_call);
        } else {
            self.calls.unwind(now.pc, now.sp);
        }
    }
}
