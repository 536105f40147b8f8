//! Switching the display off and on, which decides whether it takes the bus.
//!
//! Not modelled: the panel's supply and bias, and the IIIc's controller, which takes no bus time.

use mc68ez328::{Device, Register};

use crate::hle::Os;
use crate::hle::abort::Outcome;

routines! {
    HwrDisplaySleep: |os: &mut Os| switch(os, false),
    HwrDisplayWake: |os: &mut Os| switch(os, true),
}

/// LCKCON.LCDON (12.2.13).
const LCD_ON: u32 = 0x80;

fn switch(os: &mut Os, on: bool) -> Outcome {
    if os.machine.config().device != Device::PalmIIIc {
        let control = os.machine.read_register(Register::LCKCON);
        let control = if on { control | LCD_ON } else { control & !LCD_ON };
        os.machine.write_register(Register::LCKCON, control);
    }
    Ok(())
}
