//! `trace`

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::rom::with_toy_rom;
use crate::support::{Scratch, elf, entry, list, number, sum, with_leaks};

#[test]
fn it_covers_the_time_that_run_counts_with_or_without_the_bus() {
    let scratch = with_toy_rom();
    for what in ["arc4 --size 400", "arc4 --size 400 --rom toy.rom"] {
        let result = scratch.result(&format!("run {what}"));
        let stolen = ["refresh", "lcd_dma"].map(|part| number(&result["breakdown"][part]));
        let events = scratch.json(&format!("trace {what} --os --bus"))["events"].take();
        assert_eq!(sum(&events, "clocks") + stolen[0] + stolen[1], result["cycles"]);
        let instructions = list(&events).iter().filter(|event| event["kind"] == "instruction");
        assert_eq!(instructions.count(), result["instructions"]);
        assert!(number(&entry(&events, "kind", "interrupt")["clocks"]) > 0);
    }
}

#[test]
fn bus_cycles_come_in_the_chips_order_with_their_wait_states() {
    let scratch = Scratch::new();
    // MOVEQ #-2,D0; MOVE.B D0,($4008).W; RTS
    scratch.write("a.elf", elf(&[0x70FE, 0x11C0, 0x4008, 0x4E75]));
    let events = scratch.json("trace a.elf --bus --registers")["events"].take();
    let cycle = |cycle: u64, access: &str, address: u32, bytes: u8, data: u16| json!({"cycle": cycle, "clocks": 6, "access": access, "address": address, "bytes": bytes, "data": data});
    let expected = [
        cycle(6, "fetch", 0x4006, 2, 0x4E75),
        cycle(12, "write", 0x4008, 1, 0xFE),
        cycle(18, "fetch", 0x4008, 2, 0xFE00),
    ];
    assert_eq!(list(&events[1]["bus"]), expected);
    assert_eq!(events[0]["registers"]["d0"], 0xFFFF_FFFEu32);
    assert_eq!(events[1]["registers"], json!({}));
    scratch
        .run("trace a.elf --bus")
        .exits(0)
        .shows(&["move.b d0,($4008).w\n", "write 00004008 FE\n"]);
}

#[test]
fn it_is_limited_by_symbol_and_by_cycle() {
    let scratch = with_leaks();
    let trace =
        |flags| scratch.json(&format!("trace leaks.elf --device ideal {flags}"))["events"].take();
    let counting = trace("--symbol count_down --os");
    assert_eq!((list(&counting).len(), sum(&counting, "clocks")), (12, 124));
    assert_eq!(entry(&trace("--symbol fill --os"), "kind", "os_call")["name"], "MemSet");

    let all = trace("");
    let within = |event: &&Value| (22..200).contains(&number(&event["cycle"]));
    assert_eq!(
        list(&trace("--from 22 --to 200")),
        Vec::from_iter(list(&all).iter().filter(within).cloned())
    );
    assert!(list(&trace("--from 1e9")).is_empty());
    scratch.run("trace leaks.elf --symbol cont_down").fails(2, &["did you mean 'count_down'"]);
    scratch.run("trace leaks.elf --from 9 --to 9").fails(2, &["--to"]);
}

#[test]
fn an_endless_run_ends_at_to_or_when_the_reader_leaves() {
    let scratch = Scratch::new();
    scratch.write("loop.elf", elf(&[0x60FE]));
    assert_eq!(list(&scratch.json("trace loop.elf --device ideal --to 100")["events"]).len(), 10);

    let mut command = scratch.command();
    command.args(["trace", "loop.elf"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let second = BufReader::new(child.stdout.take().unwrap()).lines().nth(1);
    assert!(second.unwrap().unwrap().ends_with("bra.s $4000"));
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn it_leads_up_to_a_fault() {
    let scratch = Scratch::new();
    // NOP; MOVE.W D0,($4001).W
    let ran = scratch
        .write("a.elf", elf(&[0x4E71, 0x31C0, 0x4001]))
        .run("trace a.elf --bus --format json");
    assert!(ran.stderr.contains("address error"));
    let last = list(&ran.exits(1).json()["events"][1]["bus"]).last().unwrap().clone();
    assert_eq!((&last["address"], &last["data"]), (&0x4001.into(), &Value::Null));
}
