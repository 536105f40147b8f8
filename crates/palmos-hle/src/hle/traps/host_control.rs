//! HostControl, the services of Palm's desktop emulator. Its files live in memory: a guest never
//! reaches the host's own.

use emu_core::Address;

use super::format::{self, Dialect};
use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::costs::Term;
use crate::hle::kernel::abi::{Handler, nothing};
use crate::hle::state::services::OpenFile;
use crate::hle::value::NULL;

pub(super) const ROUTINES: &[(&str, Handler)] = &[("HostControl", dispatch)];

const VERSION: u32 = 0x0350_3000;
const EMULATOR: u32 = 1;
/// On every host, so that no count depends on it.
const UNIX: u32 = 3;
const NO_SUCH_FILE: u32 = 2;
const NO_SPACE: u32 = 28;

/// File pointers are only compared, so they lie where nothing is mapped.
const LOG: Address = Address(0x7000_0000);
const MAX_FILES: usize = 256;
const MAX_BYTES: usize = 16 << 20;

fn service(selector: u32) -> Option<Handler> {
    by_selector! { selector;
        // Is automated testing on?
        0x0000..=0x00FF => nothing,
        0x0100 => |_: &mut Os| Ok(VERSION),
        0x0101 => |_: &mut Os| Ok(EMULATOR),
        0x0102 => |_: &mut Os| Ok(UNIX),
        0x0103 => |_: &mut Os, selector| Ok(service(selector).is_some()),
        // The profiler's controls; flushing; starting and ending a trace.
        0x0200..=0x0205 | 0x0304 | 0x0900 | 0x0901 => nothing,
        0x0300 => |os: &mut Os| Ok(os.services.files.last_error),
        0x0301 => close,
        0x0308 => open,
        0x0309 => print,
        0x030A => |os: &mut Os, code: i32, file| put(os, file, &[code as u8], code),
        0x030B => put_string,
        0x030C => read,
        0x0314 => write,
        0x0700 => |_: &mut Os| Ok(LOG),
        0x0902 => |os: &mut Os, _module: u16, pattern| trace(os, pattern, b""),
        0x0903 => |os: &mut Os, _module: u16, pattern| trace(os, pattern, b"\n"),
    }
}

fn dispatch(os: &mut Os) -> Outcome {
    let selector: u16 = os.argument()?;
    service(selector.into()).ok_or(Misuse::UnknownHostSelector(selector))?(os)
}

fn open(os: &mut Os, name: Address, mode: Address) -> Outcome<Address> {
    let (name, mode) = (os.name(name)?, os.string_within(mode, 1)?.pop());
    os.charge(Term::TextByte, name.len());
    let files = &mut os.services.files;
    let exists = files.contents.contains_key(&name);
    let is_full = files.streams.len() == MAX_FILES || !exists && files.contents.len() == MAX_FILES;
    if is_full || !exists && !matches!(mode, Some(b'w' | b'a')) {
        files.last_error = if is_full { NO_SPACE } else { NO_SUCH_FILE };
        return Ok(NULL);
    }
    let contents = files.contents.entry(name.clone()).or_default();
    if mode == Some(b'w') {
        *contents = Vec::new();
    }
    let file = files.streams.last_key_value().map_or(LOG, |(&last, _)| last) + 2;
    files.streams.insert(file, OpenFile { name, position: 0, appends: mode == Some(b'a') });
    Ok(file)
}

fn close(os: &mut Os, file: Address) -> Outcome {
    let was_open = file == LOG || os.services.files.streams.remove(&file).is_some();
    if was_open { Ok(()) } else { Err(Misuse::FileNotOpen(file).into()) }
}

/// Writes to a file, and returns `success`, or -1 if the files are full.
fn put(os: &mut Os, file: Address, bytes: &[u8], success: i32) -> Outcome<i32> {
    if file == LOG {
        return Ok(os.output.print(bytes).map(|()| success)?);
    }
    let files = &mut os.services.files;
    let total: usize = files.contents.values().map(Vec::len).sum();
    let stream = files.streams.get_mut(&file).ok_or(Misuse::FileNotOpen(file))?;
    if total + bytes.len() > MAX_BYTES {
        files.last_error = NO_SPACE;
        return Ok(-1);
    }
    let contents = files.contents.entry(stream.name.clone()).or_default();
    let start = if stream.appends { contents.len() } else { stream.position.min(contents.len()) };
    stream.position = start + bytes.len();
    contents.splice(start..stream.position.min(contents.len()), bytes.iter().copied());
    Ok(success)
}

fn put_string(os: &mut Os, text: Address, file: Address) -> Outcome<i32> {
    let text = os.scan_string(text)?;
    put(os, file, &text, 0)
}

fn print(os: &mut Os, file: Address, pattern: Address) -> Outcome<i32> {
    let text = format::expand(os, pattern, Dialect::C)?;
    put(os, file, &text, text.len() as i32)
}

fn trace(os: &mut Os, pattern: Address, ending: &[u8]) -> Outcome {
    let text = format::expand(os, pattern, Dialect::C)?;
    Ok(os.output.print(&[&text, ending].concat())?)
}

fn write(os: &mut Os, from: Address, size: u32, count: i32, file: Address) -> Outcome<i32> {
    let bytes = os.read(from, size.saturating_mul(count as u32) as usize)?.to_vec();
    os.charge(Term::TextByte, bytes.len());
    Ok(put(os, file, &bytes, count)?.max(0))
}

fn read(os: &mut Os, to: Address, size: u32, count: u32, file: Address) -> Outcome<u32> {
    let files = &mut os.services.files;
    let stream = files.streams.get_mut(&file).ok_or(Misuse::FileNotOpen(file))?;
    let rest = files.contents[&stream.name].get(stream.position..).unwrap_or_default();
    let bytes = rest[..rest.len().min(size.saturating_mul(count) as usize)].to_vec();
    stream.position += bytes.len();
    os.charge(Term::TextByte, bytes.len());
    os.write(to, &bytes)?;
    Ok((bytes.len() as u32).checked_div(size).unwrap_or(0))
}
