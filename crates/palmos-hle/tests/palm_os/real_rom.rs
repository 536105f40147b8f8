//! The Palm V's own ROM, with Palm OS 3.3, from the file that `PALM_ROM` names.

use std::sync::LazyLock;
use std::time::Duration;

use emu_core::{Address, Clocks};
use mc68ez328::{Breakdown, Device, Hertz, Key, Point, Register};
use palmos_hle::{BootError, Database, Event, FourCc, Handheld, Rom, Settings, SetupError, System};

use crate::guest::{CREATOR, Guest, NAME, RTS, assert_fault, bytes, settings};

const SECOND: u64 = 16_580_608;

fn dump() -> Vec<u8> {
    let path = std::env::var_os("PALM_ROM").expect("PALM_ROM names the Palm V's ROM image");
    std::fs::read(path).expect("the file that PALM_ROM names can be read")
}

pub(crate) static ROM: LazyLock<Rom> = LazyLock::new(|| Rom::parse(&dump()).unwrap());

fn at_launcher(rom: &Rom) -> Handheld {
    let mut handheld = Handheld::power_on(rom, Device::PalmV).unwrap();
    handheld.finish_setup().unwrap();
    handheld.wait(Duration::from_secs(2)).unwrap();
    handheld
}

/// The stand-in and the real system, each in the test application.
fn both(settings: Settings) -> [Guest; 2] {
    [System::new(settings), System::with_rom(settings, &ROM)].map(|it| Guest::new(it.unwrap()))
}

/// What the next seconds of a busy loop are spent on.
fn spin(mut guest: Guest, seconds: u64) -> Breakdown {
    guest.system.write(guest.code, &bytes(&[0x60FE])).unwrap();
    guest.system.restart_phase();
    let (before, deadline) =
        (guest.system.breakdown(), guest.system.now() + Clocks(seconds * SECOND));
    assert_eq!(guest.system.run(deadline), Ok(Event::Deadline));
    guest.system.breakdown() - before
}

#[test]
#[ignore = "needs PALM_ROM"]
fn it_programs_the_chip_as_the_stand_in_does() {
    use Register as R;
    let [mut stand_in, mut real] =
        both(settings(Device::PalmV)).map(|it| it.system.machine().clone());
    let memory = [R::SCR, R::PLLCR, R::CSGBA, R::CSA, R::CSGBD, R::CSD, R::DRAMMC, R::DRAMC];
    let display = [R::LVPW, R::LXMAX, R::LYMAX, R::LPICF, R::LPXCD, R::LCKCON, R::LRRA];
    let interrupts = [R::TCTL, R::TPRER, R::TCMP, R::IVR, R::ICR, R::IMR, R::RTCIENR];
    for register in [&memory[..], &display, &interrupts].concat() {
        let values = [&mut real, &mut stand_in].map(|machine| machine.read_register(register));
        assert_eq!(values[0], values[1], "at {}", register.address());
    }
    assert_eq!(real.clock(), Hertz(SECOND as u32));
}

#[test]
#[ignore = "needs PALM_ROM"]
fn it_reaches_the_same_launcher_without_its_small_rom() {
    let big_rom = Rom::parse(&dump()[0x8000..]).unwrap();
    let screen = at_launcher(&ROM).machine().screen().unwrap();
    assert_eq!(at_launcher(&big_rom).machine().screen().unwrap(), screen);
    let dark = screen.pixels.iter().filter(|pixel| pixel[0] == 0).count();
    assert!((3000..8000).contains(&dark), "{dark} dark pixels");
}

#[test]
#[ignore = "needs PALM_ROM"]
fn it_follows_the_pen_and_the_keys() {
    let mut handheld = at_launcher(&ROM);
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
#[test]
#[ignore = "needs PALM_ROM"]
fn it_talks_through_the_serial_port() {
    let mut handheld = at_launcher(&ROM);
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
fn it_is_refused_on_the_other_board() {
    let refusal = System::with_rom(settings(Device::PalmIIIc), &ROM).unwrap_err();
    assert_eq!(refusal, SetupError::Boot(BootError::NotStarted(Device::PalmIIIc)));
}

#[test]
#[ignore = "needs PALM_ROM"]
fn the_table_of_costs_is_what_it_measures() {
    assert_eq!(ROM.measure_costs().unwrap(), include_str!("../../data/trap-costs.csv"));
}

#[test]
#[ignore = "needs PALM_ROM"]
fn interrupts_take_the_same_share_before_and_after_auto_off() {
    for (auto_off, since_input) in [(0, 0), (120, 113), (120, 115), (120, 120), (120, 500)] {
        let mut settings = settings(Device::PalmV);
        (settings.auto_off_seconds, settings.seconds_since_input) = (auto_off, since_input);
        let [stand_in, real] = both(settings).map(|guest| spin(guest, 12).interrupts.0 as f64);
        assert!((stand_in / real - 1.0).abs() < 0.005, "{since_input} s: {stand_in} and {real}");
    }
}

#[test]
#[ignore = "needs PALM_ROM"]
fn counts_do_not_depend_on_what_ran_before() {
    let spans = [1, 777].map(|delay| {
        let [_, mut guest] = both(settings(Device::PalmV));
        call!(guest, SysTaskDelay(delay));
        assert!(guest.system.breakdown().idle.0 > (delay as u64 - 1) * SECOND / 110);
        spin(guest, 6)
    });
    assert_eq!(spans[0], spans[1]);
}

#[test]
#[ignore = "needs PALM_ROM"]
fn a_guests_faults_stop_the_run() {
    let [_, guest] = both(settings(Device::PalmV));
    assert_fault(guest.clone().execute(&[0x4AFC]), "illegal instruction");
    assert_fault(guest.clone().execute(&[0x33C0, 0x0010, 0]), "storage is write-protected");
    assert_fault(guest.clone().execute(&[0x61FE]), "stack overflow");
    assert_fault(
        try_call!(guest.clone(), MemMove(0, 0, 4)),
        "fatal alert: MemoryMgrNew.c, line 3368",
    );
    assert_fault(
        try_call!(guest.clone(), StrLen(Address(0x0800_0000))),
        "StrLen (0xA0C7): bus error",
    );
    assert_fault(try_call!(guest.clone(), SysReset()), "reset by SysReset");
}

#[test]
#[ignore = "needs PALM_ROM"]
fn applications_run_one_after_another() {
    let mut system = System::with_rom(settings(Device::PalmV), &ROM).unwrap();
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

#[test]
#[ignore = "needs PALM_ROM"]
fn what_does_not_fit_is_refused() {
    let mut system = System::with_rom(settings(Device::PalmV), &ROM).unwrap();
    let application = crate::guest::application();
    let grow = |database: Database, id| database.with_resource(CREATOR, id, vec![0; 60_000]);
    let huge = (0..40).fold(application.clone(), grow);
    assert!(matches!(system.install(&huge), Err(SetupError::StorageFull { .. })));
    system.install(&application.with_stack(200_000)).unwrap();
    let too_long = system.launch(NAME, Some(&[0; 70_000]));
    assert!(matches!(too_long, Err(SetupError::HeapFull { .. })), "{too_long:?}");
    assert!(matches!(system.launch(NAME, None), Err(SetupError::Boot(_))));
}
