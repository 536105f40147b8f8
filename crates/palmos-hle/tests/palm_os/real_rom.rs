//! The devices' own ROMs: Palm OS 3.3 from the file that `PALM_ROM` names, and the IIIc's 3.5 from
//! `PALM_IIIC_ROM`.

use std::sync::LazyLock;
use std::time::Duration;

use emu_core::{Address, Clocks};
use mc68ez328::{Breakdown, Device, Key, Point, Register};
use palmos_hle::{BootError, Database, Event, FourCc, Handheld, Rom, Settings, SetupError, System};

use crate::guest::{CREATOR, Guest, NAME, RTS, assert_fault, bytes, real_rom, settings};

macro_rules! on_every_device {
    ($($test:ident),* $(,)?) => {
        on_every_device!(palm_v, PalmV, "needs PALM_ROM": $($test)*);
        on_every_device!(palm_vx, PalmVx, "needs PALM_ROM": $($test)*);
        on_every_device!(palm_iiix, PalmIIIx, "needs PALM_ROM": $($test)*);
        on_every_device!(iiic_rom, PalmIIIc, "needs PALM_IIIC_ROM": $($test)*);
    };
    ($module:ident, $device:ident, $needs:literal: $($test:ident)*) => {
        mod $module {$(
            #[test]
            #[ignore = $needs]
            fn $test() {
                super::$test(super::Device::$device);
            }
        )*}
    };
}

on_every_device! {
    it_programs_the_chip_as_the_hle_does,
    it_has_the_heaps_that_the_hle_has,
    it_switches_the_display_as_the_hle_does,
    it_follows_the_pen_and_the_keys,
    it_talks_through_the_serial_port,
    the_table_of_costs_is_what_it_measures,
    interrupts_take_the_same_share_before_and_after_auto_off,
    counts_do_not_depend_on_what_ran_before,
    a_guests_faults_stop_the_run,
    applications_run_one_after_another,
    what_does_not_fit_is_refused,
}

fn dump(variable: &str) -> Vec<u8> {
    let path = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} names no ROM"));
    std::fs::read(path).unwrap_or_else(|error| panic!("{variable}: {error}"))
}

pub(crate) fn rom(device: Device) -> &'static Rom {
    static OS_3_3: LazyLock<Rom> = LazyLock::new(|| Rom::parse(&dump("PALM_ROM")).unwrap());
    static OS_3_5: LazyLock<Rom> = LazyLock::new(|| Rom::parse(&dump("PALM_IIIC_ROM")).unwrap());
    if device == Device::PalmIIIc { &OS_3_5 } else { &OS_3_3 }
}

fn at_launcher(rom: &Rom, device: Device) -> Handheld {
    let mut handheld = Handheld::power_on(rom, device).unwrap();
    handheld.finish_setup().unwrap();
    handheld.wait(Duration::from_secs(2)).unwrap();
    handheld
}

/// The HLE and the real system, each in the test application.
fn both(settings: Settings) -> [Guest; 2] {
    let real = System::with_rom(settings, rom(settings.machine.device));
    [System::new(settings), real].map(|system| Guest::new(system.unwrap()))
}

/// What the next seconds of a busy loop are spent on.
fn spin(mut guest: Guest, seconds: u64) -> Breakdown {
    guest.system.write(guest.code, &bytes(&[0x60FE])).unwrap();
    guest.system.restart_phase();
    let clocks = Clocks(seconds * u64::from(guest.system.machine().clock().0));
    let (before, deadline) = (guest.system.breakdown(), guest.system.now() + clocks);
    assert_eq!(guest.system.run(deadline), Ok(Event::Deadline));
    guest.system.breakdown() - before
}

#[track_caller]
fn assert_same_registers(guests: &[Guest; 2]) {
    use Register as R;
    let mut machines = guests.each_ref().map(|guest| guest.system.machine().clone());
    let memory = [R::CSGBA, R::CSA, R::CSGBB, R::CSB, R::CSGBD, R::CSD, R::DRAMMC, R::DRAMC];
    let display = [R::LVPW, R::LXMAX, R::LYMAX, R::LPICF, R::LPXCD, R::LCKCON, R::LRRA];
    let interrupts = [R::TCTL, R::TPRER, R::TCMP, R::IVR, R::ICR, R::IMR, R::RTCIENR];
    for register in
        [&[R::SCR, R::PLLCR, R::PBSEL, R::PESEL][..], &memory, &display, &interrupts].concat()
    {
        let [hle, real] = machines.each_mut().map(|machine| machine.read_register(register));
        assert_eq!(hle, real, "at {}", register.address());
    }
}

