use emu_core::{Address, Clocks, Exception};
use mc68ez328::{Config, ConfigError, Device, Event, Hertz, Machine, Register as R};

use crate::rig::{Access::*, BUS_ERROR, Rig, SECOND, SPIN, source};

const UNMAPPED: u32 = 0x0800_0000;
const STORAGE: u32 = 0x2_0000;

#[test]
fn registers_have_their_reset_values() {
    let mut rig = Rig::at_reset(Config::default(), &[]);
    let expected = [
        (R::SCR, 0x1C),
        (R::ID, 0x4505_0000),
        (R::CSA, 0x00E0),
        (R::CSD, 0x0200),
        (R::EMUCS, 0x0060),
        (R::PLLCR, 0x2430),
        (R::PLLFSR, 0x0123),
        (R::PCTLR, 0x1F),
        (R::IMR, 0x00FF_FFFF),
        (R::IPR, 0),
        (R::PBSEL, 0xFF),
        (R::PDSEL, 0xF0),
        (R::PFSEL, 0xFF),
        (R::PGPUEN, 0x3D),
        (R::PGSEL, 0x08),
        (R::PWMC, 0x0020),
        (R::PWMP, 0xFE),
        (R::TCMP, 0xFFFF),
        (R::UBAUD, 0x003F),
        (R::LVPW, 0xFF),
        (R::LXMAX, 0x03F0),
        (R::LYMAX, 0x01FF),
        (R::LCWCH, 0x0101),
        (R::LBLKC, 0x7F),
        (R::LCKCON, 0x40),
        (R::LRRA, 0xFF),
        (R::LFRCM, 0xB9),
        (R::LGPMR, 0x84),
        (R::WATCHDOG, 0x0001),
        (R::RTCCTL, 0x0080),
        (R::STPWCH, 0x003F),
        (R::PDDIR, 0),
    ];
    for (register, value) in expected {
        assert_eq!(rig.get(register), value, "at {}", register.address());
    }
}

#[test]
fn registers_keep_only_the_bits_that_they_have() {
    let mut rig = Rig::ideal();
    for (register, bits) in [
        (R::TCTL, 0x01FF),
        (R::LXMAX, 0x03F0),
        (R::PGSEL, 0x3F),
        (R::PGDIR, 0x3F),
        (R::PGDATA, 0x3F),
        (R::PGPUEN, 0x3F),
        (R::ICEMACR, 0xFFFF_FFFF),
        (R::ICEMCCR, 0x03),
        (R::ICEMCMR, 0x03),
        (R::ICEMCR, 0x1F),
        (R::ICEMSR, 0),
    ] {
        rig.set(&[(register, !0)]);
        assert_eq!(rig.get(register), bits, "at {}", register.address());
    }
}

#[test]
fn a_cycle_that_nothing_answers_times_out() {
    let mut rig = Rig::ideal();
    assert_eq!(rig.access(ReadWord, UNMAPPED, 0), BUS_ERROR);
    assert_eq!(rig.get(R::SCR), 0x98);

    rig.set(&[(R::SCR, 0x98)]);
    assert_eq!(rig.get(R::SCR), 0x18, "writing 1 clears the flag");
}

#[test]
fn a_refused_cycle_ends_by_the_time_out() {
    for (access, address, flags) in [
        (ReadWord, UNMAPPED, 0x80),
        (WriteWord, STORAGE, 0xC0),
        (ReadWord, R::ID.address().0, 0xA0),
    ] {
        let mut rig = Rig::ideal();
        rig.enter_user_mode();
        let start = rig.now();
        assert_eq!(rig.access(access, address, 0), BUS_ERROR);
        assert_eq!((rig.now() - start, rig.get(R::SCR)), (Clocks(128), flags | 0x18));
    }
}

/// A ticking machine without the bus time-out, about to store a word at `address`.
fn storing_without_time_out(address: u32) -> Rig {
    let mut rig = Rig::running(Config::new(Device::Ideal));
    rig.set(&[(R::SCR, 0x08)]);
    rig.load(&[WriteWord as u16, SPIN]);
    rig.cpu_mut().registers.set_a(0, address);
    rig.cpu_mut().registers.set_d(0, 0xBEEF);
    rig
}

#[test]
fn without_the_time_out_a_refused_cycle_never_ends() {
    for (address, flags) in [(UNMAPPED, 0), (STORAGE, 0x40)] {
        let mut rig = storing_without_time_out(address);
        assert_eq!(rig.step(Clocks(3 * SECOND)), Event::Deadline);
        assert!(rig.requests(source::TIMER), "no interrupt is taken");
        rig.set(&[(R::IMR, !0), (R::PCTLR, 0x80 | 10)]);
        assert_eq!(rig.run(Clocks::NEVER), Event::Asleep);
        assert_eq!((rig.instructions(), rig.get(R::SCR)), (1, flags | 0x08));
        assert_eq!(rig.bytes(Address(STORAGE), 2).unwrap(), [0, 0]);
        assert_eq!(rig.breakdown().total(), rig.now());
    }
}

