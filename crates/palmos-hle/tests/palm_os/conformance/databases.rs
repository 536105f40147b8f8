//! The data manager. Every call is followed by `DmGetLastErr`.

use palmos_hle::FourCc;

use super::Case;
use super::twins::{Each, Twins};
use crate::guest::{CREATOR, NULL};

macro_rules! dm {
    ($twins:ident, $($call:tt)*) => {{
        $twins.set_last_error();
        let result = probe!($twins, $($call)*);
        $twins.compare_last_error();
        result
    }};
}

const CARD: u16 = 0;
const DATA: FourCc = FourCc(*b"DATA");
const READ: u16 = 1;
const READ_WRITE: u16 = 3;
const EXCLUSIVE: u16 = 8;
const FIRST: u16 = 0;
const BEYOND: u16 = 7;

pub(super) const CASES: &[Case] = &[
    ("databases", databases),
    ("a database's details", details),
    ("searching databases", searching),
    ("records", records),
    ("attached records", attached_records),
    ("writing", writing),
    ("resources", resources),
    ("open modes", open_modes),
    ("the ROM's own databases", |t| _ = probe!(t, Word = DmNumDatabases(CARD))),
    ("the ROM's own resources", |t| {
        probe!(t, Pointer = DmGetResource(FourCc(*b"tver"), 10_000_u16));
        probe!(t, Pointer = DmGetResource(FourCc(*b"tSTR"), 10_000_u16));
    }),
    ("names of databases", |t| {
        for name in ["Twice", "Twice", "twice", &"n".repeat(31), "", &"m".repeat(32)] {
            let name = t.text(name);
            dm!(t, Word = DmCreateDatabase(CARD, name, CREATOR, DATA, false));
        }
    }),
    ("taking another database's name", |t| {
        let (id, taken) = (create(t, "Probe", false), t.text(crate::guest::NAME));
        dm!(t, Word = DmSetDatabaseInfo(CARD, id, taken, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    }),
    ("a database that is missing", |t| {
        let name = t.text("Missing");
        dm!(t, Id = DmFindDatabase(CARD, name));
        dm!(t, Pointer = DmOpenDatabaseByTypeCreator(DATA, CREATOR, READ));
        dm!(t, Id = DmGetDatabase(CARD, 900_u16));
    }),
    ("opening database 0", |t| _ = dm!(t, Pointer = DmOpenDatabase(CARD, 0, READ))),
    ("closing null", |t| _ = dm!(t, Word = DmCloseDatabase(NULL))),
    ("unique identifiers", |t| {
        let (open, out) = (with_record(t).1, t.buffer(4));
        dm!(t, Word = DmRecordInfo(open, FIRST, NULL, out, NULL));
    }),
    ("the modification date", |t| {
        let ((id, open), date) = (with_record(t), t.data(&[0, 0, 0, 1]));
        dm!(t, Word = DmSetDatabaseInfo(CARD, id, 0, 0, 0, 0, date, 0, 0, 0, 0, 0, 0));
        dm!(t, Word = DmCloseDatabase(open));
        dm!(t, Word = DmDatabaseInfo(CARD, id, 0, 0, 0, 0, date, 0, 0, 0, 0, 0, 0));
    }),
    ("getting a busy record", |t| {
        let open = with_record(t).1;
        dm!(t, Pointer = DmGetRecord(open, FIRST));
    }),
    ("an empty record", |t| {
        let (open, index) = (with_record(t).1, t.data(&[0; 2]));
        dm!(t, Pointer = DmNewRecord(open, index, 0));
    }),
    ("a record that is too large", |t| {
        let (open, index) = (with_record(t).1, t.data(&[0; 2]));
        dm!(t, Pointer = DmNewRecord(open, index, 70_000));
        dm!(t, Pointer = DmNewHandle(open, 70_000));
        dm!(t, Pointer = DmResizeRecord(open, FIRST, 70_000));
    }),
    ("a resource that is too large", |t| {
        let (open, handle) = with_resource(t);
        dm!(t, Pointer = DmNewResource(open, DATA, 2_u16, 70_000));
        dm!(t, Pointer = DmResizeResource(handle, 70_000));
    }),
    ("querying past the last record", |t| {
        let open = with_record(t).1;
        dm!(t, Pointer = DmQueryRecord(open, BEYOND));
    }),
    ("getting past the last record", |t| {
        let open = with_record(t).1;
        dm!(t, Pointer = DmGetRecord(open, BEYOND));
    }),
    ("releasing past the last record", |t| {
        let open = with_record(t).1;
        dm!(t, Word = DmReleaseRecord(open, BEYOND, false));
    }),
    ("removing past the last record", |t| {
        let open = with_record(t).1;
        dm!(t, Word = DmRemoveRecord(open, BEYOND));
    }),
    ("resizing past the last record", |t| {
        let open = with_record(t).1;
        dm!(t, Pointer = DmResizeRecord(open, BEYOND, 8));
    }),
    ("asking past the last record", |t| {
        let open = with_record(t).1;
        dm!(t, Word = DmRecordInfo(open, BEYOND, NULL, NULL, NULL));
    }),
    ("getting past the last resource", |t| {
        let open = with_resource(t).0;
        dm!(t, Pointer = DmGetResourceIndex(open, BEYOND));
    }),
    ("asking past the last resource", |t| {
        let open = with_resource(t).0;
        dm!(t, Word = DmResourceInfo(open, BEYOND, NULL, NULL, NULL));
    }),
    ("removing past the last resource", |t| {
        let open = with_resource(t).0;
        dm!(t, Word = DmRemoveResource(open, BEYOND));
    }),
    ("a record in a resource database", |t| {
        let open = with_resource(t).0;
        dm!(t, Pointer = DmQueryRecord(open, FIRST));
    }),
    ("a resource in a record database", |t| {
        let open = with_record(t).1;
        dm!(t, Pointer = DmGetResourceIndex(open, FIRST));
    }),
    ("adding to a database that is open for reading", |t| {
        let (id, index) = (create(t, "Read", false), t.data(&[0; 2]));
        let open = dm!(t, Pointer = DmOpenDatabase(CARD, id, READ));
        dm!(t, Pointer = DmNewRecord(open, index, 8));
    }),
    ("adding a resource to a database that is open for reading", |t| {
        let id = create(t, "Read", true);
        let open = dm!(t, Pointer = DmOpenDatabase(CARD, id, READ));
        dm!(t, Pointer = DmNewResource(open, DATA, 1_u16, 8));
    }),
    ("empty chunks", |t| {
        let open = with_resource(t).0;
        dm!(t, Pointer = DmNewHandle(open, 0));
        dm!(t, Pointer = DmNewResource(open, DATA, 2_u16, 0));
    }),
    ("writing past a chunk", |t| {
        let (chunk, source) = (locked_resource(t), t.buffer(32));
        dm!(t, Word = DmWrite(chunk, 10, source, 7));
    }),
    ("writing to the dynamic heap", |t| {
        let (chunk, source) = (probe!(t, Pointer = MemPtrNew(8)), t.buffer(8));
        dm!(t, Word = DmWriteCheck(chunk, 0, 8));
        dm!(t, Word = DmWrite(chunk, 0, source, 8));
    }),
];

fn create(t: &mut Twins, name: &str, has_resources: bool) -> Each {
    let name = t.text(name);
    dm!(t, Word = DmCreateDatabase(CARD, name, CREATOR, DATA, has_resources));
    dm!(t, Id = DmFindDatabase(CARD, name))
}

fn create_and_open(t: &mut Twins, has_resources: bool) -> (Each, Each) {
    let id = create(t, "Probe", has_resources);
    (id, dm!(t, Pointer = DmOpenDatabase(CARD, id, READ_WRITE)))
}

/// The identifier and the reference of a database with one busy record.
fn with_record(t: &mut Twins) -> (Each, Each) {
    let ((id, open), index) = (create_and_open(t, false), t.data(&[0; 2]));
    dm!(t, Pointer = DmNewRecord(open, index, 16));
    (id, open)
}

/// The reference of a database, and the handle of its one resource.
fn with_resource(t: &mut Twins) -> (Each, Each) {
    let open = create_and_open(t, true).1;
    (open, dm!(t, Pointer = DmNewResource(open, DATA, 1_u16, 16)))
}

fn locked_resource(t: &mut Twins) -> Each {
    let handle = with_resource(t).1;
    probe!(t, Pointer = MemHandleLock(handle))
}

/// The modification number and the sizes.
fn compare_changes(t: &mut Twins, id: Each) {
    let out = t.buffer(16);
    dm!(t, Word = DmDatabaseInfo(CARD, id, 0, 0, 0, 0, 0, 0, out, 0, 0, 0, 0));
    dm!(t, Word = DmDatabaseSize(CARD, id, out + 4, out + 8, out + 12));
}

fn databases(t: &mut Twins) {
    let before = dm!(t, Nothing = DmNumDatabases(CARD));
    let has_resources = t.random.bool();
    let (id, open) = create_and_open(t, has_resources);
    let after = dm!(t, Nothing = DmNumDatabases(CARD));
    t.compare("added", [0, 1].map(|side| after.0[side] as u16 - before.0[side] as u16));
    dm!(t, Id = DmGetDatabase(CARD, FIRST));

    let newest = dm!(t, Pointer = DmNextOpenDatabase(NULL));
    t.compare_identity(newest, open);
    dm!(t, Pointer = DmNextOpenDatabase(open));
    let (id_out, out) = (t.unchecked(&[0; 4]), t.buffer(8));
    dm!(t, Word = DmOpenDatabaseInfo(open, id_out, out, out + 2, out + 4, out + 6));
    t.compare_identity(t.long_at(id_out), id);

    dm!(t, Word = DmDeleteDatabase(CARD, id));
    dm!(t, Word = DmCloseDatabase(open));
    for protect in [true, true, false, false, false] {
        dm!(t, Word = DmDatabaseProtect(CARD, id, protect));
        if protect {
            dm!(t, Word = DmDeleteDatabase(CARD, id));
        }
    }
    dm!(t, Word = DmDeleteDatabase(CARD, id));
}

fn details(t: &mut Twins) {
    let has_resources = t.random.bool();
    let (id, out, name_out) = (create(t, "Probe", has_resources), t.buffer(40), t.buffer(32));
    let read = |t: &mut Twins, [created, modified]: [Each; 2]| {
        let [attributes, version, backed_up, changes, info, sort, kind, creator] =
            [0, 2, 4, 8, 12, 16, 20, 24].map(|offset| out + offset);
        #[rustfmt::skip]
        dm!(t, Word = DmDatabaseInfo(
            CARD, id, name_out, attributes, version, created, modified, backed_up, changes, info,
            sort, kind, creator
        ));
    };
    read(t, [Each::default(); 2]);

    let (name, longs) = (t.text("Renamed"), t.random_bytes(28));
    let attributes = t.random.u16(..) & 0x037C | u16::from(has_resources);
    let (attributes, new) = (t.data(&attributes.to_be_bytes()), t.data(&longs));
    #[rustfmt::skip]
    dm!(t, Word = DmSetDatabaseInfo(
        CARD, id, name, attributes, new, new + 4, new + 8, new + 12, new + 16, 0, 0, new + 20,
        new + 24
    ));
    read(t, [out + 28, out + 32]);
    dm!(t, Pointer = DmOpenDatabase(CARD, id, READ));
    read(t, [out + 28, out + 32]);
    dm!(t, Word = DmSetDatabaseInfo(CARD, id, 0, 0, new + 2, 0, 0, 0, 0, 0, 0, 0, 0));
    compare_changes(t, id);
}

fn searching(t: &mut Twins) {
    let mut versions = [1_u16, 2, 3];
    t.random.shuffle(&mut versions);
    for (name, version) in ["One", "Two", "Three"].into_iter().zip(versions) {
        let (id, version) = (create(t, name, false), t.data(&version.to_be_bytes()));
        dm!(t, Word = DmSetDatabaseInfo(CARD, id, 0, 0, version, 0, 0, 0, 0, 0, 0, 0, 0));
    }
    let (state, id_out, out) = (t.unchecked(&[0; 32]), t.unchecked(&[0; 4]), t.buffer(4));
    let compare_version = |t: &mut Twins| {
        let id = t.long_at(id_out);
        dm!(t, Word = DmDatabaseInfo(CARD, id, 0, 0, out + 2, 0, 0, 0, 0, 0, 0, 0, 0));
    };
    for (newest, calls) in [(true, 2), (false, 4)] {
        for call in 0..calls {
            #[rustfmt::skip]
            dm!(t, Word = DmGetNextDatabaseByTypeCreator(
                call == 0, state, DATA, CREATOR, newest, out, id_out
            ));
            if call + 1 < calls {
                compare_version(t);
            }
        }
    }
    let open = dm!(t, Pointer = DmOpenDatabaseByTypeCreator(DATA, CREATOR, READ));
    dm!(t, Word = DmOpenDatabaseInfo(open, id_out, NULL, NULL, NULL, NULL));
    compare_version(t);
}

fn records(t: &mut Twins) {
    let ((id, open), index, out) = (create_and_open(t, false), t.buffer(2), t.buffer(12));
    for _ in 0..5 {
        let wanted = t.random.u16(..6);
        t.store(index, wanted);
        dm!(t, Pointer = DmNewRecord(open, index, t.random.u32(1..500)));
        let index = t.word_at(index);
        dm!(t, Word = DmRecordInfo(open, index.clone(), out, NULL, NULL));
        dm!(t, Word = DmReleaseRecord(open, index, t.random.bool()));
        compare_changes(t, id);
    }
    dm!(t, Word = DmRemoveRecord(open, t.random.u16(..5)));
    compare_changes(t, id);
    dm!(t, Pointer = DmResizeRecord(open, t.random.u16(..4), t.random.u32(1..900)));
    dm!(t, Word = DmNumRecords(open));
    compare_changes(t, id);
    for index in 0..4_u16 {
        let seen = dm!(t, Pointer = DmQueryRecord(open, index));
        probe!(t, Long = MemHandleSize(seen));
        dm!(t, Word = DmRecordInfo(open, index, out, NULL, NULL));
        let taken = dm!(t, Pointer = DmGetRecord(open, index));
        t.compare_identity(seen, taken);
        dm!(t, Word = DmRecordInfo(open, index, out, NULL, NULL));
    }
}

fn attached_records(t: &mut Twins) {
    let ((database, open), index, out) = (with_record(t), t.buffer(2), t.buffer(2));
    let [first, second] =
        [(); 2].map(|()| dm!(t, Pointer = DmNewHandle(open, t.random.u32(1..99))));
    let wanted = t.random.u16(..4);
    t.store(index, wanted);
    dm!(t, Word = DmAttachRecord(open, index, first, NULL));
    let old_out = t.unchecked(&[0; 4]);
    dm!(t, Word = DmAttachRecord(open, index, second, old_out));
    t.compare_identity(t.long_at(old_out), first);
    dm!(t, Word = DmNumRecords(open));
    dm!(t, Word = DmRecordInfo(open, t.word_at(index), out, NULL, old_out));
    let id = probe!(t, Id = MemHandleToLocalID(second));
    t.compare_identity(t.long_at(old_out), id);
    compare_changes(t, database);
}

fn writing(t: &mut Twins) {
    let (chunk, bytes) = (locked_resource(t), t.random_bytes(16));
    let (source, text) = (t.data(&bytes), t.text("four"));
    dm!(t, Word = DmSet(chunk, 0, 16, t.random.u8(..)));
    for _ in 0..4 {
        dm!(t, Word = DmWriteCheck(chunk, t.random.u32(..18), t.random.u32(..18)));
        dm!(t, Word = DmWrite(chunk, t.random.u32(..9), source, t.random.u32(..9)));
        dm!(t, Word = DmSet(chunk, t.random.u32(..13), t.random.u32(..5), t.random.u8(..)));
        dm!(t, Word = DmStrCopy(chunk, t.random.u32(..12), text));
        t.compare_bytes(chunk, 16);
    }
}

fn resources(t: &mut Twins) {
    let ((database, open), out) = (create_and_open(t, true), t.buffer(6));
    let kinds = [t.random_code(), t.random_code()];
    for _ in 0..5 {
        let (kind, id) = (kinds[t.random.usize(..2)], t.random.u16(..4));
        let handle = dm!(t, Pointer = DmNewResource(open, kind, id, t.random.u32(1..300)));
        dm!(t, Word = DmFindResource(open, 0, 0_u16, handle));
        dm!(t, Word = DmReleaseResource(handle));
    }
    dm!(t, Word = DmRemoveResource(open, t.random.u16(..5)));
    dm!(t, Word = DmNumResources(open));
    compare_changes(t, database);
    for index in 0..4_u16 {
        let kind = kinds[t.random.usize(..2)];
        dm!(t, Word = DmResourceInfo(open, index, out, out + 4, NULL));
        let handle = dm!(t, Pointer = DmGetResourceIndex(open, index));
        let resized = dm!(t, Pointer = DmResizeResource(handle, t.random.u32(1..600)));
        probe!(t, Long = MemHandleSize(resized));
        dm!(t, Word = DmFindResource(open, kind, index, NULL));
        dm!(t, Word = DmFindResourceType(open, kind, index));
        let near = dm!(t, Pointer = DmGet1Resource(kind, index));
        let anywhere = dm!(t, Pointer = DmGetResource(kind, index));
        t.compare_identity(near, anywhere);
    }
    compare_changes(t, database);
    dm!(t, Pointer = DmGetResource(FourCc::CODE, 1_u16));
    dm!(t, Pointer = DmGet1Resource(FourCc::CODE, 1_u16));
}

fn open_modes(t: &mut Twins) {
    const MODES: [u16; 5] = [READ, 2, READ_WRITE, READ | EXCLUSIVE, READ_WRITE | EXCLUSIVE];
    for (number, first) in MODES.into_iter().enumerate() {
        for second in MODES {
            let id = create(t, &format!("Modes {number} {second}"), false);
            dm!(t, Pointer = DmOpenDatabase(CARD, id, first));
            dm!(t, Pointer = DmOpenDatabase(CARD, id, second));
        }
    }
    let (id, read_only) = (create(t, "Read-only", false), t.data(&[0, 2]));
    dm!(t, Word = DmSetDatabaseInfo(CARD, id, 0, read_only, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    dm!(t, Pointer = DmOpenDatabase(CARD, id, READ_WRITE));
}
