//! The system manager: an application's start and end, its globals and stack, and trap patches.

use emu_core::Address;

use crate::hle::abort::{Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::costs::Term;
use crate::hle::globals::Globals;
use crate::hle::state::heap::{APPLICATION, Heap};
use crate::hle::state::task::info;
use crate::hle::value::{NULL, Value};
use crate::hle::{Os, stubs};
use crate::{FaultKind, FourCc, Trap};

routines! {
    SysAppStartup: start_up,
    SysAppExit: exit,
    SysCurAppDatabase: current_database,
    SysGetStackInfo: stack_info,
    SysSetA5: |os: &mut Os, value: u32| Ok(replace_a5(os, value)),
    SysGetTrapAddress: trap_address,
    SysSetTrapAddress: set_trap_address,
    SysRandom: random,
    SysReset: |_: &mut Os| Outcome::<()>::Err(FaultKind::Reset("SysReset").into()),
}

const DATA: FourCc = FourCc(*b"data");
const NEW_GLOBALS: u16 = 0x04;
const DATA_RELOCATED: u16 = 0x80;

fn replace_a5(os: &mut Os, value: u32) -> u32 {
    let old = os.registers().a(5);
    os.registers().set_a(5, value);
    old
}

/// The handle of one of the running application's resources, or null.
fn own_resource(os: &mut Os, kind: FourCc, id: u16) -> Address {
    let stored = os.store.by_id(os.task().database).ok();
    stored.and_then(|stored| stored.resource(kind, id)).unwrap_or(NULL)
}

fn start_up(os: &mut Os, info_out: Address, old_a5_out: Address, globals_out: Address) -> Outcome {
    let record = os.task().info;
    os.store(info_out, record)?;
    let flags: u16 = os.load(record + info::FLAGS)?;
    if flags & NEW_GLOBALS == 0 {
        return Ok(());
    }

    let [sizes, code, data] = [(FourCc::CODE, 0), (FourCc::CODE, 1), (DATA, 0)]
        .map(|(kind, id)| own_resource(os, kind, id));
    let (above, below) = match os.contents(sizes).map(<[u8]>::as_chunks) {
        Some((&[above, below, ..], _)) => (u32::from_bytes(above), u32::from_bytes(below)),
        _ => (0, 0),
    };
    // The long at A5 belongs to the system, and A5 must be even.
    let below = below.saturating_add(below % 2);
    let size = below.saturating_add(above.max(4));
    let chunk = os.heaps.new_fixed(os.machine.ram_mut(), Heap::Dynamic, size, APPLICATION);
    let chunk = chunk.ok_or(Code::MemNotEnoughSpace)?;
    let a5 = chunk + below;

    let mut bytes = vec![0; size as usize];
    bytes[below as usize..][..4].copy_from_slice(&record.to_bytes());
    if let Some(packed) = os.contents(data) {
        let code = os.heaps.by_handle(code).map_or(0, |code| code.address.0);
        let unpacked =
            Globals { bytes: &mut bytes, below_a5: below }.initialise(packed, [a5.0, code]);
        unpacked.map_err(Misuse::Globals)?;
    }
    os.write_own(chunk, &bytes);

    let old_a5 = replace_a5(os, a5.0);
    os.store(old_a5_out, old_a5)?;
    os.store(globals_out, chunk)?;
    os.store(record + info::GLOBALS, chunk)?;
    os.store(record + info::GLOBALS_END, chunk + (size - 1))?;
    os.store(record + info::A5, a5)?;
    os.store(record + info::FLAGS, flags | DATA_RELOCATED)
}

fn exit(os: &mut Os, _info: Address, old_a5: u32) -> Outcome {
    os.check_heap()?;
    os.heaps.free_application_chunks();
    os.close_application_databases();
    replace_a5(os, old_a5);
    Ok(())
}

fn current_database(os: &mut Os, card_out: Address, id_out: Address) -> Outcome {
    os.store(card_out, 0_u16)?;
    os.store(id_out, os.task().database)
}

fn stack_info(os: &mut Os, start_out: Address, end_out: Address) -> Outcome<bool> {
    let stack = os.task().stack.clone();
    os.store_if_wanted(start_out, stack.start)?;
    os.store_if_wanted(end_out, stack.end - 1)?;
    Ok(stack.contains(&os.sp()))
}

fn system_trap(word: u16) -> Result<Trap, Code> {
    let trap = Trap::from_word(word);
    trap.library_function().map_or(Ok(trap), |_| Err(Code::SysParamErr))
}

fn trap_address(os: &mut Os, word: u16) -> Outcome<Address> {
    let trap = system_trap(word).unwrap_or_else(|_| Trap::named("SysUnimplemented"));
    Ok(os.patches.get(&trap).copied().unwrap_or(stubs::routine(trap)))
}

fn set_trap_address(os: &mut Os, word: u16, routine: Address) -> Outcome {
    let trap = system_trap(word)?;
    if routine == stubs::routine(trap) {
        os.patches.remove(&trap);
    } else {
        os.patches.insert(trap, routine);
    }
    Ok(())
}

fn random(os: &mut Os, seed: u32) -> Outcome<u16> {
    if seed != 0 {
        os.charge_instead(Term::RandomSeed);
        os.services.random_state = seed;
    }
    let state = &mut os.services.random_state;
    *state = state.wrapping_mul(22_695_477).wrapping_add(1);
    Ok((*state >> 16) as u16 & 0x7FFF)
}
