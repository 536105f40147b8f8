//! The chain of calls that is in progress. Each different chain has a number.

use std::collections::HashMap;

use emu_core::Address;

/// Past this many chains, or this depth, a new one counts as its caller's.
const CONTEXT_LIMIT: usize = 50_000;
const DEPTH_LIMIT: usize = 64;
/// In bytes. An interrupt returns to the very instruction.
const LONGEST_CALL: u32 = 6;

/// A chain of calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Context(u32);

#[derive(Debug)]
struct Frame {
    context: Context,
    /// Where its return address lies.
    level: u32,
    site: u32,
    entry: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Calls {
    /// For each context but the empty one, its caller's and the address of the call.
    links: Vec<(Context, u32)>,
    numbers: HashMap<(Context, u32), Context>,
    frames: Vec<Frame>,
}

impl Calls {
    #[inline]
    pub(crate) fn current(&self) -> Context {
        self.frames.last().map_or(Context(0), |frame| frame.context)
    }

    /// The call at `site` has left its return address at `level`. `last` belongs to the site.
    #[inline]
    pub(crate) fn call(
        &mut self,
        site: u32,
        entry: u32,
        level: u32,
        last: &mut Option<(Context, Context)>,
    ) {
        // A call that had its return address there was left by a long jump.
        let deeper = self.frames.iter().rev().take_while(|frame| frame.level <= level);
        if let Some((above, _)) =
            deeper.enumerate().filter(|(_, frame)| frame.level == level).last()
        {
            self.frames.truncate(self.frames.len() - above - 1);
        }
        self.push(site, entry, level, last);
    }

    /// A jump to the start of a function is a tail call, unless it leads back.
    pub(crate) fn jump(&mut self, site: u32, entry: u32, last: &mut Option<(Context, Context)>) {
        let level = self.frames.last().map_or(u32::MAX, |frame| frame.level);
        let mut peers = self.frames.iter().rev().take_while(|frame| frame.level == level);
        match peers.position(|frame| frame.entry == entry) {
            Some(above) => self.frames.truncate(self.frames.len() - above),
            None => self.push(site, entry, level, last),
        }
    }

    /// Control has come to `pc`. If a call returns there, it ends with all that it made.
    ///
    /// The stack pointer alone does not tell, as a ROM's handlers have a stack of their own.
    #[inline]
    pub(crate) fn unwind(&mut self, pc: u32, sp: u32) {
        let returns =
            |frame: &Frame| frame.level < sp && pc.wrapping_sub(frame.site) <= LONGEST_CALL;
        let mut frames = self.frames.iter().rev().take(DEPTH_LIMIT);
        if let Some(above) = frames.position(returns) {
            self.frames.truncate(self.frames.len() - above - 1);
        }
    }

    /// The addresses of the calls, the innermost first.
    pub(crate) fn callers(&self, context: Context) -> Vec<Address> {
        let link = |context: Context| self.links.get(context.0.checked_sub(1)? as usize);
        let links = std::iter::successors(link(context), |(caller, _)| link(*caller));
        links.map(|&(_, site)| Address(site)).collect()
    }

    #[inline]
    fn push(&mut self, site: u32, entry: u32, level: u32, last: &mut Option<(Context, Context)>) {
        let caller = self.current();
        let context = match *last {
            Some((known, context)) if known == caller => context,
            _ => last.insert((caller, self.number(caller, site))).1,
        };
        self.frames.push(Frame { context, level, site, entry });
    }

    fn number(&mut self, caller: Context, site: u32) -> Context {
        if let Some(&known) = self.numbers.get(&(caller, site)) {
            return known;
        }
        // Recursion leads back to the context that this call made before.
        let link = |context: Context| self.links.get(context.0.checked_sub(1)? as usize);
        let chain = || std::iter::successors(Some(caller), |&context| Some(link(context)?.0));
        let earlier = chain().find(|&context| link(context).is_some_and(|link| link.1 == site));
        let context = match earlier {
            Some(earlier) => earlier,
            None if self.links.len() >= CONTEXT_LIMIT || chain().count() > DEPTH_LIMIT => {
                return caller;
            }
            None => {
                self.links.push((caller, site));
                Context(self.links.len() as u32)
            }
        };
        self.numbers.insert((caller, site), context);
        context
    }
}
