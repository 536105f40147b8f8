//! `boot` and `--rom`, on the toy ROM of `guest/firmware`, and on request on real ones.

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
    let [real, hle] = ["run ssc2 --rom toy.rom", "run ssc2"].map(|line| scratch.result(line));
    assert_eq!(real["verified"], true);
    assert_eq!(real["output_sha256"], hle["output_sha256"]);
    let hash = &scratch.result("boot --rom toy.rom")["os_rom_sha256"];
    assert!(hash.is_string() && *hash == real["provenance"]["os_rom_sha256"]);
    assert!(hle["provenance"]["os_rom_sha256"].is_null());
}

#[test]
fn a_rom_on_the_wrong_board_names_the_right_ones() {
    let scratch = with_toy_rom();
    let remedy = "give --device palm-v or --device palm-vx or --device palm-iiix";
    for command in ["boot", "boot --no-setup", "costs", "run ssc2"] {
        let line = format!("{command} --rom toy.rom --device palm-iiic");
        scratch.run(&line).fails(1, &["palm-iiic board", remedy]);
    }
    scratch.run("run ssc2 --rom toy.rom --clock 20mhz").fails(1, &["palm-iiic board", remedy]);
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
    scratch.run("costs --rom toy.rom").fails(1, &["toy.rom", "Palm OS 3.3"]);
    scratch.run("boot --rom toy.rom --do jump").fails(2, &["tap, press, wait or send"]);

    scratch.write("old.png", "kept");
    let too_soon = "boot --rom toy.rom --no-setup --seconds 0 --screenshot old.png";
    scratch.run(too_soon).fails(1, &["display is off"]);
    assert_eq!(scratch.read_text("old.png"), "kept");
}

/// A folder with `real.rom`, from the file that this variable names.
pub(crate) fn with_real_rom(variable: &str) -> Scratch {
    let path = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} names no ROM"));
    let scratch = Scratch::new();
    scratch.write("real.rom", std::fs::read(path).unwrap());
    scratch
}

fn assert_serves(scratch: &Scratch, device: &str, clock_hz: u32) {
    let flags = format!("--rom real.rom --device {device}");
    assert_eq!(scratch.result(&format!("boot {flags}"))["clock_hz"], clock_hz);
    assert_eq!(scratch.result(&format!("run ssc2 {flags}"))["verified"], true);
    scratch.run(&format!("costs {flags}")).exits(0).shows(&["TimGetTicks,call,284,32,33"]);
}

fn assert_refuses(scratch: &Scratch, device: &str, remedy: &str) {
    for command in ["boot", "boot --no-setup", "costs", "run ssc2"] {
        scratch.run(&format!("{command} --rom real.rom --device {device}")).fails(1, &[remedy]);
    }
}

#[test]
#[ignore = "needs PALM_ROM"]
fn palm_os_3_3_serves_three_devices() {
    let scratch = with_real_rom("PALM_ROM");
    assert_serves(&scratch, "palm-v", 16_580_608);
    assert_serves(&scratch, "palm-vx", 20_250_624);
    assert_serves(&scratch, "palm-iiix", 16_580_608);
    assert_refuses(&scratch, "palm-iiic", "give --device palm-v or");
}

#[test]
#[ignore = "needs PALM_IIIC_ROM"]
fn the_iiic_rom_serves_the_iiic_alone() {
    let scratch = with_real_rom("PALM_IIIC_ROM");
    assert_serves(&scratch, "palm-iiic", 20_250_624);
    assert_refuses(&scratch, "palm-v", "give --device palm-iiic\n");
}
