//! `boot` and `--rom`, on the toy ROM of `guest/firmware`.

use std::io::Cursor;

use crate::support::{Ran, Scratch, code_of};

pub(crate) fn with_toy_rom() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("toy.rom", code_of("firmware/toy_os"));
    scratch
}

#[test]
fn boot_takes_steps_and_saves_the_screen_and_the_serial_output() {
    let scratch = with_toy_rom();
    scratch.write("hello", "hello");
    let mut command = scratch.command();
    command.args("boot --rom toy.rom --no-setup --seconds 0.1".split(' '));
    command.args(["--do", "wait 0.1; send hello", "--do", "tap 5,5; press hotsync"]);
    command.args(["--screenshot", "screen.png", "--serial-out", "serial"]);
    Ran::of(&mut command).exits(0).shows(&["ran on palm-v", "display is on"]);

    assert!(scratch.read("serial").starts_with(b"hello!"));
    let mut reader =
        png::Decoder::new(Cursor::new(scratch.read("screen.png"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (160, 160));
    assert_eq!(pixels.iter().position(|&level| level == 255), Some(3 * 8));
}

#[test]
fn boot_goes_to_the_launcher_by_default() {
    let result = with_toy_rom().result("boot --rom toy.rom");
    assert_eq!(
        (&result["reached_launcher"], &result["clock_hz"]),
        (&true.into(), &16_580_608.into())
    );
}

#[test]
fn a_run_under_a_rom_is_checked_and_names_the_rom() {
    let scratch = with_toy_rom();
    let [real, stand_in] = ["run ssc2 --rom toy.rom", "run ssc2"].map(|line| scratch.result(line));
    assert_eq!(real["verified"], true);
    assert_eq!(real["output_sha256"], stand_in["output_sha256"]);
    let hash = &scratch.result("boot --rom toy.rom")["os_rom_sha256"];
    assert!(hash.is_string() && *hash == real["provenance"]["os_rom_sha256"]);
    assert!(stand_in["provenance"]["os_rom_sha256"].is_null());
}

#[test]
fn what_cannot_be_booted_is_explained() {
    let scratch = with_toy_rom();
    scratch.write("notes.txt", "not a ROM");
    for command in ["boot", "costs", "run ssc2"] {
        scratch
            .run(&format!("{command} --rom notes.txt"))
            .fails(1, &["notes.txt: not a Palm OS ROM"]);
    }
    scratch.run("run ssc2 --rom toy.rom --clock 20mhz").fails(1, &["palm-iiic board", "--device"]);
    scratch.run("costs --rom toy.rom").fails(1, &["toy.rom", "Palm OS 3.3"]);
    scratch.run("boot --rom toy.rom --do jump").fails(2, &["tap, press, wait or send"]);

    scratch.write("old.png", "kept");
    let too_soon = "boot --rom toy.rom --no-setup --seconds 0 --screenshot old.png";
    scratch.run(too_soon).fails(1, &["display is off"]);
    assert_eq!(scratch.read_text("old.png"), "kept");
}
