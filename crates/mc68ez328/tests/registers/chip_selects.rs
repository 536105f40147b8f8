use emu_core::{Address, Clocks, Engine};
use mc68ez328::{Config, Device, Event, FLASH_BASE, Register as R};

use crate::rig::{Access::*, BUS_ERROR, Rig};

/// A Palm V whose wait states follow the registers, with nothing else on the bus.
fn without_stealing() -> Rig {
    let mut config = Config::new(Device::PalmV);
    (config.refresh_clocks, config.lcd_line_clocks) = (0, Some(0));
    Rig::running(config)
}

#[test]
fn flash_answers_everywhere_with_six_waits_until_it_is_given_a_place() {
    let flash = [0, 0, 0x30, 0, 0x10, 0xC0, 0, 8, 0x4E, 0x71, 0x4E, 0x71];
    let mut rig = Rig::at_reset(Config::default(), &flash);
    rig.reset().unwrap();
    assert_eq!(rig.cpu().registers.sp(), Address(0x3000));
    assert_eq!(rig.cpu().registers.pc(), FLASH_BASE + 8);
    let start = rig.now();
    assert_eq!(rig.step(Clocks::NEVER), Event::Stepped);
    assert_eq!(rig.now() - start, Clocks(4 + 6));

    rig.set(&[(R::CSGBA, 0x8600), (R::CSA, 0x0199)]);
    assert_eq!(rig.cpu().peek(Address(2)), None);
    assert_eq!(rig.cpu().peek(FLASH_BASE + 2), Some(0x3000));
}

#[test]
fn code_in_flash_takes_the_same_time_on_the_bus_and_on_both_engines() {
    // move.l 0(pc),d1; mulu d0,d1; lsl.l d0,d1; move.w d1,-2(sp); addq.w #1,d0; bra back
    let code: [u16; 10] = [0x223A, 0, 0xC2C0, 0xE1A9, 0x3F41, 0xFFFE, 0x5240, 0x60F0, 0, 0];
    let flash = code.map(u16::to_be_bytes).concat();
    for device in [Device::PalmV, Device::PalmIIIc] {
        let run = |engine, uses_bus| {
            let mut rig = Rig::at_reset(Config::new(device), &flash);
            rig.apply_firmware_settings();
            rig.set(&[(R::TCTL, 0), (R::RTCCTL, 0)]);
            rig.load(&[]);
            let cpu = rig.cpu_mut();
            cpu.set_engine(engine);
            cpu.backplane.log_cycles(uses_bus);
            cpu.jump(FLASH_BASE);
            assert_eq!(rig.run(Clocks(300_000)), Event::Deadline);
            assert_eq!(rig.cpu().backplane.timeline.rom_cycles() == 0, uses_bus);
            (rig.breakdown(), rig.flash_cycles(), rig.cpu().registers.clone())
        };
        let on_the_bus = run(Engine::Interpreter, true);
        assert_eq!(run(Engine::Interpreter, false), on_the_bus);
        assert_eq!(run(Engine::Translator, false), on_the_bus);
    }
}

#[test]
fn each_device_has_its_wait_states() {
    for (device, ram, rom) in [
        (Device::PalmV, 2, 1),
        (Device::PalmIIIc, 2, 1),
        (Device::OneWait, 1, 1),
        (Device::Ideal, 0, 0),
    ] {
        let found = Rig::quiet(device).wait_states();
        assert_eq!((found.ram, found.rom), (ram, rom), "{device}");
    }
}

#[test]
fn a_guest_that_clears_the_wait_fields_runs_faster_from_the_next_cycle() {
    let mut rig = without_stealing();
    assert_eq!(rig.access(WriteWord, R::DRAMC.address().0, 0x8707), Ok((8, 0x8707)));
    assert_eq!(rig.ram().window().wait_states, 0);
}

#[test]
fn flash_and_registers_have_their_own_waits() {
    let mut rig = without_stealing();
    assert_eq!(rig.access(ReadWord, FLASH_BASE.0, 0), Ok((8 + 2 + 1, 0x1234)));
    assert_eq!(rig.access(ReadWord, R::ID.address().0, 0), Ok((8 + 2, 0x4505)));
    assert_eq!(rig.flash_cycles(), 1);
    rig.set(&[(R::CSA, 0x0119)]);
    assert_eq!(rig.access(ReadWord, FLASH_BASE.0, 0), Ok((8 + 2 + 1 + 5, 0x1234)), "8 bits wide");
    rig.set(&[(R::CSA, 0x01F9)]);
    assert_eq!(rig.access(ReadWord, FLASH_BASE.0, 0), BUS_ERROR, "flash gives no DTACK");
}

