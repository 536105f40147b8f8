//! A 68000 ELF file: its contents, its symbols and its line tables.

mod error;
mod lines;
mod variables;

use addr2line::gimli;
use emu_core::{Address, Disassembly, disassemble};
use object::read::elf::ElfFile32;
use object::{BigEndian, Object, ObjectKind, ObjectSection, ObjectSegment, ObjectSymbol};

use crate::catalogue::{Description, DescriptionError, Lengths};
pub use error::{Damage, ImageError};
pub use lines::{Lines, SourceLine};
pub use variables::Variable;

/// The section in which the builder records the compiler and, on a second line, its flags.
pub(crate) const BUILD_SECTION: &str = ".guest.build";
pub(crate) const RUNTIME_SECTION: &str = ".guest.runtime";
pub(crate) const DESCRIPTION_SECTION: &str = ".guest.description";
pub(crate) const RELOCATION_SECTION: &str = ".guest.relocations";
pub(crate) const STACK_SECTION: &str = ".guest.stack";
/// Present if the builder compiled all the code, and so split its unaligned accesses.
pub(crate) const BYTEWISE_SECTION: &str = ".guest.bytewise";
/// `TRAP #15`, which the number of a Palm OS call follows.
pub(crate) const SYSTEM_TRAP: u16 = 0x4E4F;

/// Longer names are cut, since any number of symbols may share one.
const NAME_LIMIT: usize = 200;

/// Bytes to be loaded at a link address.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Segment {
    /// The link address.
    pub address: u32,
    /// The contents of the first bytes.
    pub data: Vec<u8>,
    /// The size in memory. What `data` leaves is zero.
    pub size: u32,
}

/// A named function or object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name.
    pub name: String,
    /// Its link address.
    pub address: u32,
    /// Its size, or 0 for a bare label.
    pub size: u32,
    /// Whether it is declared as data.
    pub is_data: bool,
}

/// What a guest library states with `GUEST_NEEDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// The size of its context.
    pub context_bytes: u32,
    /// The most stack that it uses, or 0 to have that measured.
    pub stack_bytes: u32,
}

/// A linked 68000 ELF file.
#[derive(Clone, Debug)]
pub struct Image {
    bytes: Vec<u8>,
    segments: Vec<Segment>,
    symbols: Vec<Symbol>,
    /// For each symbol, the last one before it that reaches further.
    enclosing: Vec<Option<usize>>,
}

fn enclosing(symbols: &[Symbol]) -> Vec<Option<usize>> {
    let end = |index: usize| u64::from(symbols[index].address) + u64::from(symbols[index].size);
    let mut outer = Vec::<Option<usize>>::with_capacity(symbols.len());
    for index in 0..symbols.len() {
        let mut outward = std::iter::successors(index.checked_sub(1), |&inner| outer[inner]);
        outer.push(outward.find(|&other| symbols[other].size > 0 && end(other) > end(index)));
    }
    outer
}

impl Image {
    /// Reads and checks an ELF file.
    pub fn parse(bytes: &[u8]) -> Result<Self, ImageError> {
        if let Some(processor) = bytes.first_chunk().and_then(other_processor) {
            return Err(ImageError::WrongProcessor(processor));
        }
        let elf = ElfFile32::<BigEndian>::parse(bytes)?;
        if elf.kind() != ObjectKind::Executable {
            return Err(ImageError::NotLinked);
        }

        let stored =
            elf.sections().filter_map(|section| section.file_range()).map(|(_, size)| size);
        if stored.sum::<u64>() > bytes.len() as u64 {
            return Err(Damage::SectionsOverlap.into());
        }

        let mut segments = Vec::new();
        let mut loaded = 0;
        for segment in elf.segments().filter(|segment| segment.size() > 0) {
            let data = segment.data()?;
            loaded += data.len();
            if data.len() as u64 > segment.size() || loaded > 2 * bytes.len() {
                return Err(Damage::SegmentSizes.into());
            }
            let (address, size) = (segment.address() as u32, segment.size() as u32);
            segments.push(Segment { address, data: data.to_vec(), size });
        }

        let in_memory = |address: u32| {
            segments.iter().any(|segment| address.wrapping_sub(segment.address) < segment.size)
        };
        let mut symbols: Vec<_> = elf
            .symbols()
            .filter(|symbol| symbol.section_index().is_some())
            .map(|symbol| Symbol {
                name: symbol.name().unwrap_or_default().chars().take(NAME_LIMIT).collect(),
                address: symbol.address() as u32,
                size: symbol.size() as u32,
                is_data: symbol.kind() == object::SymbolKind::Data,
            })
            .filter(|symbol| !symbol.name.is_empty() && in_memory(symbol.address))
            .collect();
        symbols.sort_by_key(|symbol| (symbol.address, symbol.size));
        let enclosing = enclosing(&symbols);
        Ok(Self { bytes: bytes.to_vec(), segments, symbols, enclosing })
    }

