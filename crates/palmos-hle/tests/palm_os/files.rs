//! PRC and PDB files.

use palmos_hle::{Database, DatabaseError, Entries, FourCc, Record};

use crate::guest::CREATOR;

fn sample() -> Database {
    Database::new("Café", FourCc::LIBRARY, CREATOR)
        .with_resource(FourCc(*b"tbl\0"), 0x0102, "odd")
        .with_resource(FourCc::CODE, 1, "")
        .with_resource(FourCc::CODE, 2, "last")
}

#[test]
fn a_file_has_the_documented_layout() {
    let file = sample().to_bytes().unwrap();
    assert_eq!(file[..5], *b"Caf\xE9\0");
    assert_eq!(file[32..36], [0, 1, 0, 1]);
    assert_eq!(file[60..68], *b"librTest");
    assert_eq!(file[76..88], *b"\0\x03tbl\0\x01\x02\0\0\0\x6E");
    assert_eq!(file[108..], *b"\0\0oddlast");
}

#[test]
fn what_is_written_reads_back() {
    let mut records = Database::new("Records", FourCc(*b"DATA"), CREATOR);
    let record = Record { attributes: 0x41, unique_id: 0x12_3456, data: vec![1, 2, 3] };
    records.entries = Entries::Records(vec![record; 2]);
    (records.app_info, records.sort_info, records.attributes) = (vec![9; 5], vec![8], 8);
    for database in [sample(), records] {
        assert_eq!(Database::parse(&database.to_bytes().unwrap()), Ok(database));
    }
}

#[test]
fn entries_need_not_follow_the_order_of_their_data() {
    let two = Database::new("Two", FourCc::LIBRARY, CREATOR);
    let two = two.with_resource(CREATOR, 1, "one").with_resource(CREATOR, 2, "second");
    let mut file = two.to_bytes().unwrap();
    file[78..98].rotate_left(10);
    file[10..20].fill(0xAA);
    let read = Database::parse(&file).unwrap();
    assert_eq!((&*read.name, read.resources()[0].id), ("Two", 2));
    assert_eq!(read.resource(CREATOR, 1), Some(&b"one"[..]));
}

#[test]
fn other_files_and_damaged_ones_are_refused() {
    for other in [&b""[..], &[0; 200], &b"Some text, of more than 78 bytes. ".repeat(4)] {
        assert!(matches!(Database::parse(other), Err(DatabaseError::NotADatabase(_))));
    }
    let file = sample().to_bytes().unwrap();
    for length in 78..113 {
        assert!(matches!(Database::parse(&file[..length]), Err(DatabaseError::Damaged(_))));
    }
}

#[test]
fn the_limits_of_palm_os_are_checked() {
    let large = sample().with_resource(FourCc::CODE, 3, vec![0; 65_506]);
    let message = large.to_bytes().unwrap_err().to_string();
    assert_eq!(message, "resource 'code' 3 has 65506 bytes, and Palm OS allows 65,505");
    for name in ["", &"x".repeat(32), "掌"] {
        let named = Database::new(name, FourCc::LIBRARY, CREATOR);
        assert_eq!(named.to_bytes(), Err(DatabaseError::Name(name.into())));
    }
}
