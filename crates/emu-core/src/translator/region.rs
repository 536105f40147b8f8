//! Chooses what to translate together.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assumptions::{Assumptions, Memory, QUEUE};
use super::profile::Profile;
use super::timing::leading_idle_clocks;
use crate::Backplane;
use crate::isa::instruction::{Condition, ExtendedOp, Operand, Operation, UnaryOp};
use crate::isa::statement::Statement;

/// In instructions.
const LARGEST_REGION: usize = 4000;

pub(super) struct Node {
    pub(super) statement: Statement,
    /// Where it may lead; for a computed jump, where it has led, most often first.
    pub(super) successors: Vec<u32>,
    /// For a conditional branch: whether it has been taken more often than not.
    pub(super) usually_jumps: bool,
    /// For a shift by a register, its count, if that has always been the same.
    pub(super) usual_count: Option<u32>,
    /// Where its loads go. Any other load leaves translated code.
    pub(super) reads: Memory,
}

/// Where a translation can begin and end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    /// It begins at the head of a tree, and ends before a lap.
    Coarse,
    /// At any instruction.
    Fine,
}

pub(super) struct Region {
    /// The instruction that it was grown from.
    pub(super) seed: u32,
    /// Where all its code lies.
    pub(super) home: Memory,
    /// Whether it takes the place of earlier regions, which are often left for each other.
    pub(super) is_merged: bool,
    pub(super) nodes: FxHashMap<u32, Node>,
    pub(super) heads: BTreeSet<u32>,
    /// For each head, and the seed: the instructions in its tree.
    pub(super) sizes: FxHashMap<u32, usize>,
    /// The pairs of its instructions between which a profiler needs no end of a leg.
    pub(super) within_legs: FxHashSet<(u32, u32)>,
}

impl Statement {
    pub(super) fn end(&self) -> u32 {
        self.address.wrapping_add(self.length)
    }

    /// The target of a branch, or of a jump that needs no register.
    pub(super) fn fixed_target(&self) -> Option<u32> {
        use Operand::{AbsoluteLong, AbsoluteShort, PcDisplacement};
        use Operation::*;
        match (self.operation, self.source.operand) {
            (Bcc(_) | Dbcc(_) | Bsr, _) => Some(self.destination.value),
            (Jmp | Jsr, AbsoluteShort | AbsoluteLong | PcDisplacement) => Some(self.source.value),
            _ => None,
        }
    }

    fn falls_through(&self) -> bool {
        use Operation::*;
        !matches!(self.operation, Bcc(Condition::True) | Bsr | Jmp | Jsr | Rts)
    }

    /// One for each way out, even where two ways lead to the same place.
    fn fixed_successors(&self) -> Vec<u32> {
        let ways_on = match self.operation {
            Operation::Dbcc(condition) if condition != Condition::False => 2,
            _ => self.falls_through().into(),
        };
        std::iter::repeat_n(self.end(), ways_on).chain(self.fixed_target()).collect()
    }

    pub(super) fn is_computed_jump(&self) -> bool {
        !self.falls_through() && self.fixed_target().is_none()
    }

    /// Exceptions, supervisor instructions and decimal arithmetic are left to the interpreter.
    fn has_translation(&self) -> bool {
        use Operation::*;
        match self.operation {
            OnStatus(_) | MoveToStatus => self.destination.operand == Operand::Ccr,
            Extended(ExtendedOp::Abcd | ExtendedOp::Sbcd) | Unary(UnaryOp::Nbcd) => false,
            Chk | Trap | Trapv | Illegal | LineA | LineF => false,
            Rtr | Rte | MoveUsp | Reset | Stop => false,
            _ => true,
        }
    }
}

impl Node {
    /// The instruction at `address`, if it can be translated and fetches only from `home`.
    fn read(
        address: u32,
        home: Memory,
        backplane: &Backplane,
        assumptions: &Assumptions,
    ) -> Option<Self> {
        let bytes = match home {
            Memory::Ram => backplane.ram.bytes().get(address as usize..)?,
            Memory::Rom => backplane.rom.bytes_from(address)?,
        };
        let statement = Statement::read(address, bytes)?;
        let fetches = [Some(statement.end()), statement.fixed_target()];
        let in_window = fetches.into_iter().flatten().all(|next| assumptions.can_fetch(home, next));
        let operands = [statement.source.operand, statement.destination.operand];
        let reads =
            if operands.iter().any(|own| own.is_pc_relative()) { home } else { Memory::Ram };
        let node = Self {
            statement,
            successors: Vec::new(),
            usually_jumps: false,
            usual_count: None,
            reads,
        };
        (in_window && statement.has_translation()).then_some(node)
    }

