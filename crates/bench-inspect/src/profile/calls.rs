//! A shadow of the guest's stack, and the time spent under each of its frames.
//!
//! A jump into another function counts as a call that ends with its caller's, or with a jump back.
//! That covers tail calls, dispatch tables and the way into a library.

use emu_core::Address;
use rustc_hash::FxHashMap;

/// An index into the recorder's functions.
pub(super) type FunctionId = usize;

/// Past this many different stacks, or this depth, a new one counts as its caller's.
const STACK_LIMIT: usize = 50_000;
const DEPTH_LIMIT: usize = 128;
/// The level of the function that the span began in, whose return address is not known.
const ROOT_LEVEL: Address = Address(u32::MAX);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) calls: u64,
    pub(super) cycles: u64,
    pub(super) instructions: u64,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.calls += other.calls;
        self.cycles += other.cycles;
        self.instructions += other.instructions;
    }
}

/// A function, under one chain of callers. Recursion leads back to the earlier node.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) parent: Option<usize>,
    pub(super) function: FunctionId,
    pub(super) self_cycles: u64,
    depth: usize,
    /// The last call made from here, which in a loop is often the next as well.
    last_call: Option<(Edge, Accounts)>,
}

/// Where a call is made, unless the span begins in it, and to what.
type Edge = (Option<Address>, FunctionId);

/// What a call is booked to.
#[derive(Clone, Copy, Debug)]
struct Accounts {
    node: usize,
    edge: usize,
}

#[derive(Debug)]
struct Frame {
    function: FunctionId,
    accounts: Accounts,
    /// Where its return address lies.
    level: Address,
    entered: u64,
    instructions_before: u64,
}

#[derive(Debug, Default)]
pub(super) struct Calls {
    pub(super) nodes: Vec<Node>,
    /// With callees. The time of a recursive function counts once.
    edges: Vec<Tally>,
    edge_numbers: FxHashMap<Edge, usize>,
    children: FxHashMap<(Option<usize>, FunctionId), usize>,
    /// By the caller's node.
    known_calls: FxHashMap<(Option<usize>, Edge), Accounts>,
    frames: Vec<Frame>,
    /// For each function, the index of its outermost frame.
    outermost: Vec<Option<usize>>,
    /// The time up to which nodes have been charged.
    now: u64,
    /// How many have been executed. The recorder adds to it.
    pub(super) instructions: u64,
}

impl Calls {
    pub(super) fn add_function(&mut self) -> FunctionId {
        self.outermost.push(None);
        self.outermost.len() - 1
    }

    /// The calls to each function.
    pub(super) fn functions(&self) -> Vec<Tally> {
        let mut functions = vec![Tally::default(); self.outermost.len()];
        for (&(_, callee), &number) in &self.edge_numbers {
            functions[callee].add(self.edges[number]);
        }
        functions
    }

    pub(super) fn current(&self) -> Option<FunctionId> {
        self.frames.last().map(|frame| frame.function)
    }

