//! Counts each instruction, and follows calls.

use std::collections::{BTreeMap, BTreeSet};

use bench_measure::instrument::{CodeMap, Probe, Retired, Site, Sites};
use bench_measure::symbols::Symbols;
use emu_core::{Address, Backplane, Flow, Leg, Tally};
use palmos_hle::{OsWork, OsWorkKind, System, Trap};

use super::calls::{Calls, FunctionId, Tally as CallTally};
use super::model::Kind;

#[derive(Clone, Copy, Debug)]
pub(super) struct Counts {
    pub(super) executions: u64,
    pub(super) cycles: u64,
    pub(super) function: FunctionId,
    /// Whether it may start or end a call.
    transfers: bool,
    is_call: bool,
    is_return: bool,
}

#[derive(Debug)]
pub(super) struct Callee {
    /// No other has the same.
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) module: Option<String>,
    /// An OS call's own time, without the code that it calls back.
    pub(super) os_cycles: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Code(Address),
    /// `None` for the way into any library.
    OsCall(Option<Trap>),
    /// The way into the routine of any system call that is opened.
    Dispatch,
    Kernel,
}

/// How control has just been passed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Arrival {
    Start,
    /// With the return address here.
    Call(Address),
    /// As a call, but from within an OS call.
    Callback(Address),
    /// As a call, at the routine of this trap.
    Routine(Address, Trap),
    Library,
    Other,
}

#[derive(Debug)]
pub(super) struct Recorder {
    pub(super) code: CodeMap,
    pub(super) sites: Sites<Counts>,
    pub(super) calls: Calls,
    pub(super) callees: Vec<Callee>,
    pub(super) interrupts: u64,
    identities: BTreeMap<Identity, FunctionId>,
    names: BTreeSet<String>,
    /// The function whose instructions need no more than counting; `None` after a transfer.
    settled: Option<FunctionId>,
    arrival: Arrival,
    previous: Address,
    /// The stack pointer in the function that the span began in.
    root_sp: Option<Address>,
    /// Without interrupts, which are no function's doing.
    now: u64,
}

impl Recorder {
    pub(super) fn new(ram_size: u32) -> Self {
        Self {
            code: CodeMap::default(),
            sites: Sites::new(ram_size),
            calls: Calls::default(),
            callees: Vec::new(),
            interrupts: 0,
            identities: BTreeMap::new(),
            names: BTreeSet::new(),
            settled: None,
            arrival: Arrival::Start,
            previous: Address(0),
            root_sp: None,
            now: 0,
        }
    }

    /// Anything but the next instruction of the same function.
    #[inline(never)]
    fn follow(&mut self, Retired { address, clocks, registers, backplane }: Retired) {
        let (counts, sp) = (self.counts(address, backplane), registers.sp());
        counts.executions += 1;
        counts.cycles += clocks;
        let start_sp = sp - 4 * u32::from(counts.is_return);
        if self.calls.current().is_none() {
            self.root_sp.get_or_insert(start_sp);
        }
        self.leg(
            Leg { first: address, clocks, instructions: 1, end: Some((address, sp)) },
            backplane,
        );
    }

    #[inline(always)]
    fn facts(&mut self, address: Address, backplane: &Backplane) -> Counts {
        self.sites.get(address).copied().unwrap_or_else(|| *self.counts(address, backplane))
    }

    #[inline(never)]
    fn counts(&mut self, address: Address, backplane: &Backplane) -> &mut Counts {
        if self.sites.get(address).is_none() {
            self.discover(address, backplane);
        }
        self.sites.get(address).expect("it has been discovered")
    }

    #[inline(always)]
    fn arrive_in(&mut self, function: FunctionId) {
        self.calls.advance(self.now);
        match std::mem::replace(&mut self.arrival, Arrival::Other) {
            Arrival::Call(level) | Arrival::Routine(level, _) => {
                self.calls.call(self.previous, function, level);
            }
            Arrival::Callback(level) => self.calls.call(None, function, level),
            Arrival::Start => self.calls.jump(None, function),
            _ if self.settled == Some(function) => {}
            Arrival::Library | Arrival::Other => self.calls.jump(Some(self.previous), function),
        }
        self.settled = Some(function);
    }

