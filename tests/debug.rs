//! `debug`, through a small client of the remote protocol and, on request, through GDB itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use bench_guest::image::Image;
use serde_json::Value;

use crate::support::{Ran, Scratch, elf, with_leaks};

/// A `bench-runner debug` that waits for its GDB.
struct Stub {
    child: Child,
    stderr: BufReader<ChildStderr>,
    address: SocketAddr,
    script: String,
}

impl Stub {
    fn start(scratch: &Scratch, what: &str) -> Self {
        let mut command = scratch.command();
        command.args(["debug", "--format", "json"]).args(what.split(' '));
        // A stub that is killed outright cannot remove its folder.
        command.env("TMPDIR", scratch.path(""));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let [first, second] = [(); 2].map(|()| (&mut stderr).lines().next().unwrap().unwrap());
        let address = first.split(' ').find_map(|word| word.trim_end_matches('.').parse().ok());
        let script = second.split('\'').nth(1).unwrap().to_owned();
        Self { child, stderr, address: address.expect(&first), script }
    }

    fn connect(&self) -> Client {
        assert!(self.address.ip().is_loopback());
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        Client(BufReader::new(stream))
    }

    fn end(mut self) -> Ran {
        let [mut stdout, mut stderr] = [String::new(), String::new()];
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        self.stderr.read_to_string(&mut stderr).unwrap();
        Ran { code: self.child.wait().unwrap().code(), stdout, stderr }
    }

    fn result(self) -> Value {
        self.end().exits(0).json()["results"][0].take()
    }
}

/// A test that fails leaves no process behind.
impl Drop for Stub {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Client(BufReader<TcpStream>);

impl Client {
    fn send(&mut self, packet: &str) {
        let checksum = packet.bytes().fold(0, u8::wrapping_add);
        self.send_raw(&format!("${packet}#{checksum:02x}"));
    }

    fn send_raw(&mut self, bytes: &str) {
        self.0.get_mut().write_all(bytes.as_bytes()).unwrap();
    }

    /// The next `+` or `-`, after the checksum of any earlier reply.
    fn acknowledgement(&mut self) -> u8 {
        self.0.by_ref().bytes().map(Result::unwrap).find(|byte| b"+-".contains(byte)).unwrap()
    }

    /// The next packet, with its runs expanded.
    fn receive(&mut self) -> String {
        let mut bytes =
            self.0.by_ref().bytes().map(Result::unwrap).skip_while(|&byte| byte != b'$').skip(1);
        let mut packet = Vec::new();
        loop {
            match bytes.next().unwrap() {
                b'#' => return String::from_utf8(packet).unwrap(),
                b'*' => packet.extend(vec![
                    packet[packet.len() - 1];
                    usize::from(bytes.next().unwrap() - 29)
                ]),
                byte => packet.push(byte),
            }
        }
    }

    fn ask(&mut self, packet: &str) -> String {
        self.send(packet);
        self.receive()
    }

    fn pc(&mut self) -> u32 {
        u32::from_str_radix(&self.ask("g")[17 * 8..], 16).unwrap()
    }

