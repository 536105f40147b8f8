//! GDB's remote protocol, from a client that gets its packets wrong.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use bench_inspect::debug::debug;
use bench_measure::device::Platform;
use bench_measure::run::{Invocation, Program};

use crate::case::{CYCLES, Case, pick};
use crate::mutate;

#[rustfmt::skip]
const PACKETS: &[&str] = &[
    "?", "g", "s", "s", "c", "vCont;s:1", "qOffsets", "qSupported:swbreak+", "m4000,40",
    "mfffff600,10", "M4002,2:4e71", "X4100,2:ab", "Z0,4010,2", "z0,4010,2", "Z2,4200,8", "Z3,4000,400",
    "Z4,0,4", "z2,4200,8", "qXfer:features:read:target.xml:0,100", "qRcmd,6379636c6573",
    "qRcmd,7768657265", "qRcmd,73796d626f6c73",
];
const ADDRESSES: &[&str] = &["ffffffff", "fffffffe", "1fffff", "10c00000", "fffff000", "4001"];
/// How long to wait for an answer to a packet that may deserve none.
const SILENCE: Duration = Duration::from_secs(1);

fn packet(case: &mut Case) -> String {
    let random = &mut case.random;
    let sound = match random.u8(..8) {
        0 => (0..18).fold("G".to_owned(), |all, _| format!("{all}{:08x}", mutate::number(random))),
        _ => pick(random, PACKETS).to_owned(),
    };
    if random.u8(..4) == 0 { mutate::text(random, &sound, ADDRESSES) } else { sound }
}

fn converse(stream: TcpStream, packets: &[String]) -> std::io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(SILENCE))?;
    let mut stream = BufReader::new(stream);
    for packet in packets {
        let checksum = packet.bytes().fold(0, u8::wrapping_add);
        stream.get_mut().write_all(format!("${packet}#{checksum:02x}").as_bytes())?;
        stream.skip_until(b'#')?;
    }
    // Closing with answers unread would reset the connection before the last packet is seen.
    stream.get_ref().shutdown(std::net::Shutdown::Write)?;
    std::io::copy(&mut stream, &mut std::io::sink()).map(drop)
}

pub(super) fn gdb(case: &mut Case) -> bool {
    let mut packets: Vec<_> = (0..case.random.u8(1..24)).map(|_| packet(case)).collect();
    packets.push("D".into());
    let name = "programs/leaks";
    let program = Program::new(name.as_ref(), bench_roms::get(name).unwrap()).unwrap();
    let platform = Platform { max_cycles: Some(CYCLES / 100), ..Platform::default() };

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let (stub, _) = listener.accept().unwrap();
    thread::scope(|scope| {
        // The stub may hang up at any packet.
        scope.spawn(|| converse(client, &packets).is_ok());
        debug(&Invocation::new(program, platform).into(), Box::new(|_| Ok(stub)), |_| {}).is_ok()
    })
}
