//! Cuts a region into trees.
//!
//! A tree is entered only at its head, and branches but never joins. So within it the cost of every
//! path is known, and so is much about its values. A short stretch after a join is repeated on each
//! way in, which lets most loops be a single tree.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::effects::DeadFlags;
use super::region::{Grain, Region};

/// A path is cut after this many instructions, which bounds what is interpreted after an event.
const LONGEST_PATH: usize = 48;
const LARGEST_TREE: usize = 150;
/// The instructions that may be repeated to avoid a head at one join.
const MOST_COPIED: usize = 32;
/// A loop that is a small tree is repeated in line, up to this size and this number of times.
const UNROLLED_SIZE: usize = 48;
const MOST_REPEATS: usize = 7;
/// A loop without an inner branch is made a small tree, if it is at most this long.
const LONGEST_PLAIN_LOOP: usize = 16;
/// How many instructions further on a cut may be moved, to where the flags are dead.
const LEEWAY: usize = 12;
/// How many of a loop's instructions are considered for its head.
const CANDIDATES: usize = 40;
/// A search that cuts each loop at its best place may leave others, which share parts of it.
const CHOOSY_SEARCHES: usize = 3;
/// An instruction of fine code costs as much to compile as so many in a tree.
const FINE_WEIGHT: usize = 3;

/// Of the tree that would grow from one instruction.
#[derive(Clone, Copy, Default)]
struct Shape {
    size: usize,
    depth: usize,
}

impl Region {
    pub(super) fn cut_into_trees(&mut self) {
        for node in self.nodes.values().filter(|node| node.statement.is_computed_jump()) {
            let targets = node.successors.iter().filter(|next| self.nodes.contains_key(next));
            self.heads.extend(targets.filter(|_| node.successors.len() > 1));
        }
        let order = (0..).find_map(|search| self.cut_loops(search < CHOOSY_SEARCHES));
        let exits = Vec::from_iter(self.heads.iter().filter_map(|&head| self.only_exit(head)));
        self.heads.extend(exits);
        self.cut_by_size(&order.expect("the search goes on until it has one"));
    }

    /// Where a short loop leads when it ends, if it has no other branch.
    fn only_exit(&self, head: u32) -> Option<u32> {
        let (mut address, mut exit) = (head, None);
        for _ in 0..LONGEST_PLAIN_LOOP {
            let node = &self.nodes[&address];
            address = node.usual_successor()?;
            for &other in node.successors.iter().filter(|&&own| own != address) {
                exit = exit.is_none().then_some(Some(other))?;
            }
            if !self.is_in_tree(address) {
                return exit.filter(|&own| address == head && self.is_in_tree(own));
            }
        }
        None
    }

    /// The cost of compiling it, as a number of instructions in a tree.
    pub(super) fn weight(&self, grain: Grain) -> usize {
        let trees = self.sizes.iter().map(|(&head, size)| size * (1 + self.repeats(head)));
        trees.sum::<usize>() + if grain == Grain::Fine { FINE_WEIGHT * self.nodes.len() } else { 0 }
    }

    /// How often the tree is repeated in line, if its usual way leads back to its head.
    pub(super) fn repeats(&self, head: u32) -> usize {
        let way = std::iter::successors(Some(head), |own| self.nodes.get(own)?.usual_successor());
        let is_loop = way.skip(1).find(|own| self.heads.contains(own)) == Some(head);
        if is_loop {
            (UNROLLED_SIZE / self.sizes[&head]).saturating_sub(1).min(MOST_REPEATS)
        } else {
            0
        }
    }

    fn is_in_tree(&self, address: u32) -> bool {
        self.nodes.contains_key(&address) && !self.heads.contains(&address)
    }

    /// The instructions from `address` for as long as there is one way on, and no head.
    fn straight_from(&self, address: u32) -> impl Iterator<Item = u32> {
        let next = |own: &u32| {
            let node = &self.nodes[own];
            let &[next] = &node.successors[..] else { return None };
            (self.is_in_tree(next) && !node.statement.is_computed_jump()).then_some(next)
        };
        std::iter::successors(Some(address), next).take(LEEWAY)
    }

