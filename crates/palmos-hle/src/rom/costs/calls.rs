//! Routines that have one row each. Allocation is measured at 1 KB, on a heap that is nearly fresh.

use emu_core::Address;
use mc68ez328::Cost;

use super::loops::LENGTH;
use super::probe::{CREATOR, Outcome, Probe, TABLE, minus, slope};
use super::probe::{LIBRARY_FUNCTION, LIBRARY_NAME, LIBRARY_OPEN};
use crate::rom::calls::Argument::{self, Byte, Data, Long, Out, Text, Word};
use crate::rom::calls::{AT_END, CARD, NULL, READ_WRITE};
use crate::{FourCc, Trap};

const SIZE: Argument = Long(1024);
const SMALLER: Argument = Long(512);
const DYNAMIC_HEAP: Argument = Word(0);
const FIRST: Argument = Word(0);
const ROOM: Argument = Data(&[0; 64]);

pub(super) fn measure(probe: &mut Probe) -> Outcome {
    [memory, libraries, system, features, texts, drawing, display, records, resources]
        .into_iter()
        .try_for_each(|group| group(probe))
}

fn memory(probe: &mut Probe) -> Outcome {
    let pointer = Long(probe.measure("MemPtrNew", &[SIZE])?.non_null()?);
    probe.measure("MemPtrSize", &[pointer])?;
    probe.measure("MemPtrHeapID", &[pointer])?;
    probe.measure("MemPtrSetOwner", &[pointer, Word(0)])?.ok()?;
    probe.measure("MemChunkFree", &[pointer])?.ok()?;

    // The first handle also makes the heap's table of handles grow.
    let first = Long(probe.handheld.call("MemHandleNew", &[SIZE])?.non_null()?);
    probe.handheld.call("MemHandleFree", &[first])?.ok()?;
    let handle = Long(probe.measure("MemHandleNew", &[SIZE])?.non_null()?);
    let locked = Long(probe.measure("MemHandleLock", &[handle])?.non_null()?);
    probe.measure("MemHandleLockCount", &[handle])?;
    probe.measure("MemPtrRecoverHandle", &[locked])?.non_null()?;
    probe.measure("MemHandleUnlock", &[handle])?.ok()?;
    probe.measure("MemHandleSize", &[handle])?;
    probe.measure("MemHandleSetOwner", &[handle, Word(0)])?.ok()?;
    let id = Long(probe.measure("MemHandleToLocalID", &[handle])?.d0);
    probe.measure("MemLocalIDKind", &[id])?;
    probe.measure("MemLocalIDToGlobal", &[id, CARD])?.non_null()?;
    probe.measure("MemLocalIDToLockedPtr", &[id, CARD])?.non_null()?;
    probe.measure("MemPtrUnlock", &[locked])?.ok()?;
    probe.measure("MemHandleFree", &[handle])?.ok()?;

    const FIXED: Argument = Word(0x0200);
    let pointer = Long(probe.measure("MemChunkNew", &[DYNAMIC_HEAP, SIZE, FIXED])?.non_null()?);
    probe.typical("MemPtrResize", &[pointer, SMALLER])?.ok()?;
    let handle = Long(probe.handheld.call("MemHandleNew", &[SMALLER])?.non_null()?);
    probe.typical("MemHandleResize", &[handle, SIZE])?.ok()?;
    probe.measure("MemHeapID", &[CARD, FIRST])?;
    probe.measure("MemHeapSize", &[DYNAMIC_HEAP])?;
    probe.typical("MemHeapFreeBytes", &[DYNAMIC_HEAP, Out, Out])?.ok()?;
    probe.typical("MemHeapCompact", &[DYNAMIC_HEAP])?.ok()?;
    probe.measure("MemSemaphoreReserve", &[Byte(1)])?.ok()?;
    probe.measure("MemSemaphoreRelease", &[Byte(1)])?.ok().map(drop)
}

/// Loading and installing include the library's entry point, of five instructions.
fn libraries(probe: &mut Probe) -> Outcome {
    let name = [Text(LIBRARY_NAME.as_bytes()), Out];
    let absent = probe.cost("SysLibFind", &name)?;
    probe.term("SysLibFind", "absent", absent);

    let identity = [Long(FourCc::LIBRARY.into()), Long(CREATOR.into()), Out];
    let reference = Word((probe.measure("SysLibLoad", &identity)?.ok()?.out[0] >> 16) as u16);
    probe.measure("SysLibFind", &name)?.ok()?;
    let entry = Address(probe.measure("SysLibTblEntry", &[reference])?.non_null()?);
    let code = probe.handheld.address_of(u32::from_be_bytes(probe.handheld.read(entry + 12)));
    let dispatch = probe.time(LIBRARY_OPEN, &[reference], Some(code + LIBRARY_FUNCTION))?.0;
    probe.term("(dispatch)", "library", dispatch);
    probe.measure("SysLibInstall", &[Long(code.0), Out])?.ok()?;
    probe.measure("SysLibRemove", &[reference])?.ok().map(drop)
}