#[test]
fn an_exception_can_hang_on_its_stack_frame() {
    let mut rig = storing_without_time_out(0);
    rig.cpu_mut().registers.set_a(7, UNMAPPED);
    assert_eq!(rig.take(Exception::Interrupt(6)), Ok(()));
    assert_eq!((rig.run(Clocks::NEVER), rig.instructions()), (Event::Asleep, 0));
}

#[test]
fn the_watchdog_frees_a_hung_bus() {
    let vectors_and_nop = [0, 0, 0x30, 0, 0, 0, 0, 8, 0x4E, 0x71];
    let mut rig = Rig::at_reset(Config::new(Device::Ideal), &vectors_and_nop);
    rig.apply_firmware_settings();
    rig.set(&[(R::SCR, 0x08), (R::WATCHDOG, 1)]);
    rig.load(&[ReadWord as u16]);
    rig.cpu_mut().registers.set_a(0, UNMAPPED);
    assert_eq!((rig.run(Clocks::NEVER), rig.now()), (Event::WatchdogReset, Clocks(2 * SECOND)));
    rig.reset().unwrap();
    assert_eq!(rig.step(Clocks::NEVER), Event::Stepped);
}

#[test]
fn user_mode_reaches_the_registers_only_if_allowed() {
    let mut rig = Rig::ideal();
    rig.enter_user_mode();
    assert_eq!(rig.access(ReadByte, R::ID.address().0, 0), BUS_ERROR);
    assert_eq!(rig.get(R::SCR), 0xB8);
    rig.set(&[(R::SCR, 0x10)]);
    assert_eq!(rig.read(ReadByte, R::ID.address().0), 0x45);
}

#[test]
fn double_mapping_adds_one_copy_of_the_registers() {
    let mut rig = Rig::ideal();
    assert_eq!(rig.access(ReadWord, 0x00FF_F004, 0), BUS_ERROR);
    rig.set(&[(R::SCR, 0x1C)]);
    assert_eq!(rig.read(ReadWord, 0x00FF_F004), 0x4505);
    assert_eq!(rig.access(ReadWord, 0x01FF_F004, 0), BUS_ERROR);
}

#[test]
fn a_byte_write_leaves_the_other_half_of_a_register() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::TCMP, 0x1234)]);
    rig.write(WriteByte, R::TCMP.address().0 + 1, 0xAB);
    assert_eq!(rig.get(R::TCMP), 0x12AB);
    rig.write(WriteByte, R::TCMP.address().0, 0xCD);
    assert_eq!(rig.get(R::TCMP), 0xCDAB);
}

#[test]
fn impossible_machines_are_refused() {
    let mut config = Config::default();
    let oversized = Machine::new(config, vec![0; (2 << 20) + 1].into());
    assert_eq!(oversized.unwrap_err(), ConfigError::FlashSize((2 << 20) + 1));
    config.clock = Hertz(0);
    assert_eq!(Machine::new(config, [].into()).unwrap_err(), ConfigError::Clock(Hertz(0)));
}

#[test]
fn device_names_forgive_case_and_spacing() {
    assert_eq!(" Palm IIIc ".parse(), Ok(Device::PalmIIIc));
    assert_eq!("one_wait".parse(), Ok(Device::OneWait));
    let error = "palm-x".parse::<Device>().unwrap_err().to_string();
    assert!(error.contains("palm-x") && error.contains("palm-v, palm-iiic"), "{error}");
}

#[test]
fn random_register_traffic_neither_panics_nor_stalls_time() {
    let mut random = fastrand::Rng::with_seed(328);
    for round in 0..200 {
        let device = Device::ALL[round % Device::ALL.len()];
        let mut rig = Rig::running(Config::new(device));
        rig.send_serial(b"noise");
        for _ in 0..200 {
            let address = 0xFFFF_F000 | random.u32(0..14) << 8 | random.u32(0..0x1C) << 1;
            let (cpu, data) = (rig.cpu_mut(), random.u16(..));
            let cycle = emu_core::BusCycle {
                address: emu_core::Address(address),
                width: emu_core::Width::Word,
                supervisor: true,
                program: false,
            };
            emu_core::Bus::write(&mut cpu.bus, cycle, data, &mut cpu.backplane).unwrap();
            let deadline = rig.now() + Clocks(random.u64(1..3000));
            let event = if random.bool() { rig.run(deadline) } else { rig.idle(deadline) };
            assert!(event != Event::Deadline || rig.now() >= deadline);
            assert_eq!(rig.breakdown().total(), rig.now());
        }
        if let Some(picture) = rig.screen() {
            assert_eq!(picture.pixels.len() as u32, picture.width * picture.height);
        }
    }
}
