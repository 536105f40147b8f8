//! Listens for GDB, and gives it the symbols of the running code.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use bench_io::files::{self, Temporary};
use bench_measure::run::Workload;
use bench_measure::symbols::Symbols;

use super::debugger::{Debugged, debug};
use super::symbol_file::symbol_file;
use crate::error::{Error, Result};

/// Runs `workload` under the first GDB that connects to `port` on the loopback address. Port 0 is
/// any free one. `tell` gets each line for the user, starting with how to start GDB.
pub fn serve_gdb(workload: &Workload, port: u16, tell: fn(&str)) -> Result<Debugged> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = listener.map_err(|cause| Error::Listen { port, cause })?;
    let address = listener.local_addr().map_err(Error::Session)?.to_string();
    let folder = Temporary::folder().map_err(Error::Session)?;
    let connect = |symbols: &Symbols| {
        let script = write_script(folder.path(), symbols, &address)?;
        tell(&format!("Waiting for GDB on {address}. Start it with:"));
        let quoted = script.display().to_string().replace('\'', r"'\''");
        tell(&format!("  gdb-multiarch -x '{quoted}'"));
        // Only one GDB is served, so the port closes here.
        let listener = listener;
        listener.accept().map(|(stream, _)| stream).map_err(Error::Session)
    };
    debug(workload, Box::new(connect), tell)
}

/// Writes the images, and the commands that load their symbols and connect.
fn write_script(folder: &Path, symbols: &Symbols, address: &str) -> Result<PathBuf> {
    let mut commands = vec!["set endian big".to_owned()];
    // The sources of the built-in guests, in a checkout.
    commands.extend(Path::new("guest/sdk").is_dir().then(|| "directory guest".to_owned()));
    let write = |name: String, bytes: &[u8]| -> Result<String> {
        let path = folder.join(name);
        files::write(&path, bytes)?;
        Ok(path.display().to_string().replace('\\', "\\\\").replace('"', "\\\""))
    };
    for (number, placed) in symbols.images().into_iter().enumerate() {
        let quoted = write(format!("image-{number}.elf"), placed.image.bytes())?;
        commands.push(match number {
            0 => format!("file \"{quoted}\""),
            _ => format!("add-symbol-file \"{quoted}\" -o {:#x}", placed.offset),
        });
    }
    let named = symbols.modules.iter().filter(|module| !module.routines.is_empty());
    for (number, module) in named.enumerate() {
        let quoted = write(format!("names-{number}.elf"), &symbol_file(module))?;
        // Without a main file, GDB does not know the processor or the frames.
        commands.push(match number == 0 && symbols.images().is_empty() {
            true => format!("file \"{quoted}\""),
            false => format!("add-symbol-file \"{quoted}\""),
        });
    }
    commands.push(format!("target remote {address}\n"));
    let script = folder.join("start.gdb");
    files::write(&script, commands.join("\n"))?;
    Ok(script)
}