fn system(probe: &mut Probe) -> Outcome {
    let trap = Word(Trap::TIM_GET_TICKS.0);
    let routine = probe.measure("SysGetTrapAddress", &[trap])?.non_null()?;
    probe.measure("SysSetTrapAddress", &[trap, Long(routine)])?.ok()?;
    let dispatch = probe.time(Trap::TIM_GET_TICKS, &[], Some(Address(routine)))?.0;
    probe.term("(dispatch)", "system", dispatch);

    let without_arguments = [
        "TimGetTicks",
        "TimGetSeconds",
        "SysTicksPerSecond",
        "EvtResetAutoOffTimer",
        "ErrExceptionList",
        "DmGetLastErr",
    ];
    for name in without_arguments {
        probe.measure(name, &[])?;
    }
    probe.measure("SysCurAppDatabase", &[Out, Out])?.ok()?;
    probe.measure("SysGetStackInfo", &[Out, Out])?;
    probe.measure("SysSetAutoOffTime", &[Word(0)])?;
    probe.measure("SysSetA5", &[NULL])?;
    probe.measure("ErrSetJump", &[ROOM])?;

    // The multiplication takes longer for some states than for others.
    const DRAWS: u64 = 256;
    let seed = probe.cost("SysRandom", &[Long(1)])?;
    probe.term("SysRandom", "seed", seed);
    let mut total = Cost::default();
    for _ in 0..DRAWS {
        total += probe.cost("SysRandom", &[NULL])?;
    }
    probe.term("SysRandom", "call", slope(total, Cost::default(), DRAWS));

    let seconds = Long(crate::database::START_OF_2001);
    let date = [0, 0, 0, 1, 1, 2001, 1].map(u16::to_be_bytes);
    probe.typical("TimSecondsToDateTime", &[seconds, ROOM])?;
    probe.typical("TimDateTimeToSeconds", &[Data(date.as_flattened())])?;
    probe.typical("SysHandleEvent", &[ROOM]).map(drop)
}

fn features(probe: &mut Probe) -> Outcome {
    let (creator, number) = (Long(CREATOR.into()), Word(1));
    probe.typical("FtrSet", &[creator, number, NULL])?.ok()?;
    probe.typical("FtrGet", &[creator, number, Out])?.ok()?;
    probe.typical("FtrUnregister", &[creator, number])?.ok()?;
    probe.typical("FtrPtrNew", &[creator, number, SIZE, Out])?.ok()?;
    probe.typical("FtrPtrFree", &[creator, number])?.ok().map(drop)
}

/// With as little text as each takes, since the table has a term for the bytes.
fn texts(probe: &mut Probe) -> Outcome {
    let (empty, format) = (Text(b""), Text(b"%d"));
    let cases: [(&str, &[Argument]); 14] = [
        ("StrNCopy", &[ROOM, empty, Word(8)]),
        ("StrCat", &[ROOM, empty]),
        ("StrNCat", &[ROOM, empty, Word(8)]),
        ("StrCompare", &[empty, empty]),
        ("StrNCompare", &[empty, empty, Long(8)]),
        ("StrCaselessCompare", &[empty, empty]),
        ("StrChr", &[empty, Word(1)]),
        ("StrStr", &[empty, Text(b"a")]),
        ("StrToLower", &[ROOM, empty]),
        ("StrAToI", &[Text(b"1")]),
        ("StrIToA", &[ROOM, Long(12_345)]),
        ("StrIToH", &[ROOM, Long(12_345)]),
        ("StrPrintF", &[ROOM, format, Word(12_345)]),
        ("StrVPrintF", &[ROOM, format, Data(&12_345_u16.to_be_bytes())]),
    ];
    cases.into_iter().try_for_each(|(name, arguments)| probe.typical(name, arguments).map(drop))
}

fn drawing(probe: &mut Probe) -> Outcome {
    let (x, y, letter) = (Word(10), Word(10), b'a');
    let rectangle = [10, 10, 40, 11].map(u16::to_be_bytes);
    probe.measure("RctSetRectangle", &[ROOM, x, y, x, y])?;
    probe.measure("FntCharWidth", &[Byte(letter)])?;
    probe.typical("WinDrawChar", &[Word(letter.into()), x, y])?;
    probe.typical("WinDrawChars", &[Text(b"12345678"), Word(8), x, y])?;
    probe.typical("WinEraseRectangle", &[Data(rectangle.as_flattened()), Word(0)]).map(drop)
}

/// Both wait for the panel in real time, so the work that they do depends on the bus timing.
fn display(probe: &mut Probe) -> Outcome {
    let (until_reset, emergency) = (Byte(0), Byte(0));
    probe.typical("HwrDisplaySleep", &[until_reset, emergency])?.ok()?;
    probe.typical("HwrDisplayWake", &[])?.ok().map(drop)
}

