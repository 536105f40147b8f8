//! Telling ROM dumps from other files.

use emu_core::Address;
use mc68ez328::{Device, FLASH_BASE, FLASH_SIZE};
use palmos_hle::{BootError, Handheld, Rom, RomError};

const BIG_ROM: usize = 0x8000;
const SIZE: usize = 0x400;
const FOR_EZ: u32 = 0x0003_0020;

/// A ROM that lies at `offset` in flash, and spins where it starts.
fn image(offset: usize, version_and_flags: u32) -> Vec<u8> {
    let mut bytes = [0x60, 0xFE].repeat(SIZE / 2);
    let place = |offset: usize| FLASH_BASE.0 + offset as u32;
    let fields = [
        (0, 0x3000),
        (4, place(offset + 0x200)),
        (8, 0xFEED_BEEF),
        (12, version_and_flags),
        (104, place(BIG_ROM)),
        (108, SIZE as u32),
    ];
    for (at, value) in fields {
        bytes[at..at + 4].copy_from_slice(&value.to_be_bytes());
    }
    bytes
}

fn whole_flash() -> Vec<u8> {
    let mut bytes = image(0, FOR_EZ);
    bytes.resize(BIG_ROM, 0xFF);
    [bytes, image(BIG_ROM, FOR_EZ)].concat()
}

#[test]
fn a_dump_starts_in_its_first_rom_and_has_the_big_one_in_place() {
    for (dump, entry) in [(whole_flash(), 0x200), (image(BIG_ROM, FOR_EZ), 0x8200)] {
        let handheld = Handheld::power_on(&Rom::parse(&dump).unwrap(), Device::PalmV).unwrap();
        let machine = handheld.machine();
        assert_eq!(machine.cpu().registers.pc(), FLASH_BASE + entry);
        assert_eq!(machine.cpu().registers.sp(), Address(0x3000));
        assert_eq!(machine.flash()[BIG_ROM..], image(BIG_ROM, FOR_EZ));
    }
}

#[test]
fn a_big_rom_may_be_padded_to_the_size_of_the_flash() {
    for padding in [0, 0xFF] {
        let mut dump = image(BIG_ROM, FOR_EZ);
        dump.resize(FLASH_SIZE as usize, padding);
        let handheld = Handheld::power_on(&Rom::parse(&dump).unwrap(), Device::PalmV).unwrap();
        assert_eq!(handheld.machine().flash()[BIG_ROM..][..SIZE], dump[..SIZE]);

        *dump.last_mut().unwrap() = 1;
        assert_eq!(Rom::parse(&dump).unwrap_err(), RomError::OtherBoard, "this is no padding");
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let mut swapped = whole_flash();
    swapped.chunks_mut(2).for_each(<[u8]>::reverse);
    let mut oversized = whole_flash();
    oversized.resize(FLASH_SIZE as usize + 1, 0xFF);
    let cut = BIG_ROM + 0x300;
    for (bytes, expected) in [
        (vec![], RomError::NotARom),
        (b"PK\x03\x04".repeat(100), RomError::NotARom),
        (swapped, RomError::Swapped),
        (image(BIG_ROM, 0x0002_0020), RomError::OtherChip("the MC68328")),
        (image(BIG_ROM, 0x0003_0010), RomError::OtherChip("the MC68328")),
        (image(BIG_ROM, 0x0004_0040), RomError::OtherChip("the MC68VZ328")),
        (image(4 << 20, FOR_EZ), RomError::OtherBoard),
        (oversized, RomError::OtherBoard),
        (image(0, FOR_EZ), RomError::OnlySmallRom),
        (whole_flash()[..cut].into(), RomError::Truncated { found: cut, expected: BIG_ROM + SIZE }),
    ] {
        assert_eq!(Rom::parse(&bytes).unwrap_err(), expected);
    }
}

#[test]
fn no_header_makes_the_host_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    let accepted = (0..2000).filter(|_| {
        let mut bytes = image(BIG_ROM, FOR_EZ);
        for _ in 0..3 {
            bytes[[4, 104, 108][random.usize(..3)] + random.usize(..4)] = random.u8(..);
        }
        Rom::parse(&bytes[..random.usize(SIZE / 2..2 * SIZE).min(SIZE)]).is_ok()
    });
    assert!((1..2000).contains(&accepted.count()));
}

#[test]
fn a_rom_that_never_starts_is_given_up() {
    let mut bytes = image(BIG_ROM, FOR_EZ);
    bytes[0x200..0x204].copy_from_slice(&[0x4E, 0x72, 0x27, 0x00]); // stop #0x2700
    let mut handheld = Handheld::power_on(&Rom::parse(&bytes).unwrap(), Device::PalmV).unwrap();
    assert_eq!(handheld.finish_setup(), Err(BootError::NotStarted(Device::PalmV)));
}
