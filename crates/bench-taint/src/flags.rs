//! The condition codes, as bits of the CCR, and which conditions on them are secret.

use emu_core::isa::instruction::Condition;

use crate::value::Value;

pub(crate) const C: u32 = 1;
pub(crate) const V: u32 = 2;
pub(crate) const Z: u32 = 4;
pub(crate) const N: u32 = 8;
pub(crate) const X: u32 = 16;
pub(crate) const ALL: u32 = 31;

/// One flag of `ccr`, as 0 or 1.
#[inline(always)]
pub(crate) fn flag(ccr: Value, which: u32) -> Value {
    Value::new((ccr.bits & which != 0) as u32, (ccr.secret & which != 0) as u32)
}

/// 1 where the condition holds.
#[inline]
pub(crate) fn test(condition: Condition, ccr: Value) -> Value {
    use Condition::*;
    let of = |which| flag(ccr, which);
    let unnegated = match condition {
        True | False => Value::ZERO,
        Hi | Ls => of(C).or(of(Z)),
        Cc | Cs => of(C),
        Ne | Eq => of(Z),
        Vc | Vs => of(V),
        Pl | Mi => of(N),
        Ge | Lt => of(N).xor(of(V)),
        Gt | Le => of(N).xor(of(V)).or(of(Z)),
    };
    // Each even code is the opposite of the odd one after it.
    Value::new(unnegated.bits ^ !(condition as u32) & 1, unnegated.secret)
}
