//! Time, features, libraries, errors, the application itself and its interface.

use palmos_hle::FourCc;

use super::Case;
use super::twins::{Each, Part, Twins};
use crate::guest::{CREATOR, NULL, RTS, SYSTEM_CALL, bytes, trap};
use crate::libraries::adder;

const SYSTEM: FourCc = FourCc(*b"psys");
const ADDER: FourCc = FourCc(*b"Addr");

pub(super) const CASES: &[Case] = &[
    ("the calendar", calendar),
    ("features", features),
    ("libraries", libraries),
    ("long jumps", long_jumps),
    ("trap addresses", trap_addresses),
    ("drawing", drawing),
    ("the clock", |t| {
        // Or every application would be told of the change, this one included.
        let ignore = t.data(&bytes(&[RTS]));
        probe!(t, Word = SysSetTrapAddress(trap("SysBroadcastActionCode"), ignore));
        probe!(t, Word = SysTicksPerSecond());
        probe!(t, Nothing = TimSetSeconds(t.random.u32(3_000_000_000..3_900_000_000)));
        probe!(t, Long = TimGetSeconds());
    }),
    ("the date at the start", |t| _ = probe!(t, Long = TimGetSeconds())),
    ("sleeping", |t| (0..4).for_each(|_| sleep(t.random.i32(1..9), t))),
    ("sleeping for no time", |t| sleep(0, t)),
    ("sleeping for a negative time", |t| sleep(-1, t)),
    ("auto-off", |t| {
        for _ in 0..3 {
            probe!(t, Word = SysSetAutoOffTime(t.random.u16(60..)));
            probe!(t, Word = EvtResetAutoOffTimer());
        }
    }),
    ("random numbers", |t| {
        for seed in [t.random.u32(1..), 0, 0, u32::MAX, 0] {
            probe!(t, Word = SysRandom(seed));
        }
    }),
    ("random numbers without a seed", |t| _ = probe!(t, Word = SysRandom(0))),
    ("the system's features", |t| {
        for number in (0..40_u16).filter(|&number| number != 4) {
            probe!(t, Word = FtrGet(SYSTEM, number, t.buffer(4)));
        }
        for (creator, number) in
            [b"irda", b"modm", b"netl", b"smgr", b"tsml"].iter().flat_map(|c| [(c, 0_u16), (c, 1)])
        {
            probe!(t, Word = FtrGet(FourCc(**creator), number, t.buffer(4)));
        }
    }),
    ("the system's ciphers", |t| _ = probe!(t, Word = FtrGet(SYSTEM, 4_u16, t.buffer(4)))),
    ("replacing a system feature", |t| {
        probe!(t, Word = FtrSet(SYSTEM, 1_u16, 7));
        probe!(t, Word = FtrGet(SYSTEM, 1_u16, t.buffer(4)));
    }),
    ("empty feature memory", |t| _ = probe!(t, Word = FtrPtrNew(CREATOR, 1_u16, 0, t.buffer(4)))),
    ("large feature memory", |t| {
        probe!(t, Word = FtrPtrNew(CREATOR, 1_u16, 70_000, t.buffer(4)));
    }),
    ("an entry point that refuses", |t| {
        let (none, found) = (t.buffer(2), t.unchecked(&[0; 2]));
        probe!(t, Word = SysLibInstall(t.data(&adder(7)), none));
        probe!(t, Word = SysLibFind(t.text("Adder"), found));
    }),
    ("the running application", |t| {
        let (card, id, name) = (t.buffer(2), t.unchecked(&[0; 4]), t.text(crate::guest::NAME));
        probe!(t, Word = SysCurAppDatabase(card, id));
        let found = probe!(t, Id = DmFindDatabase(0_u16, name));
        t.compare_identity(t.long_at(id), found);

        let old = probe!(t, Id = SysSetA5(0x1234));
        probe!(t, Long = SysSetA5(old));
    }),
    ("starting and ending", |t| {
        let out = t.unchecked(&[0; 12]);
        probe!(t, Word = SysAppStartup(out, out + 4, out + 8));
        let [info, old_a5, globals] = [0, 4, 8].map(|offset| t.long_at(out + offset));
        t.compare_bytes(info, 2);
        t.compare_bytes(info + 6, 2);
        probe!(t, Long = MemPtrSize(globals));
        probe!(t, Word = SysAppExit(info, old_a5, globals));
    }),
    ("the stack", |t| {
        let out = t.unchecked(&[0; 8]);
        probe!(t, Truth = SysGetStackInfo(out, out + 4));
        let [start, end] = [out, out + 4].map(|out| t.long_at(out));
        t.compare("size", [0, 1].map(|side| end.0[side] - start.0[side]));
    }),
    ("scratch registers", |t| {
        // moveq #7,d1; trap; move.l d1,d0
        let code = [0x7207, SYSTEM_CALL, trap("SysTicksPerSecond"), 0x2001];
        let d1 = t.execute("SysTicksPerSecond", Part::Nothing, &code, &[]);
        t.compare("D1 is kept", d1.0.map(|d1| d1 == 7));
    }),
    ("a reset", |t| _ = probe!(t, Nothing = SysReset())),
    ("a fatal alert", |t| _ = probe!(t, Nothing = SysFatalAlert(t.text("no")))),
    ("a failed assertion", |t| {
        probe!(t, Nothing = ErrDisplayFileLineMsg(t.text("Main.c"), 1_u16, t.text("no")));
    }),
    ("a throw without a try", |t| _ = probe!(t, Nothing = ErrThrow(1))),
    ("polling for events", |t| {
        let event = t.unchecked(&[0xEE; 24]);
        probe!(t, Nothing = EvtGetEvent(event, 0));
        t.compare_bytes(event, 2);
        probe!(t, Truth = SysHandleEvent(event));
    }),
    ("waiting for an event", |t| {
        let event = t.unchecked(&[0xEE; 24]);
        probe!(t, Nothing = EvtGetEvent(event, 5));
        t.compare_bytes(event, 2);
    }),
    ("an alert", |t| {
        const SYSTEM_ALERT: u16 = 10_024;
        let text = t.text("a");
        probe!(t, Word = FrmCustomAlert(SYSTEM_ALERT, text, text, text));
    }),
    ("the display", |t| {
        probe!(t, Word = HwrDisplaySleep(false, false));
        probe!(t, Word = HwrDisplayWake());
    }),
    ("the host", |t| _ = probe!(t, Long = HostControl(0x0101_u16))),
];

