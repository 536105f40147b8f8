//! What a path has stored in RAM, so that loading it again needs no access. Arguments, saved
//! registers and return addresses then stay in host registers.

use emu_codegen::Type::I32;
use emu_codegen::Value;

use super::values::{Values, type_of};
use crate::isa::instruction::Size;

/// Older values would only be spilled.
const MOST_KEPT: usize = 12;

#[derive(Clone, Default)]
pub(super) struct Stored {
    /// All lie at constant distances from this. A store by any other pointer may hit them.
    root: Option<Value>,
    /// Offsets and values, none of which overlap.
    values: Vec<(u32, Value)>,
}

impl Stored {
    pub(super) fn note(&mut self, values: &Values, address: Value, value: Value) {
        let (root, offset) = values.split(address);
        let is_same_root = std::mem::replace(&mut self.root, root) == root;
        self.values.retain(|&(own, old)| {
            let is_apart = offset.wrapping_sub(own) >= values.ty(old).bytes()
                && own.wrapping_sub(offset) >= values.ty(value).bytes();
            is_same_root && is_apart
        });
        if self.values.len() == MOST_KEPT {
            self.values.remove(0);
        }
        self.values.push((offset, value));
    }

    /// The store has passed its checks, and so would a load of any aligned part of it.
    pub(super) fn recall(&self, values: &mut Values, address: Value, size: Size) -> Option<Value> {
        let (_, offset) = Some(values.split(address)).filter(|&(root, _)| root == self.root)?;
        if let Some(whole) = self.part(values, offset, size) {
            return Some(whole);
        }
        let high = self.part(values, offset, Size::Word).filter(|_| size == Size::Long)?;
        let low = self.part(values, offset.wrapping_add(2), Size::Word)?;
        let [high, low] = [high, low].map(|word| values.zero_extend(word, I32));
        let high = values.shift_left_by(high, 16);
        Some(values.or(high, low))
    }

    fn part(&self, values: &mut Values, offset: u32, size: Size) -> Option<Value> {
        let (value, bytes_after) = self.values.iter().find_map(|&(own, value)| {
            let spare = values.ty(value).bytes().checked_sub(size.bytes())?;
            let after = spare.checked_sub(offset.wrapping_sub(own))?;
            after.is_multiple_of(size.bytes()).then_some((value, after))
        })?;
        let shifted = values.shift_right_by(value, 8 * bytes_after);
        Some(values.narrow(shifted, type_of(size)))
    }
}
