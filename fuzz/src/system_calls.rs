//! System calls with any arguments, among which are the results of earlier calls.

use std::sync::LazyLock;

use emu_core::{Address, Clocks, Engine};
use mc68ez328::{Config, Device};
use palmos_hle::{Database, Event, Fault, FaultKind, FourCc, Settings, System, Trap};

use crate::fixtures::{application, big_endian, code_of, halves};
use crate::input::Input;
use crate::target::Outcome;

const CREATOR: u32 = u32::from_be_bytes(*b"Fuzz");
const TEXTS: [&[u8]; 4] = [b"Fuzz", b"Theirs", b"New", b"%s %*ld %-9999x %c %% %l"];

/// Where things lie in the scratch area below the stack pointer.
const ARGUMENTS: u32 = 0;
const STRINGS: u32 = 0x100;
const WARM_UP: u32 = 0x300;
const CALL: u32 = 0x400;
const SCRATCH_BYTES: u32 = 0x500;

/// An application whose calls the host writes, one at a time.
#[derive(Clone)]
struct Caller {
    system: System,
    scratch: Address,
}

impl Caller {
    fn new(device: Device, engine: Engine) -> Self {
        let mut settings = Settings::new(Config::new(device));
        settings.engine = engine;
        let mut system = System::new(settings).unwrap();
        let library = Database::new("Theirs", FourCc::LIBRARY, CREATOR.into());
        let library = library.with_resource(FourCc::LIBRARY, 0, code_of("libraries/arc4"));
        for database in [library, application(vec![0x4E, 0x75])] {
            system.install(&database).unwrap();
        }
        system.launch("Fuzz", None).unwrap();
        let scratch = system.registers().sp() - SCRATCH_BYTES;
        for (text, index) in TEXTS.into_iter().zip(0..) {
            system.write(scratch + STRINGS + 64 * index, &[text, &[0]].concat()).unwrap();
        }
        // MOVEQ #39,D7; DBF D7,*; JMP CALL: translated code, which a call may overwrite.
        let warm_up = [0x7E27, 0x51CF, 0xFFFE, 0x4EFA, (CALL - WARM_UP - 8) as u16];
        system.write(scratch + WARM_UP, &big_endian(&warm_up)).unwrap();
        Self { system, scratch }
    }

    /// `selector` goes in D2. Returns D0 and A0, or `None` if the call does not come back.
    fn call(
        &mut self,
        trap: u16,
        selector: u16,
        arguments: &[u16],
    ) -> Result<Option<[u32; 2]>, Fault> {
        let Self { system, scratch } = self;
        let code = [0x7400 | selector, 0x4E4F, trap, 0x4E4D];
        system.write(*scratch + ARGUMENTS, &big_endian(arguments)).unwrap();
        system.write(*scratch + CALL, &big_endian(&code)).unwrap();
        let cpu = system.machine_mut().cpu_mut();
        cpu.registers.set_a(7, scratch.0 + ARGUMENTS);
        cpu.jump(*scratch + WARM_UP);
        let deadline = system.now() + Clocks(3_000_000);
        loop {
            match system.run(deadline)? {
                Event::Ticks(_) => {}
                Event::HostCall => {
                    return Ok(Some([system.registers().d(0), system.registers().a(0)]));
                }
                _ => return Ok(None),
            }
        }
    }
}

/// The calls that are emulated, and a library's first functions.
static TRAPS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let fresh = Caller::new(Device::PalmV, Engine::Interpreter);
    let mut caller = fresh.clone();
    let is_known = |&trap: &u16| {
        let outcome = caller.call(trap, 0, &[0; 30]).map_err(|fault| fault.kind);
        let is_known = !matches!(outcome, Err(FaultKind::UnknownTrap(_)));
        if is_known {
            caller = fresh.clone();
        }
        is_known
    };
    let known: Vec<_> = (0xA000..0xA400).filter(is_known).collect();
    assert!((130..300).contains(&known.len()), "{} calls are emulated", known.len());
    known.into_iter().chain(0xA801..0xA809).collect()
});

fn arguments(input: &mut Input, pool: &[u32]) -> Vec<u16> {
    let count = input.within(0..=10);
    let argument = |_| match input.index(16) {
        0..4 => vec![input.within(0..=2)],
        4 => vec![input.number() as u16],
        5 | 6 => halves(input.number()).into(),
        7 => halves(input.pick(pool).wrapping_add_signed(input.within(-8..=8))).into(),
        8 | 9 => halves(input.within(0..=2)).into(),
        _ => halves(input.pick(pool)).into(),
    };
    (0..count).flat_map(argument).collect()
}

/// Chance alone would seldom make a database, a handle or a library for the other calls to spoil.
fn opening_calls(name: u32, out: u32, has_resources: bool) -> [(u16, Vec<u16>); 6] {
    let (name, creator, out) = (halves(name), halves(CREATOR), halves(out));
    let calls: [(&str, &[&[u16]]); 6] = [
        ("SysAppStartup", &[&out, &out, &out]),
        ("SysLibLoad", &[&halves(FourCc::LIBRARY.into()), &creator, &out]),
        ("MemHandleNew", &[&halves(40)]),
        ("DmGet1Resource", &[&halves(FourCc::CODE.into()), &[1]]),
        ("DmCreateDatabase", &[&[0], &name, &creator, &creator, &[u16::from(has_resources) << 8]]),
        ("DmOpenDatabaseByTypeCreator", &[&creator, &creator, &[3]]),
    ];
    calls.map(|(name, words)| (Trap::from_name(name).unwrap().0, words.concat()))
}

/// Both engines must agree on every result and count.
pub(crate) fn run(mut input: Input) -> Outcome {
    let device = input.device();
    let mut callers = [Engine::Interpreter, Engine::Translator].map(|it| Caller::new(device, it));
    let strings = callers[0].scratch + STRINGS;
    let mut pool: Vec<u32> = (0..6).map(|index| strings.0 + 64 * index).collect();
    // For the calls that parse a format, a number or a name.
    let text = input.split_off(48).bytes();
    callers.iter_mut().for_each(|caller| caller.system.write(Address(pool[5]), text).unwrap());
    let mut opening = opening_calls(pool[2], pool[4], input.any()).into_iter();
    pool.extend([CREATOR, FourCc::CODE.into(), FourCc::LIBRARY.into()]);

    let mut returned = 0;
    while !input.is_empty() {
        let (trap, arguments) =
            opening.next().unwrap_or_else(|| (input.pick(&TRAPS), arguments(&mut input, &pool)));
        let selector = input.within(0..=55);
        let [expected, found] = callers
            .each_mut()
            .map(|caller| (caller.call(trap, selector, &arguments), caller.system.breakdown()));
        assert_eq!(expected, found, "the engines differ");
        match expected.0 {
            Ok(Some(results)) => {
                let is_new = |value: &u32| *value > 0xFF && !pool.contains(value);
                pool.extend(results.into_iter().filter(is_new).collect::<Vec<_>>());
                returned += 1;
            }
            Ok(None) => break,
            Err(fault) => drop(fault.to_string()),
        }
    }
    let [first, second] = callers.map(|caller| caller.system);
    assert!(first.machine().ram().bytes() == second.machine().ram().bytes(), "the memories differ");
    assert_eq!((first.output(), first.resources()), (second.output(), second.resources()));
    if returned > 10 { Ok(()) } else { Err("few calls came back".into()) }
}