    /// The file that the symbol table lists a local symbol under.
    pub fn file_of_static(&self, wanted: &Symbol) -> Option<String> {
        let (elf, mut file) = (self.elf(), None);
        for symbol in elf.symbols().take_while(|symbol| symbol.is_local()) {
            if symbol.kind() == object::SymbolKind::File {
                file = symbol.name().ok().filter(|name| !name.is_empty());
            } else if symbol.address() == u64::from(wanted.address)
                && symbol.name() == Ok(&wanted.name)
            {
                return file.map(str::to_owned);
            }
        }
        None
    }

    /// Refuses code for a 68020, some of which a 68000 would run without complaint, and wrongly.
    pub fn check_processor(&self) -> Result<(), ImageError> {
        // GNU tools flag code for the 68000. Others flag nothing, so the code itself must decide.
        const FOR_68000: u32 = 0x0100_0000;
        let flags = self.bytes[36..].first_chunk().copied().map_or(0, u32::from_be_bytes);
        let mut unflagged = self.instructions().take_while(|_| flags & FOR_68000 == 0);
        match unflagged.find_map(|(address, listing, _)| Some((address, listing.later_cpu()?))) {
            Some((address, instruction)) => {
                Err(ImageError::LaterProcessor { instruction, place: self.place(address) })
            }
            None => Ok(()),
        }
    }

    /// What `.text` holds, but for declared data: each address, instruction and first word.
    fn instructions(&self) -> impl Iterator<Item = (u32, Disassembly, u16)> {
        let start = self.elf().section_by_name(".text").map_or(0, |text| text.address());
        let code = self.section(".text").unwrap_or_default();
        let mut tables = self.symbols.iter().filter(|symbol| symbol.is_data).peekable();
        let mut next = start;
        std::iter::from_fn(move || {
            while let Some(table) = tables.next_if(|table| u64::from(table.address) <= next) {
                next = next
                    .max((u64::from(table.address) + u64::from(table.size)).next_multiple_of(2));
            }
            let (address, rest) = (next as u32, code.get((next - start) as usize..)?);
            let opcode = u16::from_be_bytes(*rest.first_chunk()?);
            let instruction = disassemble(Address(address), rest);
            next += u64::from(if opcode == SYSTEM_TRAP { 4 } else { instruction.length() });
            Some((address, instruction, opcode))
        })
    }

    /// As [`describe`](Self::describe), or else the bare address.
    pub(crate) fn place(&self, address: u32) -> String {
        self.describe(address).unwrap_or_else(|| format!("0x{address:X}"))
    }

