use emu_core::Clocks;
use mc68ez328::{Config, ConfigError, Device, Event, Hertz, Machine, Register as R};

use crate::rig::{Access::*, BUS_ERROR, Rig};

const UNMAPPED: u32 = 0x0800_0000;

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
        (R::PGPUEN, 0x3D),
        (R::PGSEL, 0x08),
        (R::PWMC, 0x0020),
        (R::PWMP, 0xFE),
        (R::TCMP, 0xFFFF),
        (R::UBAUD, 0x003F),
        (R::LVPW, 0xFF),
        (R::LXMAX, 0x03FF),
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

    rig.set(&[(R::SCR, 0x88)]);
    assert_eq!(rig.get(R::SCR), 0x08, "writing 1 clears the flag");
    assert_eq!(rig.access(ReadWord, UNMAPPED, 0), Ok((128 + 4, 0xFFFF)));
    assert_eq!(rig.get(R::SCR), 0x88, "the flag rises without a bus error too");
}

#[test]
fn user_mode_reaches_the_registers_only_if_allowed() {
    let mut rig = Rig::ideal();
    rig.enter_user_mode();
    assert_eq!(rig.access(ReadByte, R::ID.address().0, 0), BUS_ERROR);
    assert_eq!(rig.get(R::SCR), 0x38);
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