#[test]
fn flash_is_erased_beyond_its_image_and_ignores_writes() {
    let mut rig = Rig::ideal();
    rig.write(WriteWord, FLASH_BASE.0, 0);
    assert_eq!(rig.read(ReadWord, FLASH_BASE.0), 0x1234);
    assert_eq!(rig.read(ReadWord, FLASH_BASE.0 + 2), 0xFFFF);
}

#[test]
fn storage_is_write_protected_until_rop_is_cleared() {
    for (device, storage) in [(Device::PalmV, 0x2_0000), (Device::PalmIIIc, 0x4_0000)] {
        let mut rig = Rig::quiet(device);
        assert_eq!(device.unprotected_size(), storage);
        rig.write(WriteWord, storage - 2, 0xBEEF);
        assert_eq!(rig.access(WriteByte, storage, 0xAA), BUS_ERROR);
        assert_eq!((rig.get(R::SCR), rig.read(ReadByte, storage)), (0xD8, 0));

        let unprotected = rig.get(R::CSD) & !0x2000;
        rig.set(&[(R::CSD, unprotected)]);
        rig.write(WriteByte, storage, 0xAA);
        assert_eq!(rig.bytes(Address(storage - 2), 3).unwrap(), [0xBE, 0xEF, 0xAA]);
    }
}

#[test]
fn a_read_only_group_refuses_every_write() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::CSD, 0x929D)]);
    assert_eq!(rig.access(WriteWord, 0x2000, 0xBEEF), BUS_ERROR);
    assert_eq!(rig.read(ReadWord, 0x2000), 0);
}

#[test]
fn the_emulators_chip_select_is_eight_bits_wide_and_always_on() {
    let mut rig = Rig::ideal();
    assert_eq!(rig.access(ReadByte, 0xFFFC_0000, 0), Ok((8 + 6, 0xFF)));
    rig.set(&[(R::EMUCS, 0x0010)]);
    assert_eq!(rig.access(ReadWord, 0xFFFD_FFFE, 0), Ok((8 + 1 + 5, 0xFFFF)));
    for outside in [0xFFFB_FFFE, 0xFFFE_0000] {
        assert_eq!(rig.access(ReadWord, outside, 0), BUS_ERROR);
    }
    let booting = Rig::at_reset(Config::default(), &[0x12, 0x34]);
    let words = [0xFFE0_0000, 0xFFFC_0000].map(|address| booting.cpu().peek(Address(address)));
    assert_eq!(words, [Some(0x1234), Some(0xFFFF)]);
}

#[test]
fn a_chip_select_needs_its_pin() {
    const SED1375: Address = Address(0x1F01_FFE0);
    let mut rig = Rig::quiet(Device::PalmIIIc);
    for (select, ram, display) in [(0x4A, true, true), (0x4B, true, false), (0x7A, false, true)] {
        rig.set(&[(R::PBSEL, select)]);
        let answers = |address| rig.cpu().peek(address).unwrap() != 0xFFFF;
        assert_eq!((answers(Address(0x2000)), answers(SED1375)), (ram, display), "{select:X}");
    }
}

#[test]
fn the_protected_part_can_be_kept_from_user_mode() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::CSD, 0x529D)]);
    rig.write(WriteWord, 0x2_0000, 7);
    assert_eq!(rig.read(ReadWord, 0x2_0000), 7);
    rig.enter_user_mode();
    assert_eq!(rig.read(ReadWord, 0x1_FFFE), 0);
    assert_eq!(rig.access(ReadWord, 0x2_0000, 0), BUS_ERROR);
}

#[test]
fn ram_repeats_through_its_range() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::CSD, 0x129F)]);
    rig.write(WriteByte, 0x60_2001, 0x5A);
    assert_eq!(rig.read(ReadWord, 0x2000), 0x005A);
    assert_eq!(rig.access(ReadWord, 0x80_0000, 0), BUS_ERROR);
}
