//! Chooses what to translate together, and cuts it into trees.
//!
//! A tree is entered only at its head, and branches but never joins. So within it the cost of
//! every path is known, and guest registers can stay in host registers.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use super::assumptions::{Assumptions, QUEUE};
use super::profile::Profile;
use super::timing::leading_idle_clocks;
use crate::isa::instruction::{Condition, ExtendedOp, Operand, Operation, UnaryOp};
use crate::isa::statement::Statement;

/// Compile time grows faster than size beyond this many instructions.
const LARGEST_REGION: usize = 4000;
/// A path is cut after this many instructions, which bounds what is interpreted around an event.
const LONGEST_PATH: usize = 64;

pub(super) struct Node {
    pub(super) statement: Statement,
    /// Where it may lead; for a computed jump, where it has led, most often first.
    pub(super) successors: Vec<u32>,
}

pub(super) struct Region {
    pub(super) nodes: BTreeMap<u32, Node>,
    pub(super) heads: BTreeSet<u32>,
}

impl Statement {
    pub(super) fn end(&self) -> u32 {
        self.address + self.length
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

    fn is_computed_jump(&self) -> bool {
        !self.falls_through() && self.fixed_target().is_none()
    }

    fn reads_flags(&self) -> bool {
        use Operation::*;
        matches!(self.operation, Bcc(_) | Dbcc(_) | Scc(_) | Extended(_))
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

/// The instruction at `address`, if it can be translated and fetches only from the window.
fn translatable(address: u32, memory: &[u8], assumptions: &Assumptions) -> Option<Statement> {
    let statement = Statement::read(address, memory.get(address as usize..)?)?;
    let fetches = [Some(statement.end()), statement.fixed_target()];
    let in_window = fetches.into_iter().flatten().all(|next| assumptions.can_fetch(next));
    (in_window && statement.has_translation()).then_some(statement)
}

impl Region {
    /// The leading idle clocks for which the first stall of the tree at `head` is prepaid.
    pub(super) fn prepaid_at(&self, head: u32, assumptions: &Assumptions) -> Option<u8> {
        let statement = assumptions.has_stalls().then(|| &self.nodes[&head].statement)?;
        leading_idle_clocks(statement, assumptions.timing)
    }

    /// The warm code that can be reached from `seed` without passing an existing entry.
    pub(super) fn grow(
        seed: u32,
        memory: &[u8],
        profile: &Profile,
        assumptions: &Assumptions,
    ) -> Self {
        let mut nodes = BTreeMap::new();
        let mut queue = VecDeque::from([seed]);
        while let Some(address) = queue.pop_front().filter(|_| nodes.len() < LARGEST_REGION) {
            if nodes.contains_key(&address) || !profile.is_warm(address) {
                continue;
            }
            let Some(statement) = translatable(address, memory, assumptions) else { continue };
            let successors = if statement.is_computed_jump() {
                profile.targets(address)
            } else {
                statement.fixed_successors()
            };
            // Straight code stays together when the region fills up.
            match successors[..] {
                [only] => queue.push_front(only),
                _ => queue.extend(&successors),
            }
            nodes.insert(address, Node { statement, successors });
        }
        let mut region = Self { nodes, heads: BTreeSet::new() };
        region.choose_heads(seed);
        region
    }

    pub(super) fn single(address: u32, memory: &[u8], assumptions: &Assumptions) -> Option<Self> {
        let node =
            Node { statement: translatable(address, memory, assumptions)?, successors: vec![] };
        Some(Self { nodes: [(address, node)].into(), heads: [address].into() })
    }

    fn choose_heads(&mut self, seed: u32) {
        let mut reached = BTreeSet::new();
        let mut heads = BTreeSet::from([seed]);
        for node in self.nodes.values() {
            let by_lookup = node.statement.is_computed_jump() && node.successors.len() > 1;
            heads
                .extend(node.successors.iter().filter(|&&next| !reached.insert(next) || by_lookup));
        }
        heads.retain(|head| self.nodes.contains_key(head));

        let mut paths: Vec<_> = heads.iter().map(|&head| (head, 1)).collect();
        while let Some((address, length)) = paths.pop() {
            for &next in &self.nodes[&address].successors {
                let Some(node) = self.nodes.get(&next).filter(|_| !heads.contains(&next)) else {
                    continue;
                };
                // Flags are slow to read across a cut, so a cut waits a little for a better place.
                let limit = LONGEST_PATH + if node.statement.reads_flags() { 8 } else { 0 };
                if length >= limit {
                    heads.insert(next);
                }
                paths.push((next, if length >= limit { 1 } else { length + 1 }));
            }
        }
        self.heads = heads;
    }

    /// The bytes that must not change under it: its instructions, and what they prefetch before
    /// their last write. Sorted, with neighbours joined.
    pub(super) fn footprint(&self, assumptions: &Assumptions) -> Vec<Range<u32>> {
        let mut ranges = Vec::new();
        for Node { statement, .. } in self.nodes.values() {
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