fn it_programs_the_chip_as_the_hle_does(device: Device) {
    assert_same_registers(&both(settings(device)));
    assert_eq!(at_launcher(rom(device), device).machine().clock(), device.clock());
}

fn it_has_the_heaps_that_the_hle_has(device: Device) {
    let [hle, real] = both(settings(device)).map(|mut guest| {
        let out = guest.buffer(8);
        call!(guest, MemHeapFreeBytes(0_u16, out, out + 4));
        ([0_u16, 1].map(|heap| call!(guest, MemHeapSize(heap)).long), guest.long(out))
    });
    println!("{device}: sizes and free bytes {hle:?} on the HLE, {real:?} under the ROM");
    assert_eq!(hle.0, real.0);
    assert!(hle.1.abs_diff(real.1) < 1000, "{} and {} bytes are free", hle.1, real.1);
}

fn it_switches_the_display_as_the_hle_does(device: Device) {
    let mut guests = both(settings(device));
    let launcher = guests[1].system.machine().screen();
    for guest in &mut guests {
        assert_eq!(call!(guest, HwrDisplaySleep(false, false)).word, 0);
    }
    assert_same_registers(&guests);
    assert_eq!(guests[1].system.machine().screen(), None);
    for guest in &mut guests {
        assert_eq!(call!(guest, HwrDisplayWake()).word, 0);
    }
    assert_same_registers(&guests);
    assert!(launcher.is_some() && guests[1].system.machine().screen() == launcher);
}

#[test]
#[ignore = "needs PALM_ROM"]
fn it_reaches_the_same_launcher_without_its_small_rom() {
    let big_rom = Rom::parse(&dump("PALM_ROM")[0x8000..]).unwrap();
    let screen = at_launcher(rom(Device::PalmV), Device::PalmV).machine().screen().unwrap();
    assert_eq!(at_launcher(&big_rom, Device::PalmV).machine().screen().unwrap(), screen);
    let dark = screen.pixels.iter().filter(|pixel| pixel[0] == 0).count();
    assert!((3000..8000).contains(&dark), "{dark} dark pixels");
}

fn it_follows_the_pen_and_the_keys(device: Device) {
    let mut handheld = at_launcher(rom(device), device);
    let launcher = handheld.machine().screen();
    handheld.press(Key::Memo).unwrap();
    assert_ne!(handheld.machine().screen(), launcher);
    handheld.tap(Point { x: 12, y: 175 }).unwrap();
    assert_eq!(handheld.machine().screen(), launcher, "the Applications button leads back");

    handheld.press(Key::Power).unwrap();
    assert_eq!(handheld.machine().screen(), None);
    handheld.press(Key::Power).unwrap();
    assert_eq!(handheld.machine().screen(), launcher);
}

/// The packets are those of Palm's serial link protocol, which answers its loopback test.
fn it_talks_through_the_serial_port(device: Device) {
    let mut handheld = at_launcher(rom(device), device);
    handheld.press(Key::HotSync).unwrap();
    handheld.wait(Duration::from_secs(5)).unwrap();
    let sent = handheld.machine_mut().receive_serial();
    let wake_up = sent.windows(6).rposition(|start| start == [0xBE, 0xEF, 0xED, 3, 3, 2]).unwrap();
    let (transaction, body) = (sent[wake_up + 8], &sent[wake_up + 10..]);

    // Unanswered, it repeats its wake-up packet. Acknowledged, it waits for the desktop's reply.
    let mut unanswered = handheld.clone();
    let mut packet = vec![0xBE, 0xEF, 0xED, 3, 3, 2, 0, 4, transaction];
    packet.push(packet.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte)));
    packet.extend([2, body[1], body[2], body[3]]);
    packet.extend(crc16(&packet).to_be_bytes());
    handheld.machine_mut().send_serial(&packet);
    let [quiet, repeating] = [&mut handheld, &mut unanswered].map(|handheld| {
        handheld.wait(Duration::from_secs(4)).unwrap();
        handheld.machine_mut().receive_serial().len()
    });
    assert!(quiet == 0 && repeating > 0, "{quiet} and {repeating} bytes");
}

fn crc16(bytes: &[u8]) -> u16 {
    let step = |crc: u16, _| crc << 1 ^ if crc & 0x8000 != 0 { 0x1021 } else { 0 };
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u16::from(byte) << 8, step))
}