    /// Whether no call is in progress that began while the run was watched.
    pub(super) fn is_at_root(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.level == ROOT_LEVEL)
    }

    /// Charges the time until `now` to the current function. Do so before any other change.
    #[inline(always)]
    pub(super) fn advance(&mut self, now: u64) {
        if let Some(frame) = self.frames.last().filter(|_| now != self.now) {
            self.nodes[frame.accounts.node].self_cycles += now - self.now;
        }
        self.now = now;
    }

    /// A call has left its return address at `level`.
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        site: impl Into<Option<Address>>,
        function: FunctionId,
        level: Address,
    ) {
        self.unwind(level + 1);
        self.push(site.into(), function, level);
    }

    /// Counts a call that began at `now`, made none itself, and has returned with the stack at `sp`.
    /// It does so only if the current function's last call was the same, and says whether it did.
    #[inline(always)]
    pub(super) fn repeat_last_call(
        &mut self,
        now: u64,
        site: Address,
        function: FunctionId,
        sp: Address,
        call: Tally,
    ) -> bool {
        let Some(caller) = self.frames.last().filter(|frame| frame.level >= sp) else {
            return false;
        };
        let caller = &mut self.nodes[caller.accounts.node];
        let Some((edge, accounts)) = caller.last_call else { return false };
        if edge != (Some(site), function) || self.outermost[function].is_some() {
            return false;
        }
        caller.self_cycles += now - self.now;
        self.nodes[accounts.node].self_cycles += call.cycles;
        self.edges[accounts.edge].add(call);
        (self.now, self.instructions) = (now + call.cycles, self.instructions + call.instructions);
        true
    }

    /// Control has reached `function` without a call.
    pub(super) fn jump(&mut self, site: Option<Address>, function: FunctionId) {
        let level = self.frames.last().map_or(ROOT_LEVEL, |frame| frame.level);
        let mut peers = self.frames.iter().rev().take_while(|frame| frame.level == level);
        match peers.position(|frame| frame.function == function) {
            Some(above) => (0..above).for_each(|_| self.pop()),
            None => self.push(site, function, level),
        }
    }

    /// The current function has called the host, which has taken `cycles`.
    pub(super) fn leaf(&mut self, site: Address, function: FunctionId, cycles: u64) {
        self.push(Some(site), function, Address(0));
        self.advance(self.now + cycles);
        self.pop();
    }

    /// Ends the calls whose return addresses lie below `sp`.
    #[inline(always)]
    pub(super) fn unwind(&mut self, sp: Address) {
        while self.frames.last().is_some_and(|frame| frame.level < sp) {
            self.pop();
        }
    }

    pub(super) fn end_all(&mut self) {
        (0..self.frames.len()).for_each(|_| self.pop());
    }

    /// By the address of the call.
    pub(super) fn edges(&self) -> impl Iterator<Item = (Address, FunctionId, Tally)> {
        let mut numbers = Vec::from_iter(&self.edge_numbers);
        numbers.sort();
        numbers
            .into_iter()
            .filter_map(|(&(site, callee), &number)| Some((site?, callee, self.edges[number])))
    }

    #[inline(always)]
    fn push(&mut self, site: Option<Address>, function: FunctionId, level: Address) {
        let (edge, parent) =
            ((site, function), self.frames.last().map(|frame| frame.accounts.node));
        let outermost = *self.outermost[function].get_or_insert(self.frames.len());
        let last_call = parent.and_then(|parent| self.nodes[parent].last_call);
        let accounts = match (self.frames.get(outermost), last_call) {
            (Some(earlier), _) => Accounts { node: earlier.accounts.node, edge: self.number(edge) },
            (None, Some((last, accounts))) if last == edge => accounts,
            (None, _) => self.look_up(parent, edge),
        };
        let (entered, instructions_before) = (self.now, self.instructions);
        self.frames.push(Frame { function, accounts, level, entered, instructions_before });
    }

    #[inline(never)]
    fn look_up(&mut self, parent: Option<usize>, edge: Edge) -> Accounts {
        let accounts = self.known_calls.get(&(parent, edge)).copied().unwrap_or_else(|| {
            let accounts = Accounts { node: self.child(parent, edge.1), edge: self.number(edge) };
            self.known_calls.insert((parent, edge), accounts);
            accounts
        });
        if let Some(parent) = parent {
            self.nodes[parent].last_call = Some((edge, accounts));
        }
        accounts
    }

    fn number(&mut self, edge: Edge) -> usize {
        *self.edge_numbers.entry(edge).or_insert_with(|| {
            self.edges.push(Tally::default());
            self.edges.len() - 1
        })
    }

    fn child(&mut self, parent: Option<usize>, function: FunctionId) -> usize {
        if let Some(&known) = self.children.get(&(parent, function)) {
            return known;
        }
        let depth = parent.map_or(0, |parent| self.nodes[parent].depth + 1);
        parent.filter(|_| self.nodes.len() >= STACK_LIMIT || depth >= DEPTH_LIMIT).unwrap_or_else(
            || {
                self.children.insert((parent, function), self.nodes.len());
                self.nodes.push(Node { parent, function, self_cycles: 0, depth, last_call: None });
                self.nodes.len() - 1
            },
        )
    }

    #[inline(always)]
    fn pop(&mut self) {
        let Some(Frame { function, accounts, entered, instructions_before, .. }) =
            self.frames.pop()
        else {
            return;
        };
        let is_outermost =
            self.outermost[function].take_if(|index| *index == self.frames.len()).is_some();
        let cycles = if is_outermost { self.now - entered } else { 0 };
        let instructions = if is_outermost { self.instructions - instructions_before } else { 0 };
        self.edges[accounts.edge].add(Tally { calls: 1, cycles, instructions });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: Address = Address(0x4000);

    fn started() -> (Calls, [FunctionId; 3]) {
        let mut calls = Calls::default();
        let functions = [(); 3].map(|()| calls.add_function());
        calls.jump(None, functions[0]);
        (calls, functions)
    }

    fn tallies(mut calls: Calls, now: u64) -> Vec<(u64, u64)> {
        calls.advance(now);
        calls.end_all();
        assert_eq!(calls.nodes.iter().map(|node| node.self_cycles).sum::<u64>(), now);
        calls.functions().iter().map(|tally| (tally.calls, tally.cycles)).collect()
    }

    #[test]
    fn recursion_counts_its_time_once_and_adds_no_stack() {
        let (mut calls, [_, even, odd]) = started();
        for depth in 1..=100 {
            calls.advance(depth.into());
            calls.call(SITE, [odd, even][depth as usize % 2], Address(1000 - 4 * depth));
        }
        assert_eq!(calls.nodes.len(), 3);
        assert_eq!(tallies(calls, 200), [(1, 200), (50, 199), (50, 198)]);
    }

    #[test]
    fn a_tail_call_ends_with_its_caller() {
        let (mut calls, [main, first, second]) = started();
        calls.call(SITE, first, Address(996));
        calls.advance(10);
        calls.jump(Some(SITE), second);
        calls.advance(30);
        calls.unwind(Address(1000));
        assert_eq!(calls.current(), Some(main));
        assert_eq!(tallies(calls, 35), [(1, 35), (1, 30), (1, 20)]);
    }

    #[test]
    fn a_chain_past_the_depth_limit_keeps_its_totals() {
        let (mut calls, _) = started();
        for depth in 1..=1000 {
            let function = calls.add_function();
            calls.advance(depth.into());
            calls.call(SITE, function, Address(10_000 - 4 * depth));
        }
        assert_eq!(calls.nodes.len(), DEPTH_LIMIT);
        assert_eq!(tallies(calls, 1005).last(), Some(&(1, 5)));
    }

    #[test]
    fn calls_that_never_return_do_not_pile_up() {
        let (mut calls, [_, first, second]) = started();
        for _ in 0..100 {
            calls.call(SITE, first, Address(996));
            calls.jump(Some(SITE), second);
            calls.jump(Some(SITE), first);
        }
        assert_eq!(calls.frames.len(), 2);
    }
}
