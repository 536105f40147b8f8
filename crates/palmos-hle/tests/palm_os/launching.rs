//! Installing and launching applications, and their globals.

use emu_core::{Address, Clocks};
use palmos_hle::{Database, Entries, Event, FourCc, System};

use crate::guest::{
    CREATOR, Guest, NAME, RTS, SYSTEM_CALL, application, assert_fault, bytes, palm_v_hle,
};

on_both_systems! {
    globals_are_unpacked_and_relocated,
    an_application_gets_the_stack_that_it_asks_for,
}

fn with_globals(data: &[u8]) -> Database {
    let sizes = bytes(&words![16, 512]);
    application().with_resource(FourCc::CODE, 0, sizes).with_resource(FourCc(*b"data"), 0, data)
}

fn globals_are_unpacked_and_relocated(system: System) {
    let block = |offset: i32, codes: &[u8]| [&offset.to_be_bytes(), codes, &[0]].concat();
    let data = [
        vec![0; 4],
        block(-64, &[0x81, 1, 2, 0x41, 0x21, 7, 0x10, 0x01, 1, 2, 0x02, 3, 4, 5]),
        block(-40, &[0x03, 1, 2, 3, 0x04, 4, 5, 6, 7]),
        block(8, &[0x83, 0xFF, 0xFF, 0xFF, 0xC0]),
        // Relative to A5: the long at +8, then 300 bytes back. Relative to the code: the one at -8.
        vec![0, 0, 0, 2, 0x84, 0x7F, 0x6A],
        vec![0, 0, 0, 1, 0x3F, 0xFF, 0xFF, 0xFC],
        vec![0; 16],
    ];
    let guest = Guest::launch(system, &with_globals(&data.concat())).unwrap();
    let a5 = Address(guest.system.registers().a(5));
    let expected = [
        [1, 2, 0, 0, 7, 7, 7, 0xFF],
        [0, 0, 0, 0, 0xFF, 0xFF, 1, 2],
        [0, 0, 0, 0, 0xFF, 3, 4, 5],
        [0xA9, 0xF0, 0, 0, 1, 2, 0, 3],
        [0xA9, 0xF0, 0, 4, 5, 6, 0, 7],
    ];
    assert_eq!(guest.read(a5 - 64, 40), expected.as_flattened());
    assert_eq!((guest.long(a5 + 8), guest.long(a5 - 292)), (a5.0 - 64, a5.0));
    let resources = guest.system.resources();
    let code = resources.iter().find(|r| (&*r.database, r.kind, r.id) == (NAME, FourCc::CODE, 1));
    assert_eq!(guest.long(a5 - 8), code.unwrap().address.0);
    let info = Address(guest.long(a5));
    assert_eq!((guest.word(info), guest.word(info + 6) & 0x8C), (0, 0x8C));
}

fn an_application_gets_the_stack_that_it_asks_for(system: System) {
    for (asked, size) in [(100, 3328), (9000, 9000)] {
        let mut guest = Guest::launch(system.clone(), &application().with_stack(asked)).unwrap();
        let out = guest.buffer(8);
        call!(guest, SysGetStackInfo(out, out + 4));
        let extra = if guest.has_palm_os_3_5() { 208 } else { 0 };
        assert_eq!(guest.long(out + 4) + 1 - guest.long(out), size + extra);
    }
}

#[test]
fn damaged_globals_are_reported() {
    let launch = |data: &[u8]| Guest::launch(palm_v_hle(), &with_globals(data)).map(drop);
    assert_fault(launch(&[0, 0, 0, 0, 0, 0, 0, 4, 0x85, 1]), "'data' 0 ends too early");
    assert_fault(launch(&[0, 0, 0, 0, 0, 0, 0, 4, 0x07]), "invalid code");
    assert_fault(launch(&[0, 0, 0, 0, 0, 0, 0, 4, 0x7F]), "outside the globals");
}

#[test]
fn only_an_application_can_be_launched() {
    let mut records = Database::new(NAME, FourCc(*b"DATA"), CREATOR);
    records.entries = Entries::Records(Vec::new());
    let mut library = crate::libraries::library(0);
    library.name = NAME.into();
    let mut system = palm_v_hle();
    assert_fault(system.run(Clocks(1)), "nothing has been launched");
    for (database, expected) in [
        (records, "record database, not an application"),
        (library, "shared library, not an application"),
        (Database::new(NAME, FourCc::APPLICATION, CREATOR), "no code"),
        (application().with_stack(u32::MAX), "a stack of 4294967295 bytes does not fit"),
    ] {
        system.install(&database).unwrap();
        let message = system.launch(NAME, None).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_database_that_does_not_fit_leaves_nothing_behind() {
    let of_size = |count| {
        let empty = Database::new("Big", FourCc(*b"DATA"), CREATOR);
        (0..count).fold(empty, |database, id| database.with_resource(CREATOR, id, vec![0; 65_000]))
    };
    let mut system = palm_v_hle();
    assert!(system.install(&of_size(31)).unwrap_err().to_string().contains("does not fit"));
    system.install(&of_size(30)).unwrap();
}

#[test]
fn each_launch_starts_on_the_same_heap() {
    // pea 30000; MemPtrNew; addq.l #4,sp; move.l a0,d0
    let code = bytes(&[0x4878, 30_000, SYSTEM_CALL, 0xA013, 0x588F, 0x2008, RTS]);
    let mut system = palm_v_hle();
    system.install(&application().with_resource(FourCc::CODE, 1, code)).unwrap();
    let results = [(); 20].map(|()| {
        system.launch(NAME, None).unwrap();
        system.run(Clocks::NEVER).unwrap()
    });
    assert_ne!(results[0], Event::Exited(0));
    assert_eq!(results, [results[0]; 20]);
}
