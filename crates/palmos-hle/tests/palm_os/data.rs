//! The data manager.

use emu_core::Address;
use mc68ez328::Device;
use palmos_hle::{Database, Entries, FourCc, Record, System};

use crate::guest::{CREATOR, Guest, NULL, application, assert_fault};

on_both_systems! {
    resources_are_found_newest_first,
    resources_are_added_and_removed,
    installed_records_are_read,
    records_are_added_written_and_removed,
    databases_are_created_described_and_deleted,
    searches_prefer_the_highest_version,
}

const TABLE: FourCc = FourCc(*b"tbl\0");
const DATA: FourCc = FourCc(*b"DATA");
const READ: u16 = 1;
const READ_WRITE: u16 = 3;

fn contents(guest: &mut Guest, handle: Address) -> Vec<u8> {
    let size = call!(guest, MemHandleSize(handle)).long;
    let chunk = call!(guest, MemHandleLock(handle)).pointer;
    call!(guest, MemHandleUnlock(handle));
    guest.read(chunk, size as usize).to_vec()
}

fn create(guest: &mut Guest, has_resources: bool) -> (u32, Address) {
    let name = guest.text("New");
    assert_eq!(call!(guest, DmCreateDatabase(0_u16, name, CREATOR, DATA, has_resources)).word, 0);
    let id = call!(guest, DmFindDatabase(0_u16, name)).long;
    (id, call!(guest, DmOpenDatabase(0_u16, id, READ_WRITE)).pointer)
}

fn resources_are_found_newest_first(mut system: System) {
    system.install(&Database::new("More", DATA, CREATOR).with_resource(TABLE, 1, "newer")).unwrap();
    let own = application().with_resource(TABLE, 1, "own").with_resource(TABLE, 2, "second");
    let mut guest = Guest::launch(system, &own).unwrap();
    let more = call!(guest, DmOpenDatabaseByTypeCreator(DATA, CREATOR, READ)).pointer;
    assert_eq!(call!(guest, DmNextOpenDatabase(NULL)).pointer, more);
    for (id, expected) in [(1_u16, &b"newer"[..]), (2, b"second")] {
        let handle = call!(guest, DmGetResource(TABLE, id)).pointer;
        assert_eq!(contents(&mut guest, handle), expected);
    }
    assert_eq!(call!(guest, DmGet1Resource(TABLE, 2_u16)).pointer, NULL);
    assert_eq!(guest.last_error(), 0x0210);
    call!(guest, DmCloseDatabase(more));
    let handle = call!(guest, DmGet1Resource(TABLE, 1_u16)).pointer;
    assert_eq!(contents(&mut guest, handle), b"own");
}

fn resources_are_added_and_removed(system: System) {
    let mut guest = Guest::new(system);
    let (_, open) = create(&mut guest, true);
    call!(guest, DmNewResource(open, DATA, 5_u16, 2_u32));
    let handle = call!(guest, DmNewResource(open, TABLE, 7_u16, 2_u32)).pointer;
    let handle = call!(guest, DmResizeResource(handle, 900_u32)).pointer;
    assert_eq!(call!(guest, MemHandleSize(handle)).long, 900);
    assert_eq!(call!(guest, DmFindResource(open, TABLE, 7_u16, NULL)).word, 1);
    assert_eq!(call!(guest, DmFindResource(open, 0_u32, 0_u16, handle)).word, 1);
    assert_eq!(call!(guest, DmFindResourceType(open, TABLE, 1_u16)).word, 0xFFFF);
    assert_eq!(call!(guest, DmRemoveResource(open, 0_u16)).word, 0);
    assert_eq!(call!(guest, DmNumResources(open)).word, 1);
    assert_eq!(call!(guest, DmGetResourceIndex(open, 0_u16)).pointer, handle);
    let out = guest.buffer(6);
    call!(guest, DmResourceInfo(open, 0_u16, out, out + 4, NULL));
    assert_eq!(guest.read(out, 6), b"tbl\0\0\x07");
}

fn installed_records_are_read(mut system: System) {
    let mut database = Database::new("Records", DATA, CREATOR);
    let record = |unique_id, text: &str| Record { attributes: 3, unique_id, data: text.into() };
    database.entries = Entries::Records(vec![record(70, "odd"), record(71, "even")]);
    system.install(&database).unwrap();
    let mut guest = Guest::new(system);
    let open = call!(guest, DmOpenDatabaseByTypeCreator(DATA, CREATOR, READ_WRITE)).pointer;
    assert_eq!(call!(guest, DmNumRecords(open)).word, 2);
    let handle = call!(guest, DmGetRecord(open, 1_u16)).pointer;
    assert_eq!(contents(&mut guest, handle), b"even");
    call!(guest, DmReleaseRecord(open, 1_u16, true));
    let out = guest.buffer(6);
    call!(guest, DmRecordInfo(open, 1_u16, out, out + 2, NULL));
    assert_eq!((guest.word(out), guest.long(out + 2)), (0x43, 71));
    assert_eq!(call!(guest, DmQueryRecord(open, 2_u16)).pointer, NULL);
    assert_eq!(guest.last_error(), 0x0202);
}

