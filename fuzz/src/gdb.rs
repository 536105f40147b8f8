//! GDB's remote protocol, from a client that gets its packets wrong.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use bench_inspect::Error;
use bench_inspect::debug::debug;
use bench_measure::device::Platform;
use bench_measure::run::{Invocation, Program};

use crate::fixtures::{CYCLES, image};
use crate::input::Input;
use crate::target::Outcome;

/// How long to wait for the answer to a packet that may deserve none.
const SILENCE: Duration = Duration::from_millis(500);
const MOST_LINES: usize = 32;

/// Each line is the body of a packet. One that starts with `!` is sent as it is, without a frame.
fn converse(stream: TcpStream, lines: &[u8]) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(SILENCE))?;
    let mut stream = BufReader::new(stream);
    for line in lines.split(|&byte| byte == b'\n').take(MOST_LINES) {
        if let Some(raw) = line.strip_prefix(b"!") {
            stream.get_mut().write_all(raw)?;
            continue;
        }
        let checksum = format!("#{:02x}", line.iter().copied().fold(0, u8::wrapping_add));
        stream.get_mut().write_all(&[b"$", line, checksum.as_bytes()].concat())?;
        stream.skip_until(b'#')?;
    }
    // Closing with answers unread would reset the connection before the last packet is seen.
    stream.get_ref().shutdown(Shutdown::Write)?;
    io::copy(&mut stream, &mut io::sink()).map(drop)
}

pub(crate) fn session(input: Input) -> Outcome {
    let program = Program::new("leaks".as_ref(), image("programs/leaks")).unwrap();
    let platform = Platform { max_cycles: Some(CYCLES / 200), ..Platform::default() };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let ((stub, _), lines) = (listener.accept().unwrap(), input.bytes());
    thread::scope(|scope| {
        // The stub may hang up at any packet.
        scope.spawn(|| converse(client, lines).is_ok());
        match debug(&Invocation::new(program, platform).into(), Box::new(|_| Ok(stub)), |_| {}) {
            // GDB is free to wreck the guest.
            Ok(_) | Err(Error::Measure(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    })
}

pub(crate) fn sessions() -> Vec<Vec<u8>> {
    let sessions = [
        "qSupported:swbreak+ !+ qXfer:features:read:target.xml:0,100 qOffsets ? g D",
        "m4000,40 mfffff600,10 M4800,2:4e71 X4810,2:ab s vCont;s:1 D",
        "Z0,4010,2 Z1,4016,2 Z2,4200,8 Z3,4000,400 Z4,0,4 c z0,4010,2 z2,4200,8 D",
        "!$g#00 ? !- QStartNoAckMode mzz !\x03 D",
        "qRcmd,6379636c6573 qRcmd,7768657265 qRcmd,73796d626f6c73 D",
        &format!("G{}000000000000200000004000 D", "00003000".repeat(15)),
    ];
    sessions.map(|packets| packets.replace(' ', "\n").into()).into()
}
