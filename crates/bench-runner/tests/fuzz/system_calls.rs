//! System calls with random arguments, among which are the results of earlier calls.

use std::sync::LazyLock;

use emu_core::{Address, Clocks, Engine};
use fastrand::Rng;
use mc68ez328::{Config, Device};
use palmos_hle::{Database, Event, Fault, FaultKind, FourCc, Settings, System, Trap};

use crate::binaries::{application, code_of};
use crate::case::{Case, engines, pick, used_its_engine};
use crate::machine::bytes;
use crate::mutate;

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
        system.write(scratch + WARM_UP, &bytes(&warm_up)).unwrap();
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
        system.write(*scratch + ARGUMENTS, &bytes(arguments)).unwrap();
        system.write(*scratch + CALL, &bytes(&code)).unwrap();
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

fn long(value: u32) -> [u16; 2] {
    [(value >> 16) as u16, value as u16]
}

fn arguments(random: &mut Rng, pool: &[u32]) -> Vec<u16> {
    let argument = |_| match random.u8(..16) {
        0..4 => vec![random.u16(..3)],
        4 => vec![mutate::number(random) as u16],
        5 | 6 => long(mutate::number(random)).into(),
        7 => long(pick(random, pool).wrapping_add_signed(random.i32(-8..9))).into(),
        8 | 9 => long(random.u32(..3)).into(),
        _ => long(pick(random, pool)).into(),
    };
    (0..16).flat_map(argument).collect()
}

pub(super) fn traps(case: &mut Case) -> bool {
    let device = case.device();
    let (mut callers, random) =
        (engines().map(|engine| Caller::new(device, engine)), &mut case.random);
    let strings = callers[0].scratch.0 + STRINGS;
    let mut pool: Vec<u32> = (0..5).map(|index| strings + 64 * index).collect();
    pool.extend([CREATOR, FourCc::CODE.into(), FourCc::LIBRARY.into()]);

    // Chance alone would seldom make a database, a record or a library for the other calls to spoil.
    let (name, creator, out) = (long(pool[2]), long(CREATOR), long(pool[4]));
    let opening: [(&str, &[&[u16]]); 6] = [
        ("SysAppStartup", &[&out, &out, &out]),
        ("SysLibLoad", &[&long(FourCc::LIBRARY.into()), &creator, &out]),
        ("MemHandleNew", &[&long(40)]),
        ("DmGet1Resource", &[&long(FourCc::CODE.into()), &[1]]),
        ("DmCreateDatabase", &[&[0], &name, &creator, &creator, &[random.u16(..2) << 8]]),
        ("DmOpenDatabaseByTypeCreator", &[&creator, &creator, &[3]]),
    ];
    let mut opening =
        opening.map(|(name, words)| (Trap::from_name(name).unwrap().0, words.concat())).into_iter();

    // Neighbouring calls belong to one manager, and work on each other's results.
    let first = random.usize(..TRAPS.len());
    let favourites: Vec<u16> = TRAPS.iter().cycle().skip(first).take(30).copied().collect();
    let mut returned: Vec<(u16, Vec<u16>)> = Vec::new();
    for _ in 0..600 {
        let (trap, arguments) = opening.next().unwrap_or_else(|| {
            let (trap, fresh) = (pick(random, &TRAPS), arguments(random, &pool));
            match random.u8(..4) {
                0 => (trap, fresh),
                1 if !returned.is_empty() => {
                    let (trap, old) = pick(random, &returned);
                    let kept = random.usize(..8);
                    (trap, [&old[..kept.min(old.len())], &fresh].concat())
                }
                _ => (pick(random, &favourites), fresh),
            }
        });
        let (selector, arguments) = (random.u16(..56), &arguments[..arguments.len().min(32)]);
        let [expected, found] = callers
            .each_mut()
            .map(|caller| (caller.call(trap, selector, arguments), caller.system.breakdown()));
        assert_eq!(expected, found, "the engines differ");
        match expected.0 {
            Ok(Some(results)) => {
                let is_new = |value: &u32| *value > 0xFF && !pool.contains(value);
                pool.extend(results.into_iter().filter(is_new).collect::<Vec<_>>());
                returned.push((trap, arguments.to_vec()));
            }
            Ok(None) => break,
            Err(fault) => drop(fault.to_string()),
        }
    }
    let [first, second] = callers.map(|caller| caller.system);
    assert!(first.machine().ram().bytes() == second.machine().ram().bytes(), "the memories differ");
    assert_eq!((first.output(), first.resources()), (second.output(), second.resources()));
    returned.len() > 100 && used_its_engine(second.machine())
}