    #[inline(always)]
    fn depart_from(&mut self, last: Address, facts: Counts, sp: Address) {
        let Counts { transfers, is_call, is_return, .. } = facts;
        self.previous = last;
        if is_call {
            (self.settled, self.arrival) = (None, Arrival::Call(sp));
        } else if transfers {
            self.calls.advance(self.now);
            // One step of an application begins deep in calls, whose callers are no callees.
            if is_return && self.calls.is_at_root() && Some(sp) > self.root_sp {
                self.calls.end_all();
                self.arrival = Arrival::Start;
            }
            self.calls.unwind(sp);
            self.settled = self.calls.current();
            if self.settled.is_none() {
                self.root_sp = Some(sp);
            }
        }
    }

    /// A short way for a leg that ends in a return, if a call has just led to it.
    #[inline(always)]
    fn takes_as_whole_call(&mut self, leg: Leg, function: FunctionId) -> bool {
        let (Arrival::Call(level), Some((last, sp))) = (self.arrival, leg.end) else {
            return false;
        };
        let call = CallTally { calls: 1, cycles: leg.clocks, instructions: leg.instructions };
        if level >= sp || !self.calls.repeat_last_call(self.now, self.previous, function, sp, call)
        {
            return false;
        }
        self.now += leg.clocks;
        (self.settled, self.arrival, self.previous) = (self.calls.current(), Arrival::Other, last);
        true
    }

    #[cold]
    fn discover(&mut self, address: Address, backplane: &Backplane) {
        let instruction = self.code.instruction(address, &backplane.ram);
        let (flow, function) = (instruction.flow(), self.function_at(address));
        // Some functions return by a jump through a register.
        let is_computed = flow == Flow::Jump && instruction.target().is_none();
        let transfers = is_computed || matches!(flow, Flow::Call | Flow::Return);
        let (is_call, is_return) = (flow == Flow::Call, flow == Flow::Return);
        let data = Counts { executions: 0, cycles: 0, function, transfers, is_call, is_return };
        self.sites.insert(Site { address, instruction, data });
    }

    /// Where no symbol gives a function's extent, it is whatever a call first leads to.
    fn function_at(&mut self, address: Address) -> FunctionId {
        let symbols = &self.code.symbols;
        let module = symbols.module_at(address);
        let label = module.and_then(|module| module.label_at(address));
        let start = match (label.filter(|label| label.is_function), self.calls.current()) {
            (Some(label), _) => label.start,
            (None, Some(current)) if self.arrival == Arrival::Other => return current,
            (None, _) => address,
        };
        let (name, module) = (symbols.place(start), module.map(|module| module.name.clone()));
        let name = match self.arrival {
            Arrival::Routine(_, trap) if label.is_none() => trap.name().map_or(name, str::to_owned),
            _ => name,
        };
        self.identify(Identity::Code(start), || Callee {
            name,
            kind: Kind::Code,
            module,
            os_cycles: 0,
        })
    }

    /// The row for `clocks` that are spent outside the instructions that are shown.
    fn charge_os(&mut self, identity: Identity, clocks: u64) -> FunctionId {
        let function = self.identify(identity, || {
            let name = match identity {
                Identity::OsCall(Some(trap)) => format!("[{trap}]"),
                Identity::Dispatch => "[system call]".into(),
                Identity::Kernel => "[kernel]".into(),
                _ => "[library call]".into(),
            };
            Callee { name, kind: Kind::OsCall, module: None, os_cycles: 0 }
        });
        self.callees[function].os_cycles += clocks;
        self.calls.advance(self.now);
        self.now += clocks;
        function
    }