    /// Adds what the interpreter has seen it do.
    fn with_history(mut self, profile: &Profile, assumptions: &Assumptions) -> Self {
        let (statement, outcomes) = (self.statement, profile.outcomes(self.statement.address));
        if let (Operation::Shift(_), &[only]) = (statement.operation, &outcomes[..]) {
            self.usual_count = Some(only);
        }
        // These discard what they read, so only their write is checked, and that must be to RAM.
        let only_writes = matches!(
            statement.operation,
            Operation::Scc(_) | Operation::MoveFromSr | Operation::Unary(UnaryOp::Clr)
        );
        if assumptions.rom.length > 0 && !only_writes && profile.has_read_rom(statement.address) {
            self.reads = Memory::Rom;
        }
        self.usually_jumps = matches!(statement.operation, Operation::Dbcc(_))
            || profile.usually_jumps(statement.address);
        self.successors =
            if statement.is_computed_jump() { outcomes } else { statement.fixed_successors() };
        self
    }

    pub(super) fn usual_successor(&self) -> Option<u32> {
        let is_last = self.usually_jumps && !self.statement.is_computed_jump();
        if is_last { self.successors.last() } else { self.successors.first() }.copied()
    }
}

impl Region {
    fn new(seed: u32, home: Memory, nodes: FxHashMap<u32, Node>) -> Self {
        let (heads, sizes, within_legs) = Default::default();
        Self { seed, home, is_merged: false, nodes, heads, sizes, within_legs }
    }

    /// Where it can be entered from outside.
    pub(super) fn entries(&self) -> impl Iterator<Item = u32> {
        self.heads.iter().copied().chain((!self.heads.contains(&self.seed)).then_some(self.seed))
    }

    pub(super) fn entries_at(&self, grain: Grain) -> Vec<u32> {
        let others = self.nodes.keys().filter(|&&own| grain == Grain::Fine && !self.is_entry(own));
        self.entries().chain(BTreeSet::from_iter(others.copied())).collect()
    }

    pub(super) fn is_entry(&self, address: u32) -> bool {
        address == self.seed || self.heads.contains(&address)
    }

    /// The leading idle clocks for which the first stall of the tree at `head` is prepaid.
    /// Only a stall in RAM ever is.
    pub(super) fn prepaid_at(&self, head: u32, assumptions: &Assumptions) -> Option<u8> {
        let Node { statement, reads, .. } = &self.nodes[&head];
        let is_in_ram = (self.home, *reads) == (Memory::Ram, Memory::Ram);
        leading_idle_clocks(statement, assumptions.timing)
            .filter(|_| is_in_ram && assumptions.has_stalls())
    }

    /// The warm code that can be reached from `seed` up to `limit` instructions. Only a seed that
    /// is an entry already leads past other entries.
    pub(super) fn grow(
        seed: u32,
        limit: usize,
        backplane: &Backplane,
        profile: &Profile,
        assumptions: &Assumptions,
    ) -> Self {
        let (mut nodes, limit) = (FxHashMap::default(), limit.min(LARGEST_REGION));
        let home = if seed < assumptions.ram_size { Memory::Ram } else { Memory::Rom };
        let is_merged = profile.entry(seed).is_some();
        let mut queue = VecDeque::from([seed]);
        while let Some(address) = queue.pop_front().filter(|_| nodes.len() < limit) {
            let is_taken = !is_merged && profile.entry(address).is_some();
            if nodes.contains_key(&address) || !profile.is_warm(address) || is_taken {
                continue;
            }
            let Some(node) = Node::read(address, home, backplane, assumptions) else { continue };
            let node = node.with_history(profile, assumptions);
            // Straight code stays together when the region fills up.
            match node.successors[..] {
                [only] => queue.push_front(only),
                _ => queue.extend(&node.successors),
            }
            nodes.insert(address, node);
        }
        let mut region = Self { is_merged, ..Self::new(seed, home, nodes) };
        if !region.nodes.is_empty() {
            region.cut_into_trees();
        }
        region
    }

    pub(super) fn single(
        address: u32,
        backplane: &Backplane,
        assumptions: &Assumptions,
    ) -> Option<Self> {
        let node = Node::read(address, Memory::Ram, backplane, assumptions)?;
        Some(Self::new(address, Memory::Ram, FxHashMap::from_iter([(address, node)])))
    }

    pub(super) fn find_legs(&mut self, mut ends_leg: impl FnMut(u32, u32) -> bool) {
        for (&last, node) in &self.nodes {
            let inside = node.successors.iter().filter(|next| self.nodes.contains_key(next));
            let within = inside.filter(|&&next| !ends_leg(last, next));
            self.within_legs.extend(within.map(|&next| (last, next)));
        }
    }

    /// The bytes of RAM that must not change under it: its instructions, and what they prefetch before
    /// their last write. Sorted, with neighbours joined.
    pub(super) fn footprint(&self, assumptions: &Assumptions) -> Vec<Range<u32>> {
        let mut ranges = Vec::new();
        for Node { statement, .. } in self.nodes.values().filter(|_| self.home == Memory::Ram) {
            let prefetched = if statement.falls_through() { QUEUE } else { 0 };
            ranges.push(statement.address..statement.end() + prefetched);
            if let (Operation::Jsr, Some(target)) = (statement.operation, statement.fixed_target())
            {
                let target = target & assumptions.address_mask;
                ranges.push(target..target + QUEUE);
            }
        }
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        ranges
    }
}