/// Creates and opens a database. Returns its identifier and the open reference.
fn new_database(
    probe: &mut Probe,
    name: &[u8],
    resources: bool,
) -> Outcome<[Argument<'static>; 2]> {
    let (creator, kind) = (Long(CREATOR.into()), Long(FourCc(*b"DATA").into()));
    let arguments = [CARD, Text(name), creator, kind, Byte(resources.into())];
    probe.typical("DmCreateDatabase", &arguments)?.ok()?;
    let id = Long(probe.measure("DmFindDatabase", &[CARD, Text(name)])?.d0);
    Ok([id, Long(probe.measure("DmOpenDatabase", &[CARD, id, READ_WRITE])?.non_null()?)])
}

fn records(probe: &mut Probe) -> Outcome {
    let [id, open] = new_database(probe, b"Probe records", false)?;
    let handle = Long(probe.measure("DmNewRecord", &[open, AT_END, SIZE])?.non_null()?);
    probe.measure("DmReleaseRecord", &[open, FIRST, Byte(0)])?.ok()?;
    probe.measure("DmQueryRecord", &[open, FIRST])?.non_null()?;
    probe.measure("DmGetRecord", &[open, FIRST])?.non_null()?;
    probe.measure("DmNumRecords", &[open])?;
    probe.measure("DmRecordInfo", &[open, FIRST, Out, Out, Out])?.ok()?;
    writing(probe, handle)?;
    probe.typical("DmResizeRecord", &[open, FIRST, SMALLER])?.non_null()?;
    let loose = Long(probe.typical("DmNewHandle", &[open, SIZE])?.non_null()?);
    probe.typical("DmAttachRecord", &[open, AT_END, loose, NULL])?.ok()?;
    probe.typical("DmRemoveRecord", &[open, FIRST])?.ok()?;

    let no_fields = [&[CARD, id][..], &[NULL; 11]].concat();
    probe.typical("DmDatabaseInfo", &no_fields)?.ok()?;
    probe.typical("DmSetDatabaseInfo", &no_fields)?.ok()?;
    probe.typical("DmDatabaseSize", &[CARD, id, Out, Out, Out])?.ok()?;
    probe.typical("DmOpenDatabaseInfo", &[open, Out, Out, Out, Out, Out])?.ok()?;
    probe.measure("DmNextOpenDatabase", &[NULL])?;
    probe.measure("DmNumDatabases", &[CARD])?;
    probe.measure("DmGetDatabase", &[CARD, FIRST])?;
    let search = [Byte(1), ROOM, NULL, Long(CREATOR.into()), Byte(0), Out, Out];
    probe.typical("DmGetNextDatabaseByTypeCreator", &search)?.ok()?;
    probe.typical("DmDatabaseProtect", &[CARD, id, Byte(1)])?.ok()?;
    probe.handheld.call("DmDatabaseProtect", &[CARD, id, Byte(0)])?.ok()?;
    probe.handheld.call("DmCloseDatabase", &[open])?.ok()?;
    probe.typical("DmDeleteDatabase", &[CARD, id])?.ok().map(drop)
}

/// The rows leave out the loop of `MemMove`, which the table has a term for.
fn writing(probe: &mut Probe, handle: Argument) -> Outcome {
    let chunk = Long(probe.handheld.call("MemHandleLock", &[handle])?.non_null()?);
    let (source, length) = (Long(probe.buffer(LENGTH)?), Long(LENGTH));
    let step = probe.row("MemMove", "+ step descending").expect("loops are measured first").0;
    let whole = probe.cost("DmWrite", &[chunk, NULL, source, length])?;
    probe.term("DmWrite", "call", minus(whole, step * (LENGTH / 2).into()));
    probe.measure("DmWriteCheck", &[chunk, NULL, length])?.ok()?;
    probe.typical("DmSet", &[chunk, NULL, Long(1), Byte(0)])?.ok()?;
    probe.typical("DmStrCopy", &[chunk, NULL, Text(b"")])?.ok()?;
    probe.handheld.call("MemHandleUnlock", &[handle])?.ok().map(drop)
}

fn resources(probe: &mut Probe) -> Outcome {
    let [_, open] = new_database(probe, b"Probe resources", true)?;
    let (kind, id) = (Long(TABLE.into()), Word(0));
    let handle = Long(probe.typical("DmNewResource", &[open, kind, id, SIZE])?.non_null()?);
    probe.measure("DmReleaseResource", &[handle])?.ok()?;
    probe.measure("DmNumResources", &[open])?;
    probe.measure("DmGetResourceIndex", &[open, FIRST])?.non_null()?;
    probe.measure("DmResourceInfo", &[open, FIRST, Out, Out, Out])?.ok()?;
    probe.typical("DmFindResource", &[open, kind, id, NULL])?;
    probe.typical("DmFindResourceType", &[open, kind, FIRST])?;
    probe.typical("DmResizeResource", &[handle, SMALLER])?.non_null()?;
    probe.typical("DmRemoveResource", &[open, FIRST])?.ok().map(drop)
}