/// The first sleep ends just after a tick, so that the second is counted from there.
fn sleep(ticks: i32, t: &mut Twins) {
    probe!(t, Word = SysTaskDelay(1));
    let before = t.ticks();
    probe!(t, Word = SysTaskDelay(ticks));
    if ticks <= 0 {
        return;
    }
    let after = t.ticks();
    t.compare("ticks", [0, 1].map(|side| after.0[side].wrapping_sub(before.0[side])));
}

fn calendar(t: &mut Twins) {
    const LAST_DAY_OF_2031: u32 = 46_751 * 86_400;
    let date = t.buffer(14);
    for edge in [0, LAST_DAY_OF_2031 - 1, LAST_DAY_OF_2031 + 4000, u32::MAX] {
        for seconds in [edge, t.random.u32(..), t.random.u32(..), t.random.u32(..)] {
            probe!(t, Nothing = TimSecondsToDateTime(seconds, date));
            probe!(t, Long = TimDateTimeToSeconds(date));
        }
    }
}

fn features(t: &mut Twins) {
    let creators = [t.random_code(), t.random_code()];
    for _ in 0..20 {
        let (creator, number) = (creators[t.random.usize(..2)], t.random.u16(..2));
        match t.random.u8(..3) {
            0 => probe!(t, Word = FtrSet(creator, number, t.random.u32(..))),
            1 => probe!(t, Word = FtrUnregister(creator, number)),
            _ => probe!(t, Word = FtrGet(creator, number, t.buffer(4))),
        };
    }
    let out = t.unchecked(&[0; 8]);
    probe!(t, Word = FtrPtrNew(CREATOR, 9_u16, t.random.u32(1..5000), out));
    probe!(t, Word = FtrGet(CREATOR, 9_u16, out + 4));
    t.compare_identity(t.long_at(out), t.long_at(out + 4));
    probe!(t, Long = MemPtrSize(t.long_at(out)));
    probe!(t, Word = MemPtrHeapID(t.long_at(out)));
    (0..2).for_each(|_| _ = probe!(t, Word = FtrPtrFree(CREATOR, 9_u16)));
}

