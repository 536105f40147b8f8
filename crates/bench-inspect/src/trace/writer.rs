//! What `trace` shows, an entry at a time.

use std::io::{self, BufWriter, Write};

use bench_io::formats::json_file::SCHEMA;
use bench_io::text::printable;

use super::model::{BusCycle, Entry, EntryKind, Sink};

/// Writes nothing before the first entry, so that a mistake in the request leaves no output.
pub(super) struct TraceWriter<'a> {
    out: BufWriter<&'a mut dyn Write>,
    is_json: bool,
    has_begun: bool,
}

impl<'a> TraceWriter<'a> {
    pub(super) fn new(out: &'a mut dyn Write, is_json: bool) -> Self {
        Self { out: BufWriter::with_capacity(1 << 16, out), is_json, has_begun: false }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.begin()?;
        if self.is_json {
            writeln!(self.out, "\n]}}")?;
        }
        self.out.flush()
    }

    fn begin(&mut self) -> io::Result<()> {
        match (std::mem::replace(&mut self.has_begun, true), self.is_json) {
            (true, _) => Ok(()),
            (false, true) => write!(self.out, "{{\"schema\":{SCHEMA},\"events\":["),
            (false, false) => {
                writeln!(self.out, "     cycle clocks  address   {:<28} instruction", "place")
            }
        }
    }

    fn bus_cycle(&mut self, bus_cycle: &BusCycle) -> io::Result<()> {
        let BusCycle { cycle, clocks, access, address, bytes, data } = bus_cycle;
        let digits = 2 * usize::from(*bytes);
        let data = data.map_or("fault".into(), |data| format!("{data:0digits$X}"));
        writeln!(self.out, "{cycle:>10} {clocks:>6}      {access:<5} {address:08X} {data}")
    }
}

impl Sink for TraceWriter<'_> {
    fn entry(&mut self, entry: &Entry) -> io::Result<()> {
        let separator = if self.has_begun { ",\n" } else { "\n" };
        self.begin()?;
        if self.is_json {
            self.out.write_all(separator.as_bytes())?;
            return Ok(serde_json::to_writer(&mut self.out, entry)?);
        }
        write!(self.out, "{:>10} {:>6}  ", entry.cycle, entry.clocks)?;
        match &entry.kind {
            EntryKind::OsCall { name } => writeln!(self.out, "[{name}]"),
            EntryKind::Interrupt => writeln!(self.out, "[interrupt]"),
            EntryKind::Instruction { address, place, text, registers, bus } => {
                let mut line = format!("{address:08X}  {:<28} {text:<28}", printable(place));
                for (&name, value) in registers.iter().flatten() {
                    let digits = if name == "sr" { 4 } else { 8 };
                    line += &format!(" {name}={value:0digits$X}");
                }
                writeln!(self.out, "{}", line.trim_end())?;
                bus.iter().flatten().try_for_each(|cycle| self.bus_cycle(cycle))
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
