//! Calls one routine of `guest/programs/routines.c` at a time.

use std::collections::HashMap;

use bench_guest::image::Image;
use emu_core::{Address, Clocks, Engine};
use mc68ez328::{Config, Device};
use palmos_hle::{Event, Segment, Settings, System};

pub(super) const SCRATCH_BYTES: usize = 4096;

/// D2 to D7, and A2 to A6, which a routine must keep.
const KEPT: u32 = 0x5EED_0001;

pub(super) struct Routines {
    system: System,
    symbols: HashMap<String, Address>,
    stack: Address,
    int_bytes: usize,
    /// Of the last call, from its first instruction through its `RTS`, without wait states.
    pub(super) clocks: u64,
}

impl Routines {
    /// With a 32-bit `int`.
    pub(super) fn new() -> Self {
        Self::load("programs/routines", 4)
    }

    pub(super) fn of_both_sizes() -> [Self; 2] {
        [Self::new(), Self::load("programs/routines_int16", 2)]
    }

    fn load(name: &str, int_bytes: usize) -> Self {
        let image = Image::parse(bench_roms::get(name).unwrap()).unwrap();
        let segments = image.segments().iter().map(|segment| Segment {
            address: Address(segment.address),
            data: &segment.data,
            size: segment.size,
        });
        let mut settings = Settings::new(Config::new(Device::Ideal));
        settings.engine = Engine::Interpreter;
        let entry = Address(image.entry());
        let system = System::with_program(settings, entry, &segments.collect::<Vec<_>>()).unwrap();
        let symbols = image.symbols().iter();
        let symbols =
            symbols.map(|symbol| (symbol.name.clone(), Address(symbol.address))).collect();
        Self { stack: system.registers().sp() - 64, system, symbols, int_bytes, clocks: 0 }
    }

    /// An argument that is an `int` or a `size_t`.
    pub(super) fn int(&self, value: i32) -> Vec<u8> {
        value.to_be_bytes()[4 - self.int_bytes..].to_vec()
    }

    /// An argument that points into the scratch memory.
    pub(super) fn pointer(&self, offset: usize) -> Vec<u8> {
        (self.symbols["scratch"].0 + offset as u32).to_be_bytes().to_vec()
    }

    pub(super) fn scratch(&self) -> &[u8] {
        self.system.read(self.symbols["scratch"], SCRATCH_BYTES).unwrap()
    }

    pub(super) fn set_scratch(&mut self, bytes: &[u8]) {
        self.system.write(self.symbols["scratch"], bytes).unwrap();
    }

    /// Returns D0 and D1. A routine that returns a `long double` stores it in the scratch memory.
    #[track_caller]
    pub(super) fn call(&mut self, name: &str, arguments: &[&[u8]]) -> u64 {
        let frame = [&self.symbols["return_to_host"].0.to_be_bytes()[..], &arguments.concat()];
        self.system.write(self.stack, &frame.concat()).unwrap();
        let cpu = self.system.machine_mut().cpu_mut();
        (0..8).for_each(|number| cpu.registers.set_d(number, KEPT + number as u32));
        (2..7).for_each(|number| cpu.registers.set_a(number, !KEPT + number as u32));
        cpu.registers.set_a(1, self.symbols["scratch"].0);
        cpu.registers.set_a(7, self.stack.0);
        cpu.jump(self.symbols[name]);

        let start = self.system.now();
        let event = self.system.run(start + Clocks(100_000_000));
        assert!(matches!(event, Ok(Event::HostCall)), "{name} of {arguments:02X?}: {event:?}");
        self.clocks = (self.system.now() - start).0;
        let registers = self.system.registers();
        let is_kept = (2..8).all(|number| registers.d(number) == KEPT + number as u32)
            && (2..7).all(|number| registers.a(number) == !KEPT + number as u32);
        assert!(is_kept && registers.sp() == self.stack + 4, "{name} of {arguments:02X?}");
        u64::from(registers.d(0)) << 32 | u64::from(registers.d(1))
    }

    #[track_caller]
    pub(super) fn call_for_long(&mut self, name: &str, arguments: &[&[u8]]) -> u32 {
        (self.call(name, arguments) >> 32) as u32
    }

    #[track_caller]
    pub(super) fn call_for_int(&mut self, name: &str, arguments: &[&[u8]]) -> i32 {
        let d0 = self.call_for_long(name, arguments);
        if self.int_bytes == 2 { (d0 as i16).into() } else { d0 as i32 }
    }

    /// GCC reads a pointer from either register.
    #[track_caller]
    pub(super) fn call_for_pointer(&mut self, name: &str, arguments: &[&[u8]]) -> Vec<u8> {
        let d0 = self.call_for_long(name, arguments);
        assert_eq!(self.system.registers().a(0), d0, "{name}");
        d0.to_be_bytes().to_vec()
    }
}

/// A number of any length, whose words are often those at which carries and estimates go wrong.
pub(super) fn awkward_bits(random: &mut fastrand::Rng) -> u64 {
    const EDGES: [u16; 7] = [0, 0, 1, 0x7FFF, 0x8000, 0xFFFE, 0xFFFF];
    let share_of_edges = random.u8(..3);
    let bits = (0..4).fold(0, |bits, _| {
        let is_edge = random.u8(..2) < share_of_edges;
        bits << 16 | u64::from(if is_edge { EDGES[random.usize(..7)] } else { random.u16(..) })
    });
    match random.u8(..4) {
        0 => bits,
        1 => bits >> (16 * random.u32(..4)),
        2 => bits >> random.u32(..64),
        _ => (bits as i64 >> random.u32(..64)) as u64,
    }
}