fn records_are_added_written_and_removed(system: System) {
    let mut guest = Guest::new(system);
    let (_, open) = create(&mut guest, false);
    let (index, text) = (guest.place(&[0xFF, 0xFF]), guest.text("abc"));
    let handle = call!(guest, DmNewRecord(open, index, 8_u32)).pointer;
    assert_eq!(guest.word(index), 0);
    let chunk = call!(guest, MemHandleLock(handle)).pointer;
    call!(guest, DmSet(chunk, 0_u32, 8_u32, b'.'));
    call!(guest, DmWrite(chunk, 1_u32, text, 2_u32));
    call!(guest, DmStrCopy(chunk, 4_u32, text));
    assert_eq!(guest.read(chunk, 8), b".ab.abc\0");
    assert_eq!(call!(guest, DmWriteCheck(chunk, 4_u32, 4_u32)).word, 0);
    call!(guest, MemHandleUnlock(handle));
    call!(guest, DmReleaseRecord(open, 0_u16, false));

    let loose = call!(guest, DmNewHandle(open, 3_u32)).pointer;
    assert_eq!(call!(guest, DmAttachRecord(open, index, loose, NULL)).word, 0);
    assert_eq!(call!(guest, DmQueryRecord(open, 0_u16)).pointer, loose);
    assert_eq!(call!(guest, DmRemoveRecord(open, 0_u16)).word, 0);
    let shrunk = call!(guest, DmResizeRecord(open, 0_u16, 3_u32)).pointer;
    assert_eq!(contents(&mut guest, shrunk), b".ab");
}

fn databases_are_created_described_and_deleted(system: System) {
    let mut guest = Guest::new(system);
    let before = call!(guest, DmNumDatabases(0_u16)).word;
    let (id, open) = create(&mut guest, false);
    assert_eq!(call!(guest, DmNumDatabases(0_u16)).word, before + 1);
    let (name, other, out) = (guest.text("New"), guest.text("Renamed"), guest.buffer(64));
    assert_eq!(call!(guest, DmCreateDatabase(0_u16, name, CREATOR, DATA, false)).word, 0x0219);

    call!(guest, DmOpenDatabaseInfo(open, out, out + 4, out + 6, NULL, out + 8));
    assert_eq!(guest.long(out), id);
    assert_eq!(guest.read(out + 4, 5), [0, 1, 0, 3, 0]);
    let (version, o) = (guest.place(&[0, 9]), NULL);
    call!(guest, DmSetDatabaseInfo(0_u16, id, other, o, version, o, o, o, o, o, o, o, o));
    call!(guest, DmDatabaseInfo(0_u16, id, out + 10, o, out, o, o, o, o, o, o, out + 2, out + 6));
    assert_eq!(guest.read(out, 18), b"\0\x09DATATestRenamed\0");

    assert_eq!(call!(guest, DmDeleteDatabase(0_u16, id)).word, 0x0205);
    call!(guest, DmCloseDatabase(open));
    call!(guest, DmDatabaseProtect(0_u16, id, true));
    assert_eq!(call!(guest, DmDeleteDatabase(0_u16, id)).word, 0x021B);
    call!(guest, DmDatabaseProtect(0_u16, id, false));
    assert_eq!(call!(guest, DmDeleteDatabase(0_u16, id)).word, 0);
    assert_eq!(call!(guest, DmFindDatabase(0_u16, other)).long, 0);
}

fn searches_prefer_the_highest_version(mut system: System) {
    for (name, version) in [("A", 1), ("B", 3), ("C", 2)] {
        let mut database = Database::new(name, DATA, CREATOR).with_resource(TABLE, 0, name);
        database.version = version;
        system.install(&database).unwrap();
    }
    let mut guest = Guest::new(system);
    let (state, out) = (guest.buffer(32), guest.buffer(16));
    let mut next = |is_new: bool, newest: bool| {
        call!(
            guest,
            DmGetNextDatabaseByTypeCreator(is_new, state, DATA, CREATOR, newest, out, out + 2)
        )
        .word
    };
    assert_eq!([true, false, false, false].map(|is_new| next(is_new, false)), [0, 0, 0, 0x0207]);
    assert_eq!(next(true, true), 0);
    let id = guest.long(out + 2);
    call!(guest, DmDatabaseSize(0_u16, id, out, NULL, out + 4));
    assert_eq!((guest.long(out), guest.long(out + 4)), (1, 1));
    call!(guest, DmOpenDatabase(0_u16, id, READ));
    let handle = call!(guest, DmGet1Resource(TABLE, 0_u16)).pointer;
    assert_eq!(contents(&mut guest, handle), b"B");
}

#[test]
fn a_busy_record_is_not_handed_out_again() {
    let [mut old, mut new] = [Device::PalmV, Device::PalmIIIc].map(Guest::on);
    let [in_old, in_new] = [&mut old, &mut new].map(|guest| {
        let (_, open) = create(guest, false);
        call!(guest, DmNewRecord(open, guest.place(&[0, 0]), 8_u32));
        open
    });
    assert_fault(try_call!(old, DmGetRecord(in_old, 0_u16)), "already busy");
    assert_eq!(call!(new, DmGetRecord(in_new, 0_u16)).pointer, NULL);
    assert_eq!(new.last_error(), 0x020F);
}

#[test]
fn a_write_past_its_chunk_is_fatal() {
    let mut guest = Guest::on(Device::PalmV);
    let (_, open) = create(&mut guest, false);
    let handle = call!(guest, DmNewHandle(open, 8_u32)).pointer;
    let chunk = call!(guest, MemHandleLock(handle)).pointer;
    assert_eq!(call!(guest, DmWriteCheck(chunk, u32::MAX, 2_u32)).word, 0x0214);
    assert_fault(try_call!(guest, DmWrite(chunk, 6_u32, chunk, 3_u32)), "do not fit a chunk of 8");
}
