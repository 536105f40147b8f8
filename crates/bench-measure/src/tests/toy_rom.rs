//! The path through a ROM, on the toy one in `guest/firmware`.

use std::time::Duration;

use bench_guest::image::Image;
use emu_core::{Address, Backplane, Clocks, Registers};
use mc68ez328::{Config, Device, Key, Point};
use palmos_hle::{Database, Event, FourCc, Handheld, Observer, Rom, Settings, System, Trap};

use crate::device::RomFile;
use crate::guest::Guest;
use crate::request::Benchmark;
use crate::results::Measurement;

fn toy_rom() -> Rom {
    let image = Image::parse(bench_roms::get("firmware/toy_os").unwrap()).unwrap();
    Rom::parse(&image.code()).unwrap()
}

fn launched(code: &[u16]) -> System {
    launched_under(&toy_rom(), code)
}

fn launched_under(rom: &Rom, code: &[u16]) -> System {
    let code: Vec<u8> = code.iter().flat_map(|word| word.to_be_bytes()).collect();
    let application = Database::new("Test", FourCc::APPLICATION, FourCc(*b"Test"));
    let mut system = System::with_rom(Settings::new(Config::default()), rom).unwrap();
    system.install(&application.with_resource(FourCc::CODE, 1, code)).unwrap();
    system.launch("Test", None).unwrap();
    system
}

#[test]
fn pen_keys_and_serial_bytes_reach_a_rom() {
    let mut handheld = Handheld::power_on(&toy_rom(), Device::PalmV).unwrap();
    let corner = |handheld: &Handheld| handheld.machine().screen().unwrap().pixels[0];
    handheld.wait(Duration::from_millis(50)).unwrap();
    assert_eq!(corner(&handheld), [255; 3]);
    handheld.tap(Point { x: 1, y: 1 }).unwrap();
    assert_eq!(corner(&handheld), [0; 3]);

    handheld.machine_mut().send_serial(b"echo");
    handheld.wait(Duration::from_millis(50)).unwrap();
    handheld.press(Key::HotSync).unwrap();
    assert!(handheld.machine_mut().receive_serial().starts_with(b"echo!"));
}

#[test]
fn a_slow_rom_without_a_launcher_is_given_up_in_time() {
    let mut rom = Image::parse(bench_roms::get("firmware/toy_os").unwrap()).unwrap().code();
    // The timer's prescaler and period: an event now comes nearly once a second.
    for (from, to) in [(*b"lnch", *b"othr"), ([0, 2, 0xD7, 0xE4], [0, 0xFF, 0xD7, 0xE4])] {
        let at = rom.windows(4).position(|window| window == from).unwrap();
        rom[at..at + 4].copy_from_slice(&to);
    }
    let mut handheld = Handheld::power_on(&Rom::parse(&rom).unwrap(), Device::PalmV).unwrap();
    assert_eq!(handheld.finish_setup(), Err(palmos_hle::BootError::NoLauncher));
    let seconds = handheld.machine().now().0 / u64::from(handheld.machine().clock().0);
    assert!((20..45).contains(&seconds), "{seconds}");
}

#[test]
fn a_rom_whose_calls_crawl_is_given_up() {
    let mut rom = Image::parse(bench_roms::get("firmware/toy_os").unwrap()).unwrap().code();
    // TimGetTicks now counts D0 down through 65,536 values, and so always answers 0.
    let at = rom.windows(6).position(|code| code == [0x20, 0x38, 0x01, 0x00, 0x4E, 0x75]).unwrap();
    rom[at..at + 4].copy_from_slice(&[0x53, 0x40, 0x66, 0xFC]);
    let mut system = launched_under(&Rom::parse(&rom).unwrap(), &[0x4E75]);
    let fault = system.run(Clocks::NEVER).unwrap_err();
    assert!(fault.to_string().contains("never comes to rest"), "{fault}");
    let seconds = system.machine().now().0 / u64::from(system.machine().clock().0);
    assert!(seconds < 30, "{seconds}");
}