    /// The flags that a tree at `address` overwrites before it can read them or leave.
    pub(super) fn dead_flags_at(&self, address: u32) -> DeadFlags {
        let statements = self.straight_from(address).map(|own| &self.nodes[&own].statement);
        let overwritten = statements.map_while(|statement| statement.flags_surely_overwritten());
        overwritten.fold(DeadFlags::default(), |all, own| DeadFlags {
            codes: all.codes || own.codes,
            extend: all.extend || own.extend,
        })
    }

    /// The first of the best of these places for a head. Flags are slow to store before one, and
    /// slower to read after it.
    fn best_cut(&self, places: impl Iterator<Item = u32>) -> usize {
        let merit = |address| {
            let mut statements = self.straight_from(address).map(|own| &self.nodes[&own].statement);
            let first_to_care = statements.find(|statement| !statement.keeps_codes());
            (!first_to_care.is_some_and(|own| own.reads_flags()), self.dead_flags_at(address))
        };
        places.enumerate().min_by_key(|&(_, own)| Reverse(merit(own))).map_or(0, |own| own.0)
    }

    /// Searches depth first, and puts a head on each loop that it meets. If there was none, it returns
    /// the instructions with each one after those that follow it in its tree.
    fn cut_loops(&mut self, is_choosy: bool) -> Option<Vec<u32>> {
        let (mut order, heads_before) = (Vec::new(), self.heads.len());
        // An instruction's depth, for as long as it is on the path.
        let mut seen = FxHashMap::<u32, Option<usize>>::default();
        for root in Vec::from_iter(self.entries()) {
            if seen.contains_key(&root) {
                continue;
            }
            seen.insert(root, Some(0));
            let (mut path, mut cuts) = (vec![(root, 0)], Vec::<usize>::new());
            while let Some((address, tried)) = path.last_mut() {
                let node = &self.nodes[address];
                let mut successors =
                    node.usual_successor().into_iter().chain(node.successors.iter().copied());
                let Some(next) = successors.nth(std::mem::replace(tried, *tried + 1)) else {
                    seen.insert(*address, None);
                    order.push(*address);
                    path.pop();
                    cuts.pop_if(|depth| *depth == path.len());
                    continue;
                };
                match seen.get(&next) {
                    _ if !self.is_in_tree(next) => {}
                    None => {
                        seen.insert(next, Some(path.len()));
                        path.push((next, 0));
                    }
                    Some(Some(_)) if !is_choosy => _ = self.heads.insert(next),
                    Some(&Some(start)) if cuts.last().is_none_or(|&cut| cut < start) => {
                        let places = path[start..].iter().take(CANDIDATES).map(|own| own.0);
                        let cut = start + self.best_cut(places);
                        self.heads.insert(path[cut].0);
                        cuts.push(cut);
                    }
                    Some(_) => {}
                }
            }
        }
        (self.heads.len() == heads_before).then_some(order)
    }

    fn cut_by_size(&mut self, order: &[u32]) {
        let mut ways_in = FxHashMap::<u32, usize>::default();
        for &next in self.nodes.values().flat_map(|node| &node.successors) {
            *ways_in.entry(next).or_default() += 1;
        }
        let mut shapes = FxHashMap::<u32, Shape>::default();
        for &address in order {
            let inside =
                self.nodes[&address].successors.iter().filter(|&&next| self.is_in_tree(next));
            let mut shape =
                inside.map(|next| shapes[next]).fold(Shape { size: 1, depth: 1 }, |all, own| {
                    Shape { size: all.size + own.size, depth: all.depth.max(own.depth + 1) }
                });
            let copies = ways_in.get(&address).map_or(0, |ways| ways - 1);
            let is_too_large = shape.depth >= LONGEST_PATH
                || shape.size > LARGEST_TREE
                || shape.size * copies > MOST_COPIED;
            if is_too_large && !self.heads.contains(&address) {
                let way = Vec::from_iter(self.straight_from(address));
                let steps = self.best_cut(way.iter().copied());
                self.heads.insert(way[steps]);
                for (left, own) in (1..).zip(way[..steps].iter().rev()) {
                    shape = Shape { size: left, depth: left };
                    shapes.insert(*own, shape);
                }
            }
            shapes.insert(address, shape);
        }
        self.sizes = self.entries().map(|entry| (entry, shapes[&entry].size)).collect();
    }
}
