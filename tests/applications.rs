//! `exec` on PRC applications.

use palmos_hle::{Database, FourCc};

use crate::support::{Scratch, code_of};

fn with_note(note: &[u8]) -> Scratch {
    let reader = Database::new("Reader", FourCc::APPLICATION, FourCc(*b"Read"));
    let reader = reader.with_resource(FourCc::CODE, 1, code_of("applications/note_reader"));
    let code = FourCc(*b"Note");
    let note = Database::new("Note", code, code).with_resource(code, 0, note);
    let scratch = Scratch::new();
    scratch.write("reader.prc", reader.to_bytes().unwrap());
    scratch.write("note.prc", note.to_bytes().unwrap());
    scratch
}

#[test]
fn an_application_reads_what_is_installed_and_is_sent_the_stop_event() {
    let scratch = with_note(b"Caf\xE9");
    assert_eq!(scratch.result("exec reader.prc")["d0"], 1);
    let result = scratch.result("exec reader.prc --install note.prc");
    assert_eq!((&result["d0"], &result["output"]), (&0.into(), &"4 bytes\nCafé".into()));
    scratch.run("exec reader.prc --install note.prc").exits(0).shows(&["4 bytes\nCafé\n"]);
}

#[test]
fn its_text_cannot_drive_the_terminal() {
    let ran = with_note(b"a\x1B[2J").run("exec reader.prc --install note.prc").exits(0);
    assert!(!ran.stdout.contains('\x1B'));
}

#[test]
fn writing_to_storage_is_a_fault() {
    let ran = with_note(b"!").run("exec reader.prc --install note.prc");
    ran.fails(1, &["bus error", "write-protected", "Reader, code 1+0x", "output: 1 bytes"]);
}

#[test]
fn a_damaged_database_is_named() {
    let scratch = with_note(b"text");
    scratch.write("cut.prc", &scratch.read("note.prc")[..80]);
    scratch.run("exec reader.prc --install cut.prc").fails(1, &["cut.prc", "cut short"]);
    scratch.run("run reader.prc").fails(1, &["an application, not a library", "exec"]);
}