#[test]
fn a_guests_own_counts_are_the_same_under_any_system() {
    for device in [Device::PalmV, Device::Ideal] {
        let hle = Benchmark::new(Guest::built_in("arc4").unwrap()).device(device).samples(2);
        let mut real = hle.clone();
        real.platform.rom = Some(RomFile { rom: toy_rom(), sha256: "toy".into() });
        let [hle, real] = [hle, real].map(|benchmark| benchmark.run().unwrap());
        let own = |run: &Measurement| {
            let spent = run.breakdown;
            (spent.execution, spent.wait_states, run.instructions, run.stack_bytes, run.verified)
        };
        assert_eq!(own(&real), own(&hle));
        assert!(real.breakdown.os_calls > 0 && real.breakdown.interrupts > 0);
        assert_eq!(real.provenance.os_rom_sha256.as_deref(), Some("toy"));
    }
}

#[test]
fn ticks_are_reported_as_of_their_trap() {
    // nop; TimGetTicks; rts
    let mut system = launched(&[0x4E71, 0x4E4F, 0xA0F7, 0x4E75]);
    let Ok(Event::Ticks(ticks)) = system.run(Clocks::NEVER) else { panic!("no ticks") };
    let spent = system.breakdown();
    assert_eq!((spent.execution, spent.os_calls), (Clocks(4), Clocks(0)));
    assert_eq!(system.run(Clocks::NEVER), Ok(Event::Exited(ticks)));
    assert_eq!((system.instructions(), system.breakdown().execution), (3, Clocks(4 + 16)));
    assert!(system.breakdown().os_calls > Clocks(34));
}

#[test]
fn faults_name_the_guests_instruction() {
    for (code, message) in [
        (&[0x4E71, 0x4AFC][..], "illegal instruction"),
        (&[0x4E71, 0x61FE], "stack overflow: the stack has 12288 bytes"),
        // pea 1.w; MemHandleLock, at the place of the other cases' second instruction
        (&[0x6006, 0x4E4F, 0xA021, 0, 0x4878, 1, 0x60F4], "MemHandleLock (0xA021): address error"),
        // pea text(pc); SysFatalAlert
        (&[0x6006, 0x4E4F, 0xA0AD, 0x4100, 0x487A, 0xFFFC, 0x60F4], "fatal alert: A"),
    ] {
        let mut system = launched(code);
        let entry = system.registers().pc();
        let fault = system.run(Clocks(1_000_000)).unwrap_err();
        assert!(fault.to_string().starts_with(message), "{fault}");
        assert_eq!(fault.pc, entry + 2);
    }
}

#[derive(Default)]
struct Tally {
    os_calls: Clocks,
    interrupts: Clocks,
}

impl emu_core::Observer for Tally {
    fn instruction(&mut self, _: Address, _: &Registers, _: &Backplane) {}
}

impl Observer for Tally {
    fn os_call(&mut self, _: Address, _: Trap, clocks: Clocks) {
        self.os_calls += clocks;
    }

    fn interrupt(&mut self, clocks: Clocks) {
        self.interrupts += clocks;
    }
}

#[test]
fn observing_and_stepping_change_no_count() {
    // pea 2.w; move.w #999,d7; 1: MemPtrNew; dbf d7,1b; addq.l #4,sp; rts
    let code = [0x4878, 2, 0x3E3C, 999, 0x4E4F, 0xA013, 0x51CF, 0xFFFA, 0x588F, 0x4E75];
    let system = launched(&code);
    let [mut free, mut observed, mut stepped] = [(); 3].map(|()| system.clone());
    let mut tally = Tally::default();
    assert_eq!(free.run(Clocks::NEVER), Ok(Event::Exited(0)));
    assert_eq!(observed.run_observed(Clocks::NEVER, &mut tally), Ok(Event::Exited(0)));
    let steps = std::iter::repeat_with(|| stepped.step(Clocks::NEVER).unwrap());
    assert_eq!(steps.take_while(|&event| event == Event::Stepped).count(), 2004);

    let spent = free.breakdown();
    assert_eq!([observed.breakdown(), stepped.breakdown()], [spent; 2]);
    assert_eq!((tally.os_calls, tally.interrupts), (spent.os_calls, spent.interrupts));
    assert!(spent.interrupts > Clocks(0));
    assert_eq!((free.instructions(), free.peaks().heap_bytes), (2004, 2000));
}
