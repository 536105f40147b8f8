//! Applications under a ROM: on the toy one with `guest/applications/typist.S`, and on request on
//! real ones.

use std::io::Cursor;

use palmos_hle::{Database, FourCc};
use serde_json::Value;

use crate::rom::{with_real_rom, with_toy_rom};
use crate::support::{Ran, Scratch, code_of, elf, entry, list, number, sum};

const TYPIST: &str = "typist.prc --rom toy.rom";

fn add_application(scratch: &Scratch, name: &str, image: &str) {
    let application = Database::new(name, FourCc::APPLICATION, FourCc(*b"Test"));
    let application = application.with_resource(FourCc::CODE, 1, code_of(image));
    scratch.write(&format!("{}.prc", name.to_lowercase()), application.to_bytes().unwrap());
}

pub(crate) fn with_typist() -> Scratch {
    let scratch = with_toy_rom();
    add_application(&scratch, "Typist", "applications/typist");
    scratch
}

fn run(scratch: &Scratch, line: &str, steps: &str) -> Ran {
    Ran::of(scratch.command().args(line.split_whitespace()).args(["--do", steps]))
}

#[track_caller]
fn json(scratch: &Scratch, line: &str, steps: &str) -> Value {
    run(scratch, &format!("{line} --format json"), steps).exits(0).json()
}

#[track_caller]
fn exec(scratch: &Scratch, what: &str, steps: &str) -> Value {
    let result = json(scratch, &format!("exec {what}"), steps)["results"][0].take();
    let spans: Vec<_> = result.get("start_up").into_iter().chain(list(&result["steps"])).collect();
    for (part, cycles) in result["breakdown"].as_object().unwrap() {
        let parts = spans.iter().map(|span| number(&span["breakdown"][part]));
        assert_eq!(parts.sum::<u64>(), number(cycles), "{part}");
    }
    for span in spans.into_iter().chain([&result]) {
        let parts = span["breakdown"].as_object().unwrap().values().map(number);
        assert_eq!(parts.sum::<u64>(), number(&span["cycles"]));
    }
    result
}