    fn monitor(&mut self, command: &str) -> String {
        self.send(&format!("qRcmd,{}", hex::encode(command)));
        let packets = std::iter::repeat_with(|| self.receive()).take_while(|packet| packet != "OK");
        packets
            .map(|packet| String::from_utf8(hex::decode(&packet[1..]).unwrap()).unwrap())
            .collect()
    }
}

fn symbol(image: &str, name: &str) -> u32 {
    let image = Image::parse(bench_roms::get(image).unwrap()).unwrap();
    image.symbols().iter().find(|symbol| symbol.name == name).unwrap().address
}

#[test]
fn breakpoints_steps_and_looks_change_no_count() {
    let scratch = crate::rom::with_toy_rom();
    for what in ["arc4", "arc4 --rom toy.rom"] {
        let stub = Stub::start(&scratch, what);
        let mut gdb = stub.connect();
        let offset = u32::from_str_radix(gdb.ask("qOffsets").split(['=', ';']).nth(1).unwrap(), 16);
        let entry = symbol("libraries/arc4", "guest_process").wrapping_add(offset.unwrap());
        assert_eq!(gdb.ask(&format!("Z0,{entry:x},2")), "OK");
        assert!(gdb.ask("c").contains("swbreak"));
        assert_eq!(gdb.pc(), entry);
        assert!(gdb.monitor("where").starts_with("guest_process (stream/arc4.c:"));
        assert_eq!(gdb.ask("Z4,0,2"), "OK");
        for _ in 0..20 {
            assert_eq!(gdb.ask("s"), "S05");
            // The timer's status and the UART's receiver both change when the CPU reads them.
            assert_eq!(gdb.ask("mfffff600,c").len() + gdb.ask("mfffff900,8").len(), 40);
        }
        assert_eq!(gdb.ask("c"), "W00");
        assert_eq!(stub.result(), scratch.result(&format!("run {what}")));
    }
}

#[test]
fn a_hardware_breakpoint_is_apart_from_a_plain_one() {
    let scratch = Scratch::new();
    let stub = Stub::start(scratch.write("a.elf", elf(&[0x4E71, 0x4E71, 0x4E71, 0x4E75])), "a.elf");
    let mut gdb = stub.connect();
    for packet in ["Z1,4002,2", "Z0,4002,2", "z0,4002,2", "Z1,4004,2", "z1,4004,2"] {
        assert_eq!(gdb.ask(packet), "OK");
    }
    assert!(gdb.ask("c").contains("hwbreak"));
    assert_eq!((gdb.pc(), gdb.ask("c")), (0x4002, "W00".into()));
}

#[test]
fn a_damaged_packet_does_not_end_the_session() {
    let scratch = Scratch::new();
    let stub = Stub::start(scratch.write("a.elf", elf(&[0x7007, 0x4E75])), "a.elf");
    let mut gdb = stub.connect();
    for damaged in ["$m4000,2#00", "$m4000,2#zz"] {
        gdb.send_raw(damaged);
        assert_eq!(gdb.acknowledgement(), b'-');
    }
    gdb.send_raw("noise\r\n$cut short");
    assert_eq!(gdb.ask("m4000,2"), "7007");
    gdb.send_raw("-");
    assert_eq!(gdb.receive(), "7007");

    assert_eq!(gdb.ask(&"q".repeat(100_000)), "E16");
    assert_eq!(gdb.ask("QStartNoAckMode"), "OK");
    assert_eq!(gdb.ask("mzz,2"), "E16");
    gdb.send("m4002,2");
    let mut reply = [0; 2 + 8];
    gdb.0.read_exact(&mut reply).unwrap();
    assert_eq!(&reply[2..7], b"$4e75", "without a + before it");
    assert_eq!(gdb.ask("c"), "W00");
    assert_eq!(stub.result()["d0"], 7);
}

#[test]
fn monitor_cycles_reads_the_clock() {
    let scratch = with_leaks();
    let stub = Stub::start(&scratch, "leaks.elf --device ideal");
    let mut gdb = stub.connect();
    for expected in [
        "18 cycles since the timer started; 18 since",
        "22 cycles since the timer started; 4 since",
    ] {
        gdb.ask("s");
        assert!(gdb.monitor("cycles").starts_with(expected));
    }
    assert!(gdb.monitor("nonsense").contains("monitor cycles"));
    assert_eq!(gdb.ask("D"), "OK");
    assert_eq!(stub.result(), scratch.result("exec leaks.elf --device ideal"));
}

#[test]
fn watchpoints_see_reads_and_the_writes_of_an_os_call() {
    let scratch = with_leaks();
    let stub = Stub::start(&scratch, "leaks.elf");
    let mut gdb = stub.connect();
    let [rotation, factor, table] =
        ["rotation", "factor", "table"].map(|name| symbol("programs/leaks", name));
    for (kind, address) in [(2, rotation), (3, factor + 1), (2, table + 5)] {
        assert_eq!(gdb.ask(&format!("Z{kind},{address:x},1")), "OK");
    }
    for (stop, place) in [(";rwatch:", "multiply+0x6"), (";watch:", "fill+")] {
        assert!(gdb.ask("c").contains(stop));
        assert!(gdb.monitor("where").starts_with(place));
    }
    assert_eq!(gdb.ask(&format!("m{:x},3", table + 15)), "070000");
    assert_eq!(gdb.ask("c"), "W00");
    assert_eq!(stub.result()["d0"], 7);
}

#[test]
fn registers_and_code_can_be_changed() {
    let scratch = Scratch::new();
    let stub = Stub::start(scratch.write("a.elf", elf(&[0x4E71, 0x4E75])), "a.elf");
    let mut gdb = stub.connect();
    let registers = gdb.ask("g");
    assert_eq!(gdb.ask(&format!("G00000029{}", &registers[8..])), "OK");
    // ADDQ.L #1,D0, over an instruction that is already in the prefetch queue.
    assert_eq!(gdb.ask("M4000,2:5280"), "OK");
    for refused in ["m50000000,2", "mfffff600,2000", "Mfffff600,2:0000", "Mffffffff,2:0000"] {
        assert!(gdb.ask(refused).starts_with('E'), "{refused}");
    }
    assert_eq!(gdb.ask("c"), "W00");
    let ran = stub.end().exits(0);
    assert!(ran.stderr.contains("GDB has changed"));
    assert_eq!(ran.json()["results"][0]["d0"], 0x2A);
}

#[test]
fn a_fault_stops_at_its_instruction_and_then_ends_the_run() {
    let scratch = Scratch::new();
    let stub = Stub::start(scratch.write("a.elf", elf(&[0x4E71, 0x31C0, 0x4001])), "a.elf");
    let mut gdb = stub.connect();
    assert_eq!((gdb.ask("c"), gdb.pc()), ("S0a".into(), 0x4002));
    assert_eq!(gdb.ask("c"), "W01");
    stub.end().fails(1, &["address error", "at PC 0x00004002"]);
}

#[test]
fn an_endless_run_can_be_interrupted_killed_or_left() {
    let scratch = Scratch::new();
    scratch.write("loop.elf", elf(&[0x60FE]));
    let stub = Stub::start(&scratch, "loop.elf --max-cycles 1e15");
    let port = stub.address.port();
    scratch.run(&format!("debug loop.elf --port {port}")).fails(1, &["--port chooses another"]);
    let mut gdb = stub.connect();
    gdb.send("c");
    gdb.0.get_mut().write_all(&[3]).unwrap();
    assert_eq!((gdb.receive(), gdb.ask("vKill;1")), ("S02".into(), "OK".into()));
    stub.end().fails(0, &[]);

    let stub = Stub::start(&scratch, "loop.elf --max-cycles 1e15");
    stub.connect().send("c");
    stub.end().fails(1, &["the connection to GDB broke off"]);
}

#[test]
#[ignore = "needs gdb-multiarch"]
fn gdb_debugs_a_relocated_library_by_its_source() {
    let scratch = Scratch::new();
    let source = include_str!("../guest/stream/arc4.c");
    let line = 1 + source.lines().position(|line| line.contains("*out = *in ^")).unwrap();
    let stub = Stub::start(&scratch, "arc4");
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../guest");
    let commands = [
        &format!("break arc4.c:{line}"),
        "continue",
        "backtrace",
        "monitor cycles",
        "info registers sp",
        "set $data = *(char **)($fp + 12)",
        "delete",
        "next",
        "watch -location $data[100]",
        "continue",
        "delete",
        "finish",
        "continue",
    ];
    let mut gdb = Command::new("gdb-multiarch");
    gdb.args(["-nx", "-batch", "-x", &stub.script, "-d"]).arg(sources);
    let ran = Ran::of(gdb.args(commands.iter().flat_map(|command| ["-ex", command]))).exits(0);
    assert!(ran.stderr.contains("cycles since the timer started"), "{}", ran.stderr);
    assert!(!ran.stdout.contains("in ?? ()"), "{}", ran.stdout);
    ran.shows(&[
        &format!("Breakpoint 1, guest_process () at ./stream/arc4.c:{line}"),
        "*out = *in ^",
        "in library_process ()",
        "New value = ",
        "exited normally",
    ]);
    assert_eq!(stub.result(), scratch.result("run arc4"));
}

#[test]
fn a_debugger_break_is_a_stop_from_which_one_can_go_on() {
    let scratch = crate::steps::with_typist();
    // trap #8; trap #0; trap #8; moveq #5,d0; rts
    scratch.write("breaks.elf", elf(&[0x4E48, 0x4E40, 0x4E48, 0x7005, 0x4E75]));
    scratch.run("exec breaks.elf").fails(1, &["debugger break (TRAP #8)", "0x00004000"]);
    let stub = Stub::start(&scratch, "breaks.elf");
    let mut gdb = stub.connect();
    for pc in [0x4002, 0x4004] {
        assert_eq!((gdb.ask("c"), gdb.pc()), ("S05".into(), pc));
    }
    assert_eq!(gdb.ask("D"), "OK");
    assert_eq!(stub.result()["d0"], 5);

    let stub = Stub::start(&scratch, "typist.prc --rom toy.rom --do type\t?.");
    let mut gdb = stub.connect();
    assert_eq!(gdb.ask("c"), "S05");
    assert!(gdb.monitor("where").starts_with("HandleEvent+0x"));
    assert!(gdb.ask("c").starts_with('W'));
    assert_eq!(stub.result()["output"], "Ready\n?");
}

#[test]
#[ignore = "needs gdb-multiarch"]
fn gdb_debugs_an_application_by_its_macsbug_names() {
    let scratch = crate::steps::with_typist();
    let stub = Stub::start(&scratch, "typist.prc --rom toy.rom --do type\t.");
    let commands = ["hbreak HandleEvent", "continue", "delete", "continue"];
    let mut gdb = Command::new("gdb-multiarch");
    gdb.args(["-nx", "-batch", "-x", &stub.script]);
    let ran = Ran::of(gdb.args(commands.iter().flat_map(|command| ["-ex", command]))).exits(0);
    ran.shows(&["Breakpoint 1, ", " in HandleEvent ()", "exited normally"]);
    assert_eq!(stub.result()["d0"], 7);
}