#[test]
#[ignore = "needs PALM_ROM"]
fn palm_os_3_3_is_refused_on_the_iiic() {
    let refusal = System::with_rom(settings(Device::PalmIIIc), rom(Device::PalmV)).unwrap_err();
    assert_eq!(refusal, SetupError::Boot(BootError::NotStarted(Device::PalmIIIc)));
}

#[test]
#[ignore = "needs PALM_IIIC_ROM"]
fn the_iiic_rom_boots_on_no_other_board() {
    for &device in Device::ALL {
        assert_eq!(rom(Device::PalmIIIc).boots_on(device), device == Device::PalmIIIc, "{device}");
    }
}

fn the_table_of_costs_is_what_it_measures(device: Device) {
    let table = match device {
        Device::PalmVx => include_str!("../../data/trap-costs-vx.csv"),
        Device::PalmIIIx => include_str!("../../data/trap-costs-iiix.csv"),
        Device::PalmIIIc => include_str!("../../data/trap-costs-iiic.csv"),
        _ => include_str!("../../data/trap-costs.csv"),
    };
    assert_eq!(rom(device).measure_costs_on(device).unwrap(), table);
}

fn interrupts_take_the_same_share_before_and_after_auto_off(device: Device) {
    for (auto_off, since_input) in [(0, 0), (120, 113), (120, 115), (120, 120), (120, 500)] {
        let mut settings = settings(device);
        (settings.auto_off_seconds, settings.seconds_since_input) = (auto_off, since_input);
        let [hle, real] = both(settings).map(|guest| spin(guest, 12).interrupts.0 as f64);
        println!("{device}, {since_input} s after input: {:+.3}%", 100.0 * (hle / real - 1.0));
        assert!((hle / real - 1.0).abs() < 0.005, "{since_input} s: {hle} and {real}");
    }
}

fn counts_do_not_depend_on_what_ran_before(device: Device) {
    let spans = [1, 777].map(|delay| {
        let mut guest = Guest::new(real_rom(device));
        call!(guest, SysTaskDelay(delay));
        assert!(
            guest.system.breakdown().idle.0
                > (delay as u64 - 1) * u64::from(device.clock().0) / 110
        );
        spin(guest, 6)
    });
    assert_eq!(spans[0], spans[1]);
}

fn a_guests_faults_stop_the_run(device: Device) {
    let guest = Guest::new(real_rom(device));
    assert_fault(guest.clone().execute(&[0x4AFC]), "illegal instruction");
    assert_fault(guest.clone().execute(&[0x33C0, 0x0010, 0]), "storage is write-protected");
    assert_fault(guest.clone().execute(&[0x61FE]), "stack overflow");
    assert_fault(try_call!(guest.clone(), MemMove(0, 0, 4)), "fatal alert: MemoryMgr");
    assert_fault(
        try_call!(guest.clone(), StrLen(Address(0x0800_0000))),
        "StrLen (0xA0C7): bus error",
    );
    assert_fault(try_call!(guest.clone(), SysReset()), "reset by SysReset");
}

fn applications_run_one_after_another(device: Device) {
    let mut system = real_rom(device);
    for result in [7, 9] {
        let code = bytes(&[0x7000 | result, RTS]);
        let application = Database::new(&format!("{NAME} {result}"), FourCc::APPLICATION, CREATOR);
        system.install(&application.clone().with_resource(FourCc::CODE, 1, code)).unwrap();
        system.launch(&application.name, None).unwrap();
        assert_eq!(system.install(&application), Err(SetupError::Boot(BootError::Busy)));
        assert_eq!(system.run(Clocks::NEVER), Ok(Event::Exited(result.into())));
    }
    assert_eq!(system.instructions(), 4);
}

fn what_does_not_fit_is_refused(device: Device) {
    let mut system = real_rom(device);
    let application = crate::guest::application();
    let grow = |database: Database, id| database.with_resource(CREATOR, id, vec![0; 60_000]);
    let huge = (0..20 * (device.ram_size() >> 20) as u16).fold(application.clone(), grow);
    assert!(matches!(system.install(&huge), Err(SetupError::StorageFull { .. })));
    system.install(&application.with_stack(300_000)).unwrap();
    let too_long = system.launch(NAME, Some(&[0; 70_000]));
    assert!(matches!(too_long, Err(SetupError::HeapFull { .. })), "{too_long:?}");
    assert!(matches!(system.launch(NAME, None), Err(SetupError::Boot(_))));
}
