//! Where the HLE differs from one device to the next.

use emu_core::Clocks;
use mc68ez328::{Config, Device};
use palmos_hle::{Settings, System};

use crate::guest::Guest;

/// The clocks were counted under each device's ROM.
#[test]
fn each_device_is_charged_the_costs_of_its_own_system() {
    let clocks = |device| {
        let mut machine = Config::new(device);
        (machine.ram_wait_states, machine.rom_wait_states) = (Some(0), Some(0));
        let mut guest = Guest::new(System::new(Settings::new(machine)).unwrap());
        guest.system.restart_phase();
        call!(guest, MemPtrNew(1024_u32)).clocks
    };
    let devices = [Device::PalmV, Device::PalmVx, Device::PalmIIIx, Device::PalmIIIc];
    assert_eq!(devices.map(clocks), [6714, 6714, 6714, 5556]);
}

#[test]
fn a_sleeping_display_leaves_the_bus_alone() {
    let takes_the_bus = |guest: &mut Guest| {
        let before = guest.system.breakdown();
        guest.execute(&[0x707F, 0x51C8, 0xFFFE]).unwrap(); // moveq #127,d0; dbf d0,*
        (guest.system.breakdown() - before).lcd_dma > Clocks(0)
    };
    for device in [Device::PalmV, Device::PalmVx, Device::PalmIIIx, Device::PalmIIIc] {
        let (mut guest, has_dma) = (Guest::on(device), device != Device::PalmIIIc);
        assert_eq!(takes_the_bus(&mut guest), has_dma, "{device}");
        call!(guest, HwrDisplaySleep(false, false));
        assert!(!takes_the_bus(&mut guest), "{device}");
        call!(guest, HwrDisplayWake());
        assert_eq!(takes_the_bus(&mut guest), has_dma, "{device}");
    }
}
