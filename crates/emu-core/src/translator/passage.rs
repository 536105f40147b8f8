//! How one tree hands over to the next without going through the frame.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::effects::DeadFlags;
use super::region::Region;

/// As many as the host has left, after the frame, the RAM, the counts and a few temporaries.
const MOST_CARRIED: usize = 7;
/// In instructions. A longer loop gains little.
const LONGEST_LOOP: u32 = 160;

/// What the way into one head may leave undone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Passage {
    /// The registers that arrive in host registers, and whether the frame may lack each one's value.
    pub(super) carried: Vec<(u8, bool)>,
    pub(super) dead_flags: DeadFlags,
    /// Whether the tree may leave before its first instruction, and so needs the idle clocks before it.
    pub(super) may_leave_at_once: bool,
}

impl Region {
    /// `None` if going through the frame is as good.
    pub(super) fn passage_to(&self, head: u32) -> Option<Passage> {
        let (carried, dead_flags) = (self.registers_to_carry(head), self.dead_flags_at(head));
        let may_leave_at_once = self.nodes[&head].statement.flags_surely_overwritten().is_none();
        let is_useful = dead_flags.codes || !carried.is_empty();
        (is_useful && !self.copied.contains(&head)).then_some(Passage {
            carried,
            dead_flags,
            may_leave_at_once,
        })
    }

    /// The registers that the loop through `head` uses most.
    fn registers_to_carry(&self, head: u32) -> Vec<(u8, bool)> {
        let mut uses = [(0, false); 16];
        for address in self.loop_through(head) {
            for (number, changes) in self.nodes[&address].statement.registers() {
                let (count, is_changed) = &mut uses[usize::from(number)];
                (*count, *is_changed) = (*count + 1 + u32::from(changes), *is_changed || changes);
            }
        }
        let mut used: Vec<_> = (0..16).zip(uses).filter(|&(_, (count, _))| count > 0).collect();
        used.sort_by_key(|&(_, (count, _))| Reverse(count));
        used.into_iter()
            .take(MOST_CARRIED)
            .map(|(number, (_, changes))| (number, changes))
            .collect()
    }

    /// The instructions on the shortest way round from `head` to itself, and on ways a little longer.
    fn loop_through(&self, head: u32) -> Vec<u32> {
        let mut predecessors = FxHashMap::<u32, Vec<u32>>::default();
        let onward = distances(head, |address| {
            let mut successors = self.nodes[&address].successors.clone();
            successors.retain(|next| self.nodes.contains_key(next));
            successors.iter().for_each(|&next| predecessors.entry(next).or_default().push(address));
            successors
        });
        let last_steps = predecessors.get(&head).into_iter().flatten();
        let Some(shortest) = last_steps.map(|last| onward[last] + 1).min() else { return vec![] };
        let back =
            distances(head, |address| predecessors.get(&address).cloned().unwrap_or_default());
        let is_near = |(address, rest): &(u32, u32)| onward[address] + rest <= shortest * 3 / 2 + 4;
        back.into_iter().filter(is_near).map(|(address, _)| address).collect()
    }
}

/// The fewest steps from `start` to each instruction within [`LONGEST_LOOP`].
fn distances(start: u32, mut neighbours: impl FnMut(u32) -> Vec<u32>) -> FxHashMap<u32, u32> {
    let (mut found, mut queue) = (FxHashMap::from_iter([(start, 0)]), VecDeque::from([(start, 0)]));
    while let Some((address, distance)) = queue.pop_front().filter(|&(_, own)| own < LONGEST_LOOP) {
        for next in neighbours(address) {
            found.entry(next).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    found
}
