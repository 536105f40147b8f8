//! `export --calibration`

use std::time::Duration;

use emu_core::Clocks;
use mc68ez328::{Config, Device, Key, Picture, Point};
use palmos_hle::{Database, Event, Handheld, Rom, Settings, System};

use crate::support::Scratch;

/// The ticks of each loop that `screen` shows: measured, and predicted.
fn rows(screen: &str) -> Vec<[u32; 2]> {
    let numbers = |row: &str| -> Vec<u32> {
        row.split_whitespace().filter_map(|word| word.parse().ok()).collect()
    };
    screen.lines().filter_map(|row| numbers(row).try_into().ok()).collect()
}

/// Exports for a device. Returns the predicted ticks, with the display on and off.
fn export(scratch: &Scratch, device: Device) -> [[u32; 3]; 2] {
    let document = scratch.json(&format!("export --calibration --device {device}"));
    let screen = document["screen"].as_str().unwrap();
    assert!(screen.lines().next().unwrap().ends_with(device.name()), "{screen}");
    let rows = rows(screen);
    assert_eq!(rows.len(), 6, "{screen}");
    assert!(rows.iter().all(|[measured, predicted]| measured == predicted), "{screen}");
    [0, 3].map(|first| [0, 1, 2].map(|index| rows[first + index][1]))
}

#[test]
fn the_display_slows_most_what_uses_the_bus_most() {
    let [on, off] = export(&Scratch::new(), Device::PalmV);
    let [bus, shift, multiply] = [0, 1, 2].map(|index| on[index] - off[index]);
    assert!(bus > shift && shift > multiply, "{on:?} and {off:?}");
    let total: u32 = on.iter().chain(&off).sum();
    assert!(total < 4000, "{total} ticks leave too little of a minute");
}

#[test]
fn the_fastest_device_resolves_a_third_of_a_percent_and_ignores_its_display() {
    let [on, off] = export(&Scratch::new(), Device::PalmIIIc);
    for (on, off) in on.into_iter().zip(off) {
        assert!(off > 333 && on.abs_diff(off) <= 1, "{on} and {off}");
    }
}

#[test]
fn on_another_device_it_measures_other_ticks_beside_the_same_prediction() {
    let scratch = Scratch::new();
    let predicted = export(&scratch, Device::PalmVx);
    let run = scratch.result("exec calibration-palm-vx.prc --device ideal");
    let rows = rows(run["output"].as_str().unwrap());
    assert_eq!(rows.iter().map(|row| row[1]).collect::<Vec<_>>(), predicted.as_flattened());

    // By the 68000's manual: the copies of an instruction, then SUBQ and BNE, 75,000 times.
    let ticks = [8 * 100, 64 * 16, 16 * 70].map(|clocks| (clocks + 8 + 10) * 75_000 / 165_806);
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), ticks.repeat(2));
}

#[test]
fn only_a_real_device_as_it_was_sold_can_be_calibrated() {
    let scratch = Scratch::new();
    for (flags, complaint) in [
        ("--device ideal", "for a real Palm"),
        ("--clock 33mhz", "for a real Palm"),
        ("--ram-waits 0", "for a real Palm"),
        ("--device palm-v,palm-vx", "at a time"),
        ("--size 4KB", "takes no --size"),
        ("arc4", "cannot be used with"),
    ] {
        scratch.run(&format!("export --calibration {flags} --out palm")).fails(2, &[complaint]);
    }
    scratch.run("export").fails(2, &["<NAME|FILE>"]);
    assert!(!scratch.path("palm").exists());
}

#[test]
#[ignore = "needs PALM_ROM"]
fn it_works_under_palm_os_3_3() {
    for device in [Device::PalmV, Device::PalmVx, Device::PalmIIIx] {
        check_under_rom("PALM_ROM", device);
    }
}

#[test]
#[ignore = "needs PALM_IIIC_ROM"]
fn it_works_under_the_iiic_rom() {
    check_under_rom("PALM_IIIC_ROM", Device::PalmIIIc);
}

fn check_under_rom(variable: &str, device: Device) {
    let scratch = crate::rom::with_real_rom(variable);
    let predicted = export(&scratch, device);
    let rom = Rom::parse(&scratch.read("real.rom")).unwrap();
    let application = Database::parse(&scratch.read(&format!("calibration-{device}.prc"))).unwrap();

    let measured = ticks_under(&rom, device, &application);
    println!("{device}: {measured:?} under the ROM, {:?} predicted", predicted.as_flattened());
    for (measured, predicted) in measured.into_iter().zip(predicted.as_flattened()) {
        assert!(measured.abs_diff(*predicted) <= 1, "{device}: {measured} for {predicted}");
    }
    work_by_hand(&rom, device, &application);
}

/// A loop is where the application's readings of the clock leap.
fn ticks_under(rom: &Rom, device: Device, application: &Database) -> [u32; 6] {
    let mut system = System::with_rom(Settings::new(Config::new(device)), rom).unwrap();
    system.install(application).unwrap();
    system.launch(&application.name, None).unwrap();
    let minute = Clocks(60 * u64::from(device.clock().0));
    let mut readings = Vec::new();
    while let Event::Ticks(ticks) = system.run(minute).unwrap() {
        readings.push(ticks);
    }
    let steps = readings.windows(2).map(|pair| pair[1] - pair[0]);
    steps.filter(|&step| step > 100).collect::<Vec<_>>().try_into().unwrap()
}

fn work_by_hand(rom: &Rom, device: Device, application: &Database) {
    /// Its place in the launcher, behind Address and Calc.
    const ICON: Point = Point { x: 130, y: 28 };
    let screen_after = |handheld: &mut Handheld, seconds| -> Option<Picture> {
        handheld.wait(Duration::from_secs(seconds)).unwrap();
        handheld.machine().screen()
    };
    let mut handheld = Handheld::power_on(rom, device).unwrap();
    handheld.install(application).unwrap();
    handheld.finish_setup().unwrap();
    let launcher = screen_after(&mut handheld, 2);
    handheld.tap(ICON).unwrap();
    let notice = screen_after(&mut handheld, 1);
    assert_eq!(screen_after(&mut handheld, 20), None, "{device}: the display is off half way");

    handheld.tap(ICON).unwrap();
    let results = screen_after(&mut handheld, 15);
    assert!(results.is_some() && results != notice && results != launcher, "{device}");
    assert_eq!(screen_after(&mut handheld, 30), results, "{device}: the results stay");

    let mut pressed = handheld.clone();
    pressed.press(Key::Down).unwrap();
    handheld.tap(Point { x: 80, y: 80 }).unwrap();
    for mut handheld in [pressed, handheld] {
        // The launcher's top row has a clock, which has moved on.
        let icons = |screen: &Option<Picture>| screen.as_ref().unwrap().pixels[160 * 16..].to_vec();
        assert!(icons(&screen_after(&mut handheld, 2)) == icons(&launcher), "{device}");
    }
}