fn dark_pixels(scratch: &Scratch, name: &str) -> usize {
    let mut reader = png::Decoder::new(Cursor::new(scratch.read(name))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels.chunks(3).filter(|pixel| pixel == &[0; 3]).count()
}

#[test]
fn each_step_has_its_own_cost_and_the_same_one_every_time() {
    let scratch = with_typist();
    let steps = "screenshot before.png; tap 5,5; until Tapped; wait 0.5; type é2";
    let result = exec(&scratch, &format!("{TYPIST} --screenshot after.png"), steps);
    assert_eq!(result["output"], "Ready\nTapped\né2");
    assert_eq!(result["still_running"], true);
    assert_eq!(["before.png", "after.png"].map(|name| dark_pixels(&scratch, name)), [0, 8]);

    let [screenshot, tap, until, wait, _] = list(&result["steps"]) else { panic!("{result}") };
    assert_eq!((&screenshot["cycles"], &until["cycles"]), (&0.into(), &0.into()));
    assert!(tap["step"] == "tap 5,5" && number(&tap["breakdown"]["execution"]) > 0);
    assert_eq!(wait["breakdown"]["execution"], 0);
    assert!(number(&wait["cycles"]).abs_diff(16_580_608 / 2) < 100, "{wait}");
    for engine in ["interpreter", "auto"] {
        assert_eq!(exec(&scratch, &format!("{TYPIST} --engine {engine}"), steps), result);
    }
    run(&scratch, &format!("exec {TYPIST}"), steps).exits(0).shows(&["(start-up)", "tap 5,5"]);
}

#[test]
fn watching_for_text_costs_nothing() {
    let scratch = with_typist();
    let [watched, unwatched] =
        ["until Ready; type .", "wait 0; type ."].map(|steps| exec(&scratch, TYPIST, steps));
    assert!(number(&watched["steps"][0]["cycles"]) > 0);
    for field in ["execution", "wait_states", "os_calls"] {
        assert_eq!(watched["breakdown"][field], unwatched["breakdown"][field], "{field}");
    }
}

#[test]
fn the_run_ends_with_the_application_or_when_it_waits_for_input() {
    let scratch = with_typist();
    let result = exec(&scratch, TYPIST, "type 4.; until 4; tap 1,1; until never");
    assert_eq!((&result["d0"], &result["still_running"]), (&7.into(), &false.into()));
    assert_eq!(list(&result["steps"]).len(), 2);

    let result = scratch.result(&format!("exec {TYPIST}"));
    assert_eq!((&result["output"], &result["still_running"]), (&"Ready".into(), &true.into()));
    assert!(number(&result["cycles"]) < 100_000);
}

#[test]
fn text_that_does_not_come_is_an_error() {
    let (scratch, line) =
        (with_typist(), format!("exec {TYPIST} --step-limit 0.5 --screenshot end.png"));
    run(&scratch, &line, "until Done").fails(1, &["'until Done'", "within 0.5 s", "output: Ready"]);
    assert_eq!(dark_pixels(&scratch, "end.png"), 0);
    run(&scratch, &line, "type 1; until Ready").fails(1, &["before the last input"]);
    run(&scratch, &line, "type .; until Done").fails(1, &["ended without drawing"]);
}

#[test]
fn launch_goes_on_in_another_application() {
    let scratch = with_typist();
    add_application(&scratch, "Other", "applications/typist");
    let what = format!("{TYPIST} --install other.prc");
    let steps = "type 1; launch other; until Ready; type 2; launch Typist; type 3.";
    let result = exec(&scratch, &what, steps);
    assert_eq!(
        (&result["output"], &result["d0"]),
        (&"Ready\n1\nReady\n2\nReady\n3".into(), &7.into())
    );
    let profile = json(&scratch, &format!("profile {what}"), steps);
    assert_eq!(sum(&profile["functions"], "self_cycles"), number(&result["cycles"]));
    entry(&profile["functions"], "module", "Other, code 1");

    let booted = "boot --rom toy.rom --install typist.prc --seconds 0";
    let summary = json(&scratch, booted, "launch typist; type ab; until ab; screenshot booted.png");
    assert_eq!(summary["results"][0]["output"], "Ready\nab");
    assert_eq!(dark_pixels(&scratch, "booted.png"), 0);
    for line in [booted, &format!("exec {TYPIST}")] {
        run(&scratch, line, "launch Memo").fails(1, &["called 'Memo'", "has Typist"]);
    }
}

#[test]
fn a_fatal_alert_a_reset_and_a_break_are_named_with_their_place() {
    let scratch = with_typist();
    for (key, message) in [
        ('!', "fatal alert: Out of ink"),
        ('#', "reset by SysReset"),
        ('?', "debugger break (TRAP #8)"),
    ] {
        for command in ["exec", "profile"] {
            run(&scratch, &format!("{command} {TYPIST}"), &format!("type {key}"))
                .fails(1, &[message, "in HandleEvent+0x"]);
        }
    }
}

#[test]
fn a_call_that_the_hle_lacks_gives_the_command_for_a_rom() {
    let scratch = with_typist();
    scratch.write("it's mine.prc", scratch.read("typist.prc"));
    let ran = Ran::of(scratch.command().args(["exec", "it's mine.prc", "--device", "ideal"]));
    ran.fails(
        1,
        &[
            "FrmSetEventHandler",
            "\n  bench-runner exec \"it's mine.prc\" --device ideal --rom FILE\n",
        ],
    );

    // An ELF program cannot run under a ROM.
    scratch.write("forms.elf", elf(&[0x4E4F, 0xA19F]));
    assert!(!scratch.run("exec forms.elf").exits(1).stderr.contains("--rom"));
}

#[test]
fn flags_that_do_not_go_together_are_refused() {
    let scratch = with_typist();
    scratch.write("return.elf", elf(&[0x4E75]));
    for (line, steps, remedy) in [
        ("exec typist.prc", "wait 1", "add --rom"),
        ("trace return.elf --rom toy.rom", "wait 1", "ELF program"),
        ("profile arc4 --rom toy.rom", "wait 1", "--do goes with a PRC application"),
        ("profile typist.prc --rom toy.rom --step 2", "wait 1", "no step 2"),
        ("exec typist.prc --rom toy.rom", "screenshot toy.rom", "would be lost"),
        ("exec typist.prc --rom toy.rom --device palm-v,palm-vx", "screenshot a.png", "at a time"),
        ("leakage typist.prc --rom toy.rom", "wait 1", "type TEXT"),
    ] {
        run(&scratch, line, steps).fails(2, &[remedy]);
    }
}

fn has_stack(profile: &Value, end: &[&str]) -> bool {
    list(&profile["stacks"]).iter().any(|stack| {
        let functions: Vec<_> = list(&stack["functions"]).iter().flat_map(Value::as_str).collect();
        functions.ends_with(end)
    })
}

/// The profile of the whole run or of one step, which must account for each cycle of `expected`.
#[track_caller]
fn profile(scratch: &Scratch, what: &str, steps: &str, expected: &Value) -> Value {
    let profile = json(scratch, &format!("profile {what}"), steps);
    assert_eq!(profile["breakdown"], expected["breakdown"]);
    assert_eq!(sum(&profile["functions"], "self_cycles"), number(&expected["cycles"]));
    assert_eq!(sum(&profile["stacks"], "cycles"), number(&expected["cycles"]));
    profile
}

#[test]
fn a_profile_follows_calls_through_the_os_and_on_request_into_it() {
    let (scratch, steps) = (with_typist(), "type 12; tap 1,1; wait 0.1");
    let result = exec(&scratch, TYPIST, steps);
    let closed = profile(&scratch, TYPIST, steps, &result);
    assert!(has_stack(
        &closed,
        &["PilotMain", "[FrmDispatchEvent]", "HandleEvent", "[WinDrawChars]"]
    ));
    assert_eq!(entry(&closed["functions"], "name", "[FrmDispatchEvent]")["calls"], 3);

    let open = profile(&scratch, &format!("{TYPIST} --open-os"), steps, &result);
    assert!(has_stack(&open, &["PilotMain", "FrmDispatchEvent", "HandleEvent"]));
    assert!(has_stack(&open, &["PilotMain", "EvtGetEvent", "[kernel]"]));
    assert_eq!(entry(&open["functions"], "name", "FrmDispatchEvent")["module"], "ROM");

    for flags in ["--step 2", "--step 2 --open-os"] {
        let tap = profile(&scratch, &format!("{TYPIST} {flags}"), steps, &result["steps"][1]);
        assert_eq!(entry(&tap["functions"], "name", "HandleEvent")["calls"], 1);
        assert!(!has_stack(&tap, &["EvtGetEvent", "PilotMain"]));
    }
}

#[test]
fn opening_os_calls_changes_no_benchmarks_count() {
    let scratch = with_toy_rom();
    let profile = scratch.json("profile arc4 --size 16 --rom toy.rom --open-os");
    assert_eq!(profile["cycles"], scratch.result("run arc4 --size 16 --rom toy.rom")["cycles"]);
    assert_eq!(sum(&profile["functions"], "self_cycles"), number(&profile["cycles"]));
}

#[test]
fn a_trace_has_every_clock_of_the_cpu() {
    let scratch = with_typist();
    let spent = exec(&scratch, TYPIST, "type 1")["breakdown"].take();
    let clocks =
        ["execution", "wait_states", "os_calls", "interrupts"].map(|part| number(&spent[part]));
    for flags in ["--os", "--os --open-os"] {
        let trace = json(&scratch, &format!("trace {TYPIST} {flags}"), "type 1");
        assert_eq!(sum(&trace["events"], "clocks"), clocks.iter().sum::<u64>());
        entry(&trace["events"], "place", "HandleEvent");
        entry(&trace["events"], "name", "WinDrawChars");
    }
}

#[test]
fn leakage_varies_what_is_typed() {
    let ran = run(&with_typist(), &format!("leakage {TYPIST} --secrets 6"), "type 2");
    ran.exits(3).shows(&["typed text", "HandleEvent+0x", "beq"]);
}

fn assert_works_the_real_system(variable: &str, device: &str) {
    let scratch = with_real_rom(variable);
    add_application(&scratch, "Reader", "applications/note_reader");
    let code = FourCc(*b"Note");
    let note = Database::new("Note", code, code).with_resource(code, 0, *b"Caf\xE9");
    scratch.write("note.prc", note.to_bytes().unwrap());
    let (hle, rom) = ("reader.prc --install note.prc", format!("--rom real.rom --device {device}"));
    let what = format!("{hle} {rom}");
    let [real, emulated] = [&*what, hle].map(|what| scratch.result(&format!("exec {what}")));
    assert_eq!(real["output"], emulated["output"]);

    let resting = exec(&scratch, &what, "wait 1; wait 1")["steps"][1]["breakdown"].take();
    assert_eq!((&resting["execution"], &resting["os_calls"]), (&0.into(), &0.into()));

    let steps = "launch calculator; type 6*7=; until 42; launch Memo Pad; type Milk; launch reader; \
                 launch memo pad; until Milk; launch reader; press todo; wait 1";
    let result = exec(&scratch, &what, steps);
    assert_eq!((&result["still_running"], &result["d0"]), (&false.into(), &0.into()));
    let closed = profile(&scratch, &what, steps, &result);
    assert!(number(&entry(&closed["functions"], "name", "[FrmDispatchEvent]")["calls"]) > 10);
    let open = profile(&scratch, &format!("{what} --open-os"), steps, &result);
    assert!(number(&entry(&open["functions"], "name", "FldHandleEvent")["calls"]) >= 3);

    // movea.l $10C00004,a0; jmp (a0), and SysReset
    for (code, message) in
        [(&b"\x20\x79\x10\xC0\0\x04\x4E\xD0"[..], "was reset"), (b"\x4E\x4F\xA0\x8C", "SysReset")]
    {
        let application = Database::new("Reset", FourCc::APPLICATION, FourCc(*b"Test"));
        scratch.write(
            "reset.prc",
            application.with_resource(FourCc::CODE, 1, code).to_bytes().unwrap(),
        );
        run(&scratch, &format!("exec reset.prc {rom}"), "wait 10").fails(1, &[message]);
    }

    let booted = run(&scratch, &format!("boot {rom}"), "launch Memo Pad; type Milk; until Milk");
    booted.exits(0).shows(&["reached its launcher"]);
}

#[test]
#[ignore = "needs PALM_ROM"]
fn palm_os_3_3_is_worked_by_steps() {
    assert_works_the_real_system("PALM_ROM", "palm-v");
}

#[test]
#[ignore = "needs PALM_IIIC_ROM"]
fn the_iiic_rom_is_worked_by_steps() {
    assert_works_the_real_system("PALM_IIIC_ROM", "palm-iiic");
}