/// The ROM's own libraries take the first reference numbers, so those are not compared.
fn libraries(t: &mut Twins) {
    let (name, reference, found) = (t.text("Adder"), t.unchecked(&[0; 4]), t.unchecked(&[0; 4]));
    let none = t.buffer(2);
    probe!(t, Word = SysLibFind(name, none));
    probe!(t, Word = SysLibLoad(FourCc::LIBRARY, t.random_code(), none));
    probe!(t, Word = SysLibRemove(0xFFFF_u16));
    for is_loaded in [true, false] {
        match is_loaded {
            true => probe!(t, Word = SysLibLoad(FourCc::LIBRARY, ADDER, reference)),
            false => probe!(t, Word = SysLibInstall(t.data(&adder(0)), reference)),
        };
        probe!(t, Word = SysLibFind(name, found));
        t.compare_identity(t.long_at(found), t.long_at(reference));
        probe!(t, Word = SysLibFind(t.text("adder"), none));
        let entry = probe!(t, Pointer = SysLibTblEntry(t.word_at(reference)));
        for field in [0, 4, 8, 12] {
            t.compare_identity(t.long_at(entry + field), Each::default());
        }
        probe!(t, Word = SysLibRemove(t.word_at(reference)));
        probe!(t, Word = SysLibFind(name, none));
    }
}

fn long_jumps(t: &mut Twins) {
    let (frame, value) = (t.unchecked(&[0; 56]), t.random.u16(1..));
    #[rustfmt::skip]
    let jump = [
        0x7E05, SYSTEM_CALL, trap("ErrSetJump"),        // moveq #5,d7
        0x4A40, 0x6606,                                 // tst.w d0; bne 1f
        0x7E09, SYSTEM_CALL, trap("ErrLongJump"),       // moveq #9,d7
        0xD047,                                         // 1: add.w d7,d0
    ];
    probe!(t, Word = ErrSetJump(frame + 4));
    t.execute("ErrLongJump", Part::Word, &jump, &[(frame + 4).into(), value.into()]);

    let head = probe!(t, Pointer = ErrExceptionList());
    t.compare_bytes(head, 4);
    t.store(head, frame);
    #[rustfmt::skip]
    let throw = [
        SYSTEM_CALL, trap("ErrSetJump"),
        0x4A40, 0x6608,                                 // tst.w d0; bne 1f
        0x4878, value, SYSTEM_CALL, trap("ErrThrow"),   // pea value; 1:
    ];
    t.execute("ErrThrow", Part::Word, &throw, &[(frame + 4).into()]);
    t.compare_bytes(frame + 52, 4);
}

fn trap_addresses(t: &mut Twins) {
    let (word, patch) = (trap("SysTicksPerSecond"), t.data(&bytes(&[0x7007, RTS])));
    let original = probe!(t, Pointer = SysGetTrapAddress(word));
    for routine in [patch, original] {
        probe!(t, Word = SysSetTrapAddress(word, routine));
        probe!(t, Pointer = SysGetTrapAddress(word));
        probe!(t, Word = SysTicksPerSecond());
    }
    probe!(t, Pointer = SysGetTrapAddress(0xA805_u16));
    probe!(t, Word = SysSetTrapAddress(0xA805_u16, patch));
}

/// The HLE has no screen, so these only have to return.
fn drawing(t: &mut Twins) {
    let (rectangle, text) = (t.buffer(8), t.text("text"));
    let [x, y, width, height] = [(); 4].map(|()| t.random.u16(..80));
    probe!(t, Nothing = RctSetRectangle(rectangle, x, y, width, height));
    probe!(t, Nothing = WinEraseRectangle(rectangle, 0_u16));
    probe!(t, Nothing = WinCopyRectangle(NULL, NULL, rectangle, y, x, 0_u8));
    probe!(t, Nothing = WinDrawChars(text, 4_u16, x, y));
    probe!(t, Nothing = WinDrawChar(0x61_u16, x, y));
    probe!(t, Nothing = SndPlaySystemSound(7_u8));
}
