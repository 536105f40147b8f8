//! ELF, PRC and PDB files, an application's globals, and ROMs: each is read, and then run.

use std::sync::Arc;
use std::time::Duration;

use bench_guest::image::Image;
use bench_inspect::profile::Profile;
use bench_inspect::profile::layout::{View, callgrind, flame_graph, listing, table};
use bench_measure::guest::Guest;
use bench_measure::run::{Invocation, NoMonitor, Program, Workload};
use emu_core::Clocks;
use mc68ez328::{Device, Key};
use palmos_hle::{Database, Entries, FourCc, Handheld, Record, Rom, Settings, System};

use crate::fixtures::{
    CYCLES, Scratch, application, code_of, image, platform, project_file, short_benchmark,
};
use crate::input::{Input, seed};
use crate::target::{Outcome, Subject, Target};

/// The binary files.
pub static BINARIES: Target = Target {
    name: "binaries",
    subjects: &[
        Subject { name: "program", run: program, seeds: programs },
        Subject { name: "guest", run: guest, seeds: guests },
        Subject { name: "database", run: database, seeds: databases },
        Subject { name: "globals", run: globals, seeds: packed_globals },
        Subject { name: "rom", run: rom, seeds: roms },
    ],
    is_text: false,
    words: "code data pref libr GLib appl .resource.1 .data .bss .debug_line .symtab",
};

const DATA: FourCc = FourCc(*b"data");
const NOTE: FourCc = FourCc(*b"Note");

fn note_reader() -> Database {
    application(code_of("applications/note_reader"))
}

fn note() -> Database {
    Database::new("Note", NOTE, NOTE).with_resource(NOTE, 0, *b"text")
}

/// A profile also reads the line tables, and the names that CodeWarrior leaves in the code.
fn run(workload: &Workload, is_profiled: bool) -> Outcome {
    if !is_profiled {
        return Ok(workload.run(&mut NoMonitor).map(drop)?);
    }
    let profile = Profile::of(workload, None, &mut NoMonitor)?;
    table(&profile, View::Line, 5);
    listing(&profile, &[], 2)?;
    callgrind(&profile);
    flame_graph(&profile);
    Ok(())
}

/// Reads the parts that a plain run leaves alone.
fn inspect(bytes: &[u8]) {
    let Ok(image) = Image::parse(bytes) else { return };
    _ = (image.variables(), image.built_with(), image.runtime(), image.folder_lengths());
    for symbol in image.symbols().iter().take(8) {
        _ = (image.describe(symbol.address), image.file_of_static(symbol));
    }
}

fn program(mut input: Input) -> Outcome {
    let (mut platform, is_profiled, bytes) = (platform(input.device()), input.any(), input.bytes());
    inspect(bytes);
    let program = Program::new("program".as_ref(), bytes)?;
    platform.databases.push(Arc::new(note()));
    run(&Invocation::new(program, platform).into(), is_profiled)
}

fn programs() -> Vec<Vec<u8>> {
    let named = application(b"\x4E\x56\0\0\x70\0\x4E\x5E\x4E\x75\x84Main\0\0\x02Nu".to_vec());
    vec![
        seed(&[0, 0], image("programs/leaks")),
        seed(&[1, 1], image("programs/leaks")),
        seed(&[2, 0], note_reader().with_stack(4000).to_bytes().unwrap()),
        seed(&[3, 1], named.to_bytes().unwrap()),
    ]
}

fn guest(mut input: Input) -> Outcome {
    let (device, is_profiled, bytes) = (input.device(), input.any(), input.bytes());
    inspect(bytes);
    let guest = Guest::from_file(Scratch::new().file("guest.elf", bytes))?;
    run(&short_benchmark(guest, device).into(), is_profiled)
}

fn guests() -> Vec<Vec<u8>> {
    vec![
        seed(&[0, 1], project_file("tests/stored/v1/guest.elf")),
        seed(&[0, 0], project_file("tests/stored/v2/folder.elf")),
        seed(&[1, 0], image("fixtures/fnv_relocated")),
    ]
}

/// What is read must be written and read again without a change.
fn database(input: Input) -> Outcome {
    let database = Database::parse(input.bytes())?;
    assert_eq!(Database::parse(&database.to_bytes()?).as_ref(), Ok(&database));
    let mut platform = platform(Device::PalmV);
    platform.databases.push(Arc::new(database));
    platform.launch(&note_reader(), &[], None)?.run(Clocks(CYCLES))?;
    Ok(())
}

fn databases() -> Vec<Vec<u8>> {
    let mut records = Database::new("Records", DATA, NOTE);
    let record = |unique_id| Record { attributes: 0x40, unique_id, data: vec![7; 9] };
    records.entries = Entries::Records((1..4).map(record).collect());
    (records.app_info, records.sort_info) = (vec![1; 5], vec![2; 6]);
    [note(), records].map(|database| database.to_bytes().unwrap()).into()
}

/// `code` 0 and `data` 0, which the application's start-up code has Palm OS unpack.
fn globals(mut input: Input) -> Outcome {
    let sizes = input.split_off(8).bytes().to_vec();
    let application = note_reader().with_resource(FourCc::CODE, 0, sizes);
    let application = application.with_resource(DATA, 0, input.bytes().to_vec());
    platform(Device::PalmV).launch(&application, &[], None)?.run(Clocks(CYCLES))?;
    Ok(())
}

/// Three blocks with every kind of run, and two tables with every kind of relocation.
fn packed_globals() -> Vec<Vec<u8>> {
    let runs = b"\x81ab\x43\x22c\x11\x04defg\x03hij\x02klm\x01no\0";
    let blocks = [-1000i32, -500, -100].map(|start| seed(&start.to_be_bytes(), runs)).concat();
    let tables = [0, 0, 0, 3, 0, 0, 0, 20, 0x40, 8, 0x84].repeat(2);
    vec![[&[1024u32.to_be_bytes(); 2].concat()[..], &[0; 4], &blocks, &tables].concat()]
}

fn rom(mut input: Input) -> Outcome {
    // A whole boot emulates many seconds.
    let (boots, is_key_down) = (input.one_in(255), input.any());
    let rom = Rom::parse(input.bytes())?;
    let mut handheld = Handheld::power_on(&rom, Device::PalmV)?;
    handheld.machine_mut().set_key(Key::HotSync, is_key_down);
    handheld.machine_mut().send_serial(b"echo");
    handheld.wait(Duration::from_millis(30))?;
    handheld.machine().screen().ok_or("the screen is off")?;
    if boots {
        let mut system = System::with_rom(Settings::default(), &rom)?;
        system.install(&note_reader())?;
        system.launch("Fuzz", None)?;
        system.run(system.now() + Clocks(CYCLES))?;
    }
    Ok(())
}

fn roms() -> Vec<Vec<u8>> {
    [[0, 1], [254, 0]].map(|choices| seed(&choices, code_of("firmware/toy_os"))).into()
}
