//! How one tree hands over to the next without going through the frame.

use std::cmp::Reverse;

use super::effects::DeadFlags;
use super::region::{Node, Region};

/// As many as the host has left, after the budget and a few temporaries.
const MOST_CARRIED: usize = 10;
/// How many instructions ahead the use of registers counts.
const OUTLOOK: usize = 64;

/// What the way into one head may leave undone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Passage {
    /// The registers that arrive in host registers, and whether the frame may lack each one's value.
    pub(super) carried: Vec<(u8, bool)>,
    /// Whether X arrives in one too.
    pub(super) carries_extend: bool,
    pub(super) dead_flags: DeadFlags,
    /// Whether the tree may leave before its first instruction, and so needs the idle clocks before it.
    pub(super) may_leave_at_once: bool,
}

/// What the code ahead does with one register.
#[derive(Clone, Copy, Default)]
struct Prospect {
    /// Sooner uses weigh more.
    weight: usize,
    /// Whether the first of them needs its value.
    is_read: bool,
    is_changed: bool,
}

impl Region {
    pub(super) fn passage_to(&self, head: u32) -> Passage {
        let mut on_extend =
            self.usual_way(head).filter_map(|own| own.statement.reads_or_sets_extend());
        Passage {
            carried: self.registers_to_carry(head),
            carries_extend: on_extend.next() == Some(true),
            dead_flags: self.dead_flags_at(head),
            may_leave_at_once: self.nodes[&head].statement.flags_surely_overwritten().is_none(),
        }
    }

    fn usual_way(&self, head: u32) -> impl Iterator<Item = &Node> {
        let next = move |node: &&Node| {
            self.nodes.get(&node.usual_successor().filter(|&next| next != head)?)
        };
        std::iter::successors(self.nodes.get(&head), next).take(OUTLOOK)
    }

    /// The registers that the usual way on from `head` needs most.
    fn registers_to_carry(&self, head: u32) -> Vec<(u8, bool)> {
        let mut prospects = [Prospect::default(); 16];
        for (nearness, node) in (1..=OUTLOOK).rev().zip(self.usual_way(head)) {
            for (number, changes) in node.statement.registers() {
                let own = &mut prospects[usize::from(number)];
                own.is_read |= own.weight == 0 && !(changes && node.statement.only_sets(number));
                (own.weight, own.is_changed) = (own.weight + nearness, own.is_changed || changes);
            }
        }
        let mut used = Vec::from_iter((0..16).zip(prospects).filter(|(_, own)| own.weight > 0));
        used.sort_by_key(|(_, own)| Reverse((own.is_read, own.weight)));
        used.into_iter().take(MOST_CARRIED).map(|(number, own)| (number, own.is_changed)).collect()
    }
}
