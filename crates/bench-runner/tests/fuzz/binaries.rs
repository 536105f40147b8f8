//! ELF, PRC and PDB files, `data` 0 and ROMs: each is read, and then run.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bench_guest::image::Image;
use bench_inspect::profile::Profile;
use bench_inspect::profile::layout::{View, callgrind, flame_graph, listing, table};
use bench_measure::device::Platform;
use bench_measure::guest::Guest;
use bench_measure::run::{Invocation, NoMonitor, Program, Workload};
use emu_core::Clocks;
use fastrand::Rng;
use mc68ez328::{Config, Device, Key};
use palmos_hle::{Database, Entries, FourCc, Handheld, Record, Rom, Settings, System};

use crate::case::{CYCLES, Case, pick};
use crate::mutate;

const DATA: FourCc = FourCc(*b"data");

pub(super) fn code_of(image: &str) -> Vec<u8> {
    Image::parse(bench_roms::get(image).unwrap()).unwrap().code()
}

pub(super) fn application(code: Vec<u8>) -> Database {
    let application = Database::new("Fuzz", FourCc::APPLICATION, FourCc(*b"Fuzz"));
    application.with_resource(FourCc::CODE, 1, code)
}

fn platform(case: &mut Case) -> Platform {
    let mut settings = Settings::new(Config::new(case.device()));
    settings.engine = case.engine();
    Platform { settings, max_cycles: Some(CYCLES), ..Platform::default() }
}

/// A profile also reads all symbols and line tables.
fn runs(case: &mut Case, workload: &Workload) -> bool {
    if case.random.u8(..4) != 0 {
        return workload.run(&mut NoMonitor).is_ok();
    }
    let Ok(profile) = Profile::of(workload, None, &mut NoMonitor) else { return false };
    table(&profile, View::Line, 5);
    listing(&profile, &[], 2).unwrap();
    callgrind(&profile);
    flame_graph(&profile);
    true
}

/// The header, the tables of segments and sections, and each section.
fn elf_parts(file: &[u8]) -> Vec<Range<usize>> {
    let long = |at: usize| u32::from_be_bytes(*file[at..].first_chunk().unwrap()) as usize;
    let (segments, sections) = (long(28), long(32));
    let (segment_count, section_count) = (long(44) >> 16, long(48) >> 16);
    let headers = (1..section_count).map(|index| sections + 40 * index);
    let contents = headers.map(|at| long(at + 16)..long(at + 16) + long(at + 20));
    let tables = [0..52, segments..segments + 32 * segment_count, sections..file.len()];
    contents.chain(tables.into_iter().cycle().take(9)).collect()
}

pub(super) fn elf(case: &mut Case) -> bool {
    let samples = ["programs/runtime", "fixtures/misbehaving", "fixtures/fnv_relocated"];
    let name = pick(&mut case.random, &samples);
    let sample = bench_roms::get(name).unwrap();
    let bytes = mutate::bytes(&mut case.random, sample, &elf_parts(sample));
    let path = case.file("fuzz.elf", bytes);
    let workload = match name.starts_with("programs") {
        true => {
            Program::from_file(&path).map(|program| Invocation::new(program, platform(case)).into())
        }
        false => Guest::from_file(&path).map(|guest| case.benchmark(guest).into()),
    };
    workload.is_ok_and(|workload| runs(case, &workload))
}

