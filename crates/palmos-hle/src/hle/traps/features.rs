//! The feature manager: longs known by a creator and a number.

use emu_core::Address;

use crate::FourCc;
use crate::hle::Os;
use crate::hle::abort::Outcome;
use crate::hle::codes::Code;
use crate::hle::state::heap::{Heap, SYSTEM};
use crate::hle::value::NULL;

routines! {
    FtrGet: get,
    FtrSet: set,
    FtrUnregister: |os: &mut Os, creator, number| take(os, creator, number).map(drop),
    FtrPtrNew: new_pointer,
    FtrPtrFree: free_pointer,
}

/// More than a device has room for. Here they take none of the guest's memory, only the host's.
const MAX_FEATURES: usize = 1 << 16;

fn get(os: &mut Os, creator: FourCc, number: u16, value_out: Address) -> Outcome {
    let value = os.services.features.get(&(creator, number)).copied();
    os.store(value_out, value.unwrap_or(0))?;
    Ok(value.map(drop).ok_or(Code::FtrNoSuchFeature)?)
}

fn set(os: &mut Os, creator: FourCc, number: u16, value: u32) -> Outcome {
    let features = &mut os.services.features;
    if features.len() == MAX_FEATURES && !features.contains_key(&(creator, number)) {
        return Err(Code::MemNotEnoughSpace.into());
    }
    features.insert((creator, number), value);
    Ok(())
}

fn take(os: &mut Os, creator: FourCc, number: u16) -> Outcome<u32> {
    Ok(os.services.features.remove(&(creator, number)).ok_or(Code::FtrNoSuchFeature)?)
}

fn new_pointer(os: &mut Os, creator: FourCc, number: u16, size: u32, out: Address) -> Outcome {
    os.store(out, NULL)?;
    if size == 0 {
        return Err(Code::MemNotEnoughSpace.into());
    }
    let chunk = os.heaps.new_fixed(os.machine.ram_mut(), Heap::Storage, size, SYSTEM);
    let chunk = chunk.ok_or(Code::MemNotEnoughSpace)?;
    os.store(out, chunk)?;
    set(os, creator, number, chunk.0)
}

fn free_pointer(os: &mut Os, creator: FourCc, number: u16) -> Outcome {
    let chunk = Address(take(os, creator, number)?);
    super::memory::free(os, chunk)
}