    /// A call that may run guest code has a frame of its own, from its first stretch to its last.
    fn follow_os_call(&mut self, work: OsWork) {
        let system_call = work.trap.library_function().is_none().then_some(work.trap);
        let function = self.charge_os(Identity::OsCall(system_call), work.clocks.0);
        self.calls.unwind(work.level);
        if !work.is_resumed || self.calls.current() != Some(function) {
            self.calls.call((!work.is_resumed).then_some(work.caller), function, work.level);
        }
        self.calls.advance(self.now);
        match work.kind {
            OsWorkKind::CalledBack => self.arrival = Arrival::Callback(work.sp),
            OsWorkKind::Returned => {
                // A long jump leaves further frames.
                self.calls.unwind(work.sp.max(work.level + 1));
                let enters_code = work.sp == work.level;
                self.arrival = if enters_code { Arrival::Library } else { Arrival::Other };
                self.previous = work.caller;
            }
            _ => {}
        }
        self.settled = self.calls.current().filter(|_| self.arrival == Arrival::Other);
    }

    fn identify(&mut self, identity: Identity, describe: impl FnOnce() -> Callee) -> FunctionId {
        *self.identities.entry(identity).or_insert_with(|| {
            let mut callee = describe();
            // Static functions in different files may share a name.
            while !self.names.insert(callee.name.clone()) {
                callee.name += &format!(" #{}", self.callees.len());
            }
            self.callees.push(callee);
            self.calls.add_function()
        })
    }
}

impl Probe for Recorder {
    fn loaded(&mut self, symbols: &Symbols, system: &mut System) {
        self.code = CodeMap::new(symbols, system);
        // An application that is launched later is no callee of the one before it.
        self.end(system);
    }

    fn end(&mut self, _: &mut System) {
        self.calls.advance(self.now);
        self.calls.end_all();
        (self.settled, self.arrival, self.root_sp) = (None, Arrival::Start, None);
    }

    #[inline(always)]
    fn instruction(&mut self, step: Retired) {
        match self.sites.get(step.address) {
            Some(counts) if Some(counts.function) == self.settled && !counts.transfers => {
                counts.executions += 1;
                counts.cycles += step.clocks;
                self.now += step.clocks;
                self.calls.instructions += 1;
                self.previous = step.address;
            }
            _ => self.follow(step),
        }
    }

    const TAKES_LEGS: bool = true;

    fn ends_leg(&mut self, last: Address, next: Address) -> bool {
        let [last, next] = [last, next].map(|address| self.sites.get(address).copied());
        last.zip(next).is_none_or(|(last, next)| last.transfers || last.function != next.function)
    }

    #[inline(always)]
    fn leg(&mut self, leg: Leg, backplane: &Backplane) {
        // A leg lies in one function, so its last instruction tells all.
        let facts = self.facts(leg.end.map_or(leg.first, |(last, _)| last), backplane);
        if facts.is_return && self.takes_as_whole_call(leg, facts.function) {
            return;
        }
        self.arrive_in(facts.function);
        self.now += leg.clocks;
        self.calls.instructions += leg.instructions;
        if let Some((last, sp)) = leg.end {
            self.depart_from(last, facts, sp);
        }
    }

    fn tally(&mut self, tally: Tally, backplane: &Backplane) {
        let counts = self.counts(tally.address, backplane);
        counts.executions += tally.executions;
        counts.cycles += tally.clocks;
    }

    fn os_call(&mut self, caller: Address, trap: Trap, clocks: u64) {
        let system_call = trap.library_function().is_none().then_some(trap);
        let function = self.charge_os(Identity::OsCall(system_call), clocks);
        self.calls.leaf(caller, function, clocks);
        if system_call.is_none() {
            (self.settled, self.arrival) = (None, Arrival::Library);
        }
    }

    fn os_work(&mut self, work: OsWork) {
        let OsWork { caller, trap, clocks, .. } = work;
        match work.kind {
            OsWorkKind::Dispatched => {
                let is_library = trap.library_function().is_some();
                let identity = if is_library { Identity::OsCall(None) } else { Identity::Dispatch };
                let function = self.charge_os(identity, clocks.0);
                self.calls.leaf(caller, function, clocks.0);
                if work.sp == work.level {
                    (self.settled, self.arrival) = (None, Arrival::Routine(work.level, trap));
                }
            }
            OsWorkKind::Kernel => {
                let function = self.charge_os(Identity::Kernel, clocks.0);
                self.calls.leaf(self.previous, function, clocks.0);
            }
            _ => self.follow_os_call(work),
        }
    }

    fn interrupt(&mut self, clocks: u64) {
        self.interrupts += clocks;
    }
}
