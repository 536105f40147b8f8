//! `bench-runner debug`

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::arguments::{BenchmarkArgs, Format, FormatArgs};
use super::{Outcome, note, print, print_json};
use crate::debug::debug;
use crate::report::{Results, execution, measurement};
use crate::subject::Ending;
use crate::symbols::Symbols;
use crate::{Error, Result, files};

/// Run a benchmark or a program under GDB
///
/// It takes what `run` or `exec` takes, waits on this machine's loopback address, and says how to
/// start GDB with the symbols in place. In GDB, `monitor cycles` reads the clock.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner debug arc4
  bench-runner debug kernel.elf --port 1234")]
pub(super) struct Args {
    #[command(flatten)]
    subject: BenchmarkArgs,

    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N", help_heading = "Host")]
    port: Option<u16>,

    #[command(flatten)]
    format: FormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let (subject, port) = (args.subject.subject("debug")?, args.port.unwrap_or(0));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Error::Failed(format!("cannot listen on port {port}: {error}; --port chooses another"))
    })?;
    let address = listener.local_addr().map_err(Error::failed)?.to_string();
    let folder = TempDir::with_prefix("bench-runner-").map_err(Error::failed)?;
    let connect = |symbols: &Symbols| {
        let script = write_script(folder.path(), symbols, &address)?;
        note(&format!("Waiting for GDB on {address}. Start it with:"));
        let quoted = script.display().to_string().replace('\'', r"'\''");
        note(&format!("  gdb-multiarch -x '{quoted}'"));
        // Only one GDB is served, so the port closes here.
        let listener = listener;
        listener.accept().map(|(stream, _)| stream).map_err(Error::failed)
    };
    let debugged = debug(&subject, connect, note)?;
    if debugged.was_changed {
        note("GDB has changed registers or memory, so these counts may not be those of `run`.");
    }
    match (debugged.ending, args.format.format) {
        (Ending::Measured(it), Format::Table) => print(&measurement::text(&[*it])),
        (Ending::Measured(it), Format::Json) => print_json(Results { results: &[it] }),
        (Ending::Executed(it), Format::Table) => print(&execution::text(&it)),
        (Ending::Executed(it), Format::Json) => print_json(Results { results: &[it] }),
    }?;
    Ok(Outcome::Success)
}

/// Writes the images, and the commands that load their symbols and connect.
fn write_script(folder: &Path, symbols: &Symbols, address: &str) -> Result<PathBuf> {
    let mut commands = vec!["set endian big".to_owned()];
    // The sources of the built-in guests, in a checkout.
    commands.extend(Path::new("guest/sdk").is_dir().then(|| "directory guest".to_owned()));
    for (number, placed) in symbols.images().into_iter().enumerate() {
        let path = folder.join(format!("image-{number}.elf"));
        files::write(&path, placed.image.bytes())?;
        let quoted = path.display().to_string().replace('\\', "\\\\").replace('"', "\\\"");
        commands.push(match number {
            0 => format!("file \"{quoted}\""),
            _ => format!("add-symbol-file \"{quoted}\" -o {:#x}", placed.offset),
        });
    }
    commands.push(format!("target remote {address}\n"));
    let script = folder.join("start.gdb");
    files::write(&script, commands.join("\n"))?;
    Ok(script)
}
