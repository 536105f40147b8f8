//! An application that makes whatever system call a test asks for.

use emu_core::{Address, Clocks};
use mc68ez328::{Config, Device};
use palmos_hle::{Database, Event, Fault, FourCc, Settings, System, Trap};

pub(crate) const NAME: &str = "Test";
pub(crate) const CREATOR: FourCc = FourCc(*b"Test");
pub(crate) const NULL: Address = Address(0);

pub(crate) const RTS: u16 = 0x4E75;
pub(crate) const SYSTEM_CALL: u16 = 0x4E4F;
pub(crate) const HOST_CALL: u16 = 0x4E4D;

/// The parameter block holds the code of one call, and then the tests' data.
const CODE_BYTES: u32 = 256;
pub(crate) const BLOCK_BYTES: usize = 12 * 1024;

#[rustfmt::skip]
const MAIN: &[u16] = &[
    0x4FEF, 0xFFF4,                                 // lea -12(sp),sp
    0x486F, 8, 0x486F, 8, 0x486F, 8,                // pea 8(sp), three times
    SYSTEM_CALL, 0xA08F,                            // SysAppStartup
    0x266F, 12, 0x266B, 2,                          // movea.l 12(sp),a3; movea.l 2(a3),a3
    HOST_CALL, 0x4E93, 0x60FA,                      // 1: trap #13; jsr (a3); bra 1b
];

/// Makes a system call by its name. Each argument's type gives its size.
macro_rules! call {
    ($guest:expr, $name:ident($($argument:expr),*)) => {
        try_call!($guest, $name($($argument),*)).expect(stringify!($name))
    };
}

macro_rules! try_call {
    ($guest:expr, $name:ident($($argument:expr),*)) => {{
        let arguments = words![$($argument),*];
        $guest.trap(crate::guest::trap(stringify!($name)), &arguments)
    }};
}

macro_rules! words {
    ($($argument:expr),*) => {
        <[Vec<u16>]>::concat(&[$(crate::guest::Argument::words($argument)),*])
    };
}

/// Runs each function on the HLE of Palm OS 3.3 and 3.5, and on request under their ROMs.
macro_rules! on_both_systems {
    ($($test:ident),* $(,)?) => {
        mod palm_v_hle {$(
            #[test]
            fn $test() {
                super::$test(crate::guest::palm_v_hle());
            }
        )*}

        mod iiic_hle {$(
            #[test]
            fn $test() {
                super::$test(crate::guest::hle(mc68ez328::Device::PalmIIIc));
            }
        )*}

        mod real_rom {$(
            #[test]
            #[ignore = "needs PALM_ROM"]
            fn $test() {
                super::$test(crate::guest::real_rom(mc68ez328::Device::PalmV));
            }
        )*}

        mod iiic_rom {$(
            #[test]
            #[ignore = "needs PALM_IIIC_ROM"]
            fn $test() {
                super::$test(crate::guest::real_rom(mc68ez328::Device::PalmIIIc));
            }
        )*}
    };
}

pub(crate) trait Argument {
    fn words(self) -> Vec<u16>;
}

macro_rules! arguments {
    ($($kind:ty: $bytes:expr,)*) => {$(
        impl Argument for $kind {
            fn words(self) -> Vec<u16> {
                $bytes(self).as_chunks().0.iter().copied().map(u16::from_be_bytes).collect()
            }
        }
    )*};
}
arguments! {
    // A byte's other half is rubbish, as compilers leave it.
    u8: |byte| [byte, 0x5A],
    bool: |flag| [u8::from(flag), 0x5A],
    u16: u16::to_be_bytes,
    i16: i16::to_be_bytes,
    u32: u32::to_be_bytes,
    i32: i32::to_be_bytes,
    i64: i64::to_be_bytes,
    f32: f32::to_be_bytes,
    f64: f64::to_be_bytes,
    Address: |address: Address| address.0.to_be_bytes(),
    FourCc: |code: FourCc| code.0,
}

pub(crate) fn trap(name: &str) -> u16 {
    Trap::from_name(name).expect(name).0
}

pub(crate) fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

pub(crate) fn settings(device: Device) -> Settings {
    Settings::new(Config::new(device))
}

pub(crate) fn palm_v_hle() -> System {
    hle(Device::PalmV)
}

pub(crate) fn hle(device: Device) -> System {
    System::new(settings(device)).unwrap()
}

pub(crate) fn real_rom(device: Device) -> System {
    System::with_rom(settings(device), crate::real_rom::rom(device)).unwrap()
}

pub(crate) fn application() -> Database {
    Database::new(NAME, FourCc::APPLICATION, CREATOR).with_resource(FourCc::CODE, 1, bytes(MAIN))
}

