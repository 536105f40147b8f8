//! Counts each instruction, and follows calls.

use std::collections::{BTreeMap, BTreeSet};

use bench_measure::instrument::{CodeMap, Probe, Retired, Site, Sites};
use bench_measure::symbols::Symbols;
use emu_core::{Address, Flow};
use palmos_hle::{System, Trap};

use super::calls::{Calls, FunctionId};
use super::model::Kind;

#[derive(Clone, Copy, Debug)]
pub(super) struct Counts {
    pub(super) executions: u64,
    pub(super) cycles: u64,
    pub(super) function: FunctionId,
    /// Whether it may start or end a call.
    transfers: bool,
    is_call: bool,
}

#[derive(Debug)]
pub(super) struct Callee {
    /// No other has the same.
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) module: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Code(Address),
    /// `None` for the way into any library.
    OsCall(Option<Trap>),
}

/// How control has just been passed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Arrival {
    Start,
    /// With the return address here.
    Call(Address),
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
            now: 0,
        }
    }

    /// Anything but the next instruction of the same function.
    #[inline(never)]
    fn follow(&mut self, step: Retired) {
        let Some(counts) = self.sites.get(step.address) else {
            self.discover(step);
            return self.follow(step);
        };
        counts.executions += 1;
        counts.cycles += step.clocks;
        let Counts { function, transfers, is_call, .. } = *counts;

        self.calls.advance(self.now);
        match self.arrival {
            Arrival::Call(level) => self.calls.call(self.previous, function, level),
            Arrival::Start => self.calls.jump(None, function),
            _ if self.settled == Some(function) => {}
            Arrival::Library | Arrival::Other => self.calls.jump(Some(self.previous), function),
        }
        self.now += step.clocks;
        self.previous = step.address;
        let sp = step.registers.sp();
        self.arrival = if is_call { Arrival::Call(sp) } else { Arrival::Other };
        if transfers && !is_call {
            self.calls.advance(self.now);
            self.calls.unwind(sp);
        }
        self.settled = self.calls.current().filter(|_| !is_call);
    }

    #[cold]
    fn discover(&mut self, Retired { address, backplane, .. }: Retired) {
        let instruction = self.code.instruction(address, &backplane.ram);
        let (flow, function) = (instruction.flow(), self.function_at(address));
        // Some functions return by a jump through a register.
        let is_computed = flow == Flow::Jump && instruction.target().is_none();
        let transfers = is_computed || matches!(flow, Flow::Call | Flow::Return);
        let is_call = flow == Flow::Call;
        let data = Counts { executions: 0, cycles: 0, function, transfers, is_call };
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
        self.identify(Identity::Code(start), || Callee { name, kind: Kind::Code, module })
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
    }

    fn end(&mut self, _: &mut System) {
        self.calls.advance(self.now);
        self.calls.end_all();
        (self.settled, self.arrival) = (None, Arrival::Start);
    }

    #[inline(always)]
    fn instruction(&mut self, step: Retired) {
        match self.sites.get(step.address) {
            Some(counts) if Some(counts.function) == self.settled && !counts.transfers => {
                counts.executions += 1;
                counts.cycles += step.clocks;
                self.now += step.clocks;
                self.previous = step.address;
            }
            _ => self.follow(step),
        }
    }

    fn os_call(&mut self, caller: Address, trap: Trap, clocks: u64) {
        let system_call = trap.library_function().is_none().then_some(trap);
        let function = self.identify(Identity::OsCall(system_call), || Callee {
            name: format!(
                "[{}]",
                system_call.map_or("library call".into(), |trap| trap.to_string())
            ),
            kind: Kind::OsCall,
            module: None,
        });
        self.calls.advance(self.now);
        self.calls.leaf(caller, function, clocks);
        self.now += clocks;
        if system_call.is_none() {
            (self.settled, self.arrival) = (None, Arrival::Library);
        }
    }

    fn interrupt(&mut self, clocks: u64) {
        self.interrupts += clocks;
    }
}