    pub(crate) fn elf(&self) -> ElfFile32<'_, BigEndian> {
        ElfFile32::parse(&*self.bytes).expect("it was parsed before")
    }

    fn section(&self, name: &str) -> Option<&[u8]> {
        self.elf().section_by_name(name)?.data().ok()
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The link address of the entry point.
    pub fn entry(&self) -> u32 {
        self.elf().entry() as u32
    }

    /// What a program loads.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The code resource of a library or an application: its code and constants, from the entry
    /// point on, then any table of relocations. It has an even length.
    pub fn code(&self) -> Vec<u8> {
        let mut code = self.section(".text").unwrap_or_default().to_vec();
        let elf = self.elf();
        if let Some(constants) = elf.section_by_name(".rodata") {
            let gap = constants.address().wrapping_sub(elf.entry() + code.len() as u64);
            // Anything but alignment between them means that this is no code resource.
            if gap < 1 << 16 {
                code.resize(code.len() + gap as usize, 0);
                code.extend(constants.data().unwrap_or_default());
            }
        }
        code.resize(code.len().next_multiple_of(2), 0);
        code.extend(self.section(RELOCATION_SECTION).unwrap_or_default());
        code
    }

    /// For a library that runs from a copy in the heap, the size of that copy with its globals.
    pub fn copy_bytes(&self) -> Option<u32> {
        self.section(RELOCATION_SECTION)?;
        let ends = self.segments.iter().map(|segment| segment.address.saturating_add(segment.size));
        let slack = self.elf().symbol_by_name("_alignment_slack").map_or(0, |own| own.address());
        Some(ends.max()?.saturating_sub(self.entry()).saturating_add(slack as u32))
    }

    /// Whether valid C in it is sure to take no address error, whatever its compiler assumed.
    pub fn has_no_unaligned_accesses(&self) -> bool {
        self.section(BYTEWISE_SECTION).is_some()
    }

    /// Whether it was built from a folder with an `api.h`.
    pub fn is_of_folder(&self) -> bool {
        self.section(".guest.shape").is_some()
    }

    /// What that `api.h` said.
    pub fn folder_lengths(&self) -> Option<Lengths> {
        let longs: [[u8; 4]; 6] = self.section(".guest.shape")?.as_chunks().0.try_into().ok()?;
        let [key, nonce, secret_nonce, result, public_key, ciphertext] =
            longs.map(u32::from_be_bytes);
        Some(Lengths { key, nonce, secret_nonce, result, public_key, ciphertext })
    }

    /// The tables marked `IN_RESOURCE`, by id.
    pub fn resources(&self) -> Vec<(u16, Vec<u8>)> {
        let elf = self.elf();
        let tables = elf.sections().filter_map(|section| {
            let id = resource_id(section.name().ok()?)?;
            Some((id, section.data().ok()?.to_vec()))
        });
        let mut tables: Vec<_> = tables.collect();
        tables.sort();
        tables
    }

    /// What a guest library needs, or `None` if this is no guest library.
    pub fn needs(&self) -> Option<Needs> {
        let (&[context, stack], _) = self.section(".guest.needs")?.as_chunks() else { return None };
        let [context_bytes, stack_bytes] = [context, stack].map(u32::from_be_bytes);
        Some(Needs { context_bytes, stack_bytes })
    }

    /// The size of stack that a program was built to have, if it was given one.
    pub fn program_stack_bytes(&self) -> Option<u32> {
        let bytes = u32::from_be_bytes(self.section(STACK_SECTION)?.try_into().ok()?);
        (bytes > 0).then_some(bytes)
    }

    /// The compiler and the flags with which the builder made this image.
    pub fn built_with(&self) -> Option<(&str, &str)> {
        str::from_utf8(self.section(BUILD_SECTION)?).ok()?.split_once('\n')
    }

    /// The name of the runtime that the builder linked. The first release recorded none.
    pub fn runtime(&self) -> Option<&str> {
        str::from_utf8(self.section(RUNTIME_SECTION)?).ok()
    }

    /// What a guest from `bench-runner build` says about itself.
    pub fn description(&self) -> Result<Description, DescriptionError> {
        let text = self.section(DESCRIPTION_SECTION).ok_or(DescriptionError::Missing)?;
        Description::parse(&String::from_utf8_lossy(text)).map_err(DescriptionError::Unreadable)
    }

    /// All symbols, by address.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// Whether a function of this name has code of its own, rather than the linker's default.
    pub fn defines(&self, name: &str) -> bool {
        let address = |name| {
            self.symbols.iter().find(|symbol| symbol.name == name).map(|symbol| symbol.address)
        };
        address(name).is_some_and(|own| Some(own) != address("library_no_action"))
    }

    /// The symbol that holds a link address, or else the last bare label before it.
    pub fn symbol_at(&self, address: u32) -> Option<&Symbol> {
        let last =
            self.symbols.partition_point(|symbol| symbol.address <= address).checked_sub(1)?;
        let outward = std::iter::successors(Some(last), |&inner| self.enclosing[inner]);
        let mut candidates = outward.map(|index| &self.symbols[index]);
        let holder = candidates.find(|symbol| address - symbol.address < symbol.size);
        holder.or(Some(&self.symbols[last]).filter(|label| label.size == 0))
    }

    /// The line tables, for many look-ups. `None` if they are damaged.
    pub fn lines(&self) -> Option<Lines<'_>> {
        let dwarf = gimli::Dwarf::load(|id| {
            let data = self.section(id.name()).unwrap_or_default();
            Ok::<_, gimli::Error>(gimli::EndianSlice::new(data, gimli::BigEndian))
        });
        addr2line::Context::from_dwarf(dwarf.ok()?).ok().map(Lines)
    }

    /// A link address in words: `guest_setup+0x1C (stream/arc4.c:20)`.
    pub fn describe(&self, address: u32) -> Option<String> {
        let symbol = self.symbol_at(address)?;
        let place = match address - symbol.address {
            0 => symbol.name.clone(),
            offset => format!("{}+0x{offset:X}", symbol.name),
        };
        Some(match self.lines().and_then(|lines| lines.at(address)) {
            Some(line) => format!("{place} ({line})"),
            None => place,
        })
    }
}

/// The id of the resource that a section of this name becomes.
pub(crate) fn resource_id(section: &str) -> Option<u16> {
    section.strip_prefix(".resource.")?.parse().ok()
}

/// The processor that the start of an ELF header names, unless it is a 68000.
fn other_processor(header: &[u8; 20]) -> Option<&'static str> {
    let (is_big_endian, field) = (header[5] == 2, [header[18], header[19]]);
    match if is_big_endian { u16::from_be_bytes(field) } else { u16::from_le_bytes(field) } {
        4 => None,
        3 => Some("x86"),
        62 => Some("x86-64"),
        40 | 183 => Some("ARM"),
        _ => Some("another processor"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_symbol_that_holds_an_address_names_it() {
        let symbols = [("outer", 0, 100), ("inner", 10, 10), ("loop", 30, 0), ("label", 200, 0)];
        let symbols = Vec::from(symbols.map(|(name, address, size)| Symbol {
            name: name.to_owned(),
            address,
            size,
            is_data: false,
        }));
        let enclosing = enclosing(&symbols);
        let image = Image { bytes: Vec::new(), segments: Vec::new(), symbols, enclosing };
        let names = [15, 25, 35, 100, 300].map(|at| image.symbol_at(at).map(|own| &*own.name));
        assert_eq!(names, ["inner", "outer", "outer", "loop", "label"].map(Some));
    }
}