/// What a call left behind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reply {
    pub(crate) long: u32,
    pub(crate) word: u16,
    pub(crate) pointer: Address,
    /// What was booked as `os_calls`.
    pub(crate) clocks: u64,
}

#[derive(Clone)]
pub(crate) struct Guest {
    pub(crate) system: System,
    /// Where each call's code is put.
    pub(crate) code: Address,
    free: Address,
}

impl Guest {
    pub(crate) fn on(device: Device) -> Self {
        Self::new(hle(device))
    }

    pub(crate) fn new(system: System) -> Self {
        Self::launch(system, &application()).unwrap()
    }

    pub(crate) fn launch(mut system: System, application: &Database) -> Result<Self, Fault> {
        system.install(application).unwrap();
        system.launch(NAME, Some(&[0; BLOCK_BYTES])).unwrap();
        let mut guest = Self { system, code: NULL, free: NULL };
        guest.run_to_host_call()?;
        guest.code = Address(guest.system.registers().a(3));
        guest.free = guest.code + CODE_BYTES;
        Ok(guest)
    }

    fn run_to_host_call(&mut self) -> Result<(), Fault> {
        let deadline = self.system.now() + Clocks(10_000_000_000);
        loop {
            match self.system.run(deadline)? {
                Event::HostCall => return Ok(()),
                event => assert!(matches!(event, Event::Ticks(_)), "{event:?}"),
            }
        }
    }

    /// Calls some code as a subroutine.
    pub(crate) fn execute(&mut self, code: &[u16]) -> Result<Reply, Fault> {
        self.system.write(self.code, &bytes(&[code, &[RTS]].concat())).unwrap();
        let before = self.system.breakdown();
        self.run_to_host_call()?;
        let (long, pointer) = (self.system.registers().d(0), Address(self.system.registers().a(0)));
        let clocks = (self.system.breakdown() - before).os_calls.0;
        Ok(Reply { long, word: long as u16, pointer, clocks })
    }

    /// Calls `instructions` with arguments on the stack.
    pub(crate) fn with_arguments(
        &mut self,
        instructions: &[u16],
        arguments: &[u16],
    ) -> Result<Reply, Fault> {
        let pushes: Vec<u16> = arguments.iter().rev().flat_map(|&word| [0x3F3C, word]).collect();
        self.execute(&[&pushes, instructions, &[0x4FEF, 2 * arguments.len() as u16]].concat())
    }

    pub(crate) fn trap(&mut self, word: u16, arguments: &[u16]) -> Result<Reply, Fault> {
        self.with_arguments(&[SYSTEM_CALL, word], arguments)
    }

    /// Copies bytes to a multiple of 4 in the dynamic heap.
    pub(crate) fn place(&mut self, data: &[u8]) -> Address {
        let address = Address(self.free.0.next_multiple_of(4));
        self.free = address + data.len() as u32;
        assert!(self.free <= self.code + BLOCK_BYTES as u32);
        self.system.write(address, data).unwrap();
        address
    }

    /// Room for a result, filled with 0xEE.
    pub(crate) fn buffer(&mut self, size: usize) -> Address {
        self.place(&vec![0xEE; size])
    }

    pub(crate) fn text(&mut self, text: &str) -> Address {
        self.place(&[text.as_bytes(), &[0]].concat())
    }

    pub(crate) fn read(&self, address: Address, length: usize) -> &[u8] {
        self.system.read(address, length).unwrap()
    }

    pub(crate) fn word(&self, address: Address) -> u16 {
        u16::from_be_bytes(self.read(address, 2).try_into().unwrap())
    }

    pub(crate) fn long(&self, address: Address) -> u32 {
        u32::from_be_bytes(self.read(address, 4).try_into().unwrap())
    }

    /// The chunk of a handle, whose top bit Palm OS 3.3 sets.
    pub(crate) fn chunk(&self, handle: Address) -> Address {
        Address(self.long(Address(handle.0 & !(1 << 31))))
    }

    pub(crate) fn string(&self, address: Address) -> String {
        let bytes = self.read(address, 200).iter().take_while(|&&byte| byte != 0);
        bytes.map(|&byte| char::from(byte)).collect()
    }

    pub(crate) fn has_palm_os_3_5(&self) -> bool {
        self.system.machine().config().device == Device::PalmIIIc
    }

    pub(crate) fn last_error(&mut self) -> u16 {
        call!(self, DmGetLastErr()).word
    }
}

#[track_caller]
pub(crate) fn assert_fault<T: std::fmt::Debug>(result: Result<T, Fault>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}