/// An application with every resource that a launch reads, and the databases beside it.
pub(super) fn databases(case: &mut Case) -> bool {
    let reader = with_globals(application(code_of("applications/note_reader")), &mut case.random);
    let kind = FourCc(*b"Note");
    let note = Database::new("Note", kind, kind).with_resource(kind, 0, *b"text");
    let mut records = Database::new("Records", DATA, kind);
    let record = |unique_id| Record { attributes: 0x40, unique_id, data: vec![7; 9] };
    records.entries = Entries::Records((1..4).map(record).collect());
    (records.app_info, records.sort_info) = (vec![1; 5], vec![2; 6]);

    let mut files =
        [reader.with_stack(4000), note, records].map(|database| database.to_bytes().unwrap());
    let file = &mut files[pick(&mut case.random, &[0, 0, 1, 2])];
    let parts = [0..78, 76..120, file.len() - 40..file.len(), 0..file.len()];
    *file = mutate::bytes(&mut case.random, file, &parts);

    let mut platform = platform(case);
    for file in &files[1..] {
        let Ok(database) = Database::parse(file) else { return false };
        if let Ok(written) = database.to_bytes() {
            assert_eq!(Database::parse(&written).as_ref(), Ok(&database));
        }
        platform.databases.push(Arc::new(database));
    }
    let program = Program::from_file(&case.file("fuzz.prc", &files[0]));
    program.is_ok_and(|program| runs(case, &Invocation::new(program, platform).into()))
}

/// Adds a sound `code` 0 and `data` 0, with every kind of run and of relocation.
fn with_globals(application: Database, random: &mut Rng) -> Database {
    const EACH_SIDE: u32 = 1024;
    let mut data = vec![0; 4];
    for _block in 0..3 {
        data.extend(random.i32(-1024..0).to_be_bytes());
        for _run in 0..random.u8(..8) {
            let count = random.u8(..16);
            let runs = [(0x80 | count, count + 1), (0x40 | count, 0), (0x20 | count, 1)];
            let patterns = [(0x10 | count, 0), (4, 4), (3, 3), (2, 3), (1, 2)];
            let (code, operands) = pick(random, &[&runs[..], &patterns].concat());
            data.push(code);
            data.extend((0..operands).map(|_| random.u8(..)));
        }
        data.push(0);
    }
    for _table in 0..2 {
        data.extend([0, 0, 0, 3, 0, 0, 0, random.u8(..), 0x40, random.u8(..64), random.u8(0x80..)]);
    }
    let sizes = [EACH_SIDE; 2].map(u32::to_be_bytes).concat();
    application.with_resource(FourCc::CODE, 0, sizes).with_resource(DATA, 0, data)
}

pub(super) fn globals(case: &mut Case) -> bool {
    // Its start-up code has Palm OS unpack them.
    let sample = with_globals(application(code_of("applications/note_reader")), &mut case.random);
    let kind = pick(&mut case.random, &[DATA, DATA, DATA, FourCc::CODE]);
    let sound = sample.resource(kind, 0).unwrap();
    let damaged = mutate::bytes(&mut case.random, sound, &[0..8, 0..sound.len()]);
    let system = platform(case).launch(&sample.with_resource(kind, 0, damaged), &[], None);
    system.is_ok_and(|mut system| system.run(Clocks(CYCLES)).is_ok())
}

pub(super) fn rom(case: &mut Case) -> bool {
    let sample = code_of("firmware/toy_os");
    let parts = [0..16, 104..112, 256..sample.len(), 256..sample.len()];
    let Ok(rom) = Rom::parse(&mutate::bytes(&mut case.random, &sample, &parts)) else {
        return false;
    };
    let Ok(mut handheld) = Handheld::power_on(&rom, Device::PalmV) else { return false };
    handheld.machine_mut().set_key(Key::HotSync, case.random.bool());
    handheld.machine_mut().send_serial(b"echo");
    if handheld.wait(Duration::from_millis(30)).is_err() || handheld.machine().screen().is_none() {
        return false;
    }
    // A whole boot emulates many seconds.
    case.random.u8(..16) != 0
        || System::with_rom(Settings::default(), &rom).is_ok_and(|mut system| {
            let application = application(code_of("applications/note_reader"));
            system.install(&application).and_then(|()| system.launch("Fuzz", None)).is_ok()
                && system.run(system.now() + Clocks(CYCLES)).is_ok()
        })
}
