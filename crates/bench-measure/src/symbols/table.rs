//! The names and source lines of loaded code.

use std::sync::Arc;

use bench_guest::image::{Image, SourceLine};
use emu_core::{Address, Disassembly, Exception, disassemble};
use mc68ez328::FLASH_BASE;
use palmos_hle::{FaultKind, FourCc, System};

use super::trailers;
use crate::error::{Crash, CrashCause, Misalignment};

/// A run of loaded code.
#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    pub start: Address,
    pub size: u32,
    /// Its symbols and lines, and the link address of `start`.
    pub image: Option<(Arc<Image>, u32)>,
    /// The functions that the code itself names, where there is no image. They are in order.
    pub routines: Vec<trailers::Routine>,
}

/// A name for an address.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    pub name: &'a str,
    pub start: Address,
    /// Whether it is known to start a function. One without a size may only mark a loop.
    pub is_function: bool,
}

impl Module {
    /// A code resource, or the part of one, that starts with the image's entry point.
    pub(crate) fn of_code(name: &str, start: Address, image: &Arc<Image>) -> Self {
        let size = image.code().len() as u32;
        let image = Some((image.clone(), image.entry()));
        Self { name: name.to_owned(), start, size, image, routines: Vec::new() }
    }

    pub(crate) fn holds(&self, address: Address) -> bool {
        address.0.wrapping_sub(self.start.0) < self.size
    }

    /// The symbol that holds an address in this module, or else the last label before it.
    pub fn label_at(&self, address: Address) -> Option<Label<'_>> {
        if let Some((image, linked)) = self.linked(address) {
            let symbol = image.symbol_at(linked)?;
            let start = address - (linked - symbol.address);
            return Some(Label { name: &symbol.name, start, is_function: symbol.size > 0 });
        }
        let offset = address.0 - self.start.0;
        let index = self.routines.partition_point(|routine| routine.offsets.end <= offset);
        let routine =
            self.routines.get(index).filter(|routine| routine.offsets.contains(&offset))?;
        let start = self.start + routine.offsets.start;
        Some(Label { name: &routine.name, start, is_function: true })
    }

    /// The names of all its symbols.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let symbols = self.image.iter().flat_map(|(image, _)| image.symbols());
        symbols
            .map(|symbol| &*symbol.name)
            .chain(self.routines.iter().map(|routine| &*routine.name))
    }

    /// The image, and what `address` was linked as.
    pub(crate) fn linked(&self, address: Address) -> Option<(&Image, u32)> {
        let (image, linked_start) = self.image.as_ref()?;
        Some((image, linked_start.wrapping_add(address.0.wrapping_sub(self.start.0))))
    }
}

/// An image, and how far from its link addresses it lies.
#[derive(Clone, Copy, Debug)]
pub struct LoadedImage<'a> {
    pub image: &'a Image,
    pub offset: u32,
}

/// Everything that is loaded. Modules with images come first, and hide the resources around them.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub modules: Vec<Module>,
}

impl Symbols {
    pub(crate) fn new(system: &System, mut modules: Vec<Module>) -> Self {
        modules.extend(system.resources().into_iter().map(|resource| Module {
            name: format!("{}, {} {}", resource.database, resource.kind, resource.id),
            start: resource.address,
            size: resource.size,
            image: None,
            routines: match resource.kind {
                FourCc::CODE | FourCc::LIBRARY | FourCc::GLIB => trailers::routines(
                    system.read(resource.address, resource.size as usize).unwrap_or_default(),
                ),
                _ => Vec::new(),
            },
        }));
        let flash = system.machine().flash();
        modules.extend((!flash.is_empty()).then(|| Module {
            name: "ROM".to_owned(),
            start: FLASH_BASE,
            size: flash.len() as u32,
            image: None,
            routines: trailers::routines(flash),
        }));
        Self { modules }
    }

    /// Each image once, the guest's first.
    pub fn images(&self) -> Vec<LoadedImage<'_>> {
        let images = self.modules.iter().filter_map(|module| {
            let (image, linked) = module.linked(module.start)?;
            Some(LoadedImage { image, offset: module.start.0.wrapping_sub(linked) })
        });
        let mut images: Vec<_> = images.collect();
        images.dedup_by_key(|loaded| std::ptr::from_ref(loaded.image));
        images
    }

    /// The first module that holds `address`.
    pub fn module_at(&self, address: Address) -> Option<&Module> {
        self.modules.iter().find(|module| module.holds(address))
    }

    /// `guest_setup+0x1C (stream/arc4.c:20)`, or else a place in a module.
    pub fn describe(&self, address: Address) -> Option<String> {
        let module = self.module_at(address)?;
        let named = module.linked(address).and_then(|(image, linked)| image.describe(linked));
        named.or_else(|| Some(self.place(address)))
    }

    /// `guest_setup+0x1C`, or else a place in a module, or else the address.
    pub fn place(&self, address: Address) -> String {
        let Some(module) = self.module_at(address) else { return address.to_string() };
        match module.label_at(address) {
            Some(label) if label.start == address => label.name.to_owned(),
            Some(label) => format!("{}+0x{:X}", label.name, address.0.wrapping_sub(label.start.0)),
            None => format!("{}+0x{:X}", module.name, address.0 - module.start.0),
        }
    }

    /// The file that the symbol table gives for a static function, which needs no line tables.
    pub fn file_of_static(&self, address: Address) -> Option<String> {
        let (image, linked) = self.module_at(address)?.linked(address)?;
        image.file_of_static(image.symbol_at(linked)?)
    }

    /// Finds the source of instructions: an instruction's own line, then each line into which that
    /// was inlined. The line tables are read once for all look-ups.
    pub fn sources(&self) -> impl Fn(Address) -> Vec<SourceLine> {
        let modules = self.modules.iter();
        let tables: Vec<_> = modules
            .map(|module| (module, module.image.as_ref().and_then(|linked| linked.0.lines())))
            .collect();
        move |address| {
            let found = tables.iter().find(|(module, _)| module.holds(address));
            let lines = found.and_then(|(module, lines)| {
                Some(lines.as_ref()?.inlined_at(module.linked(address)?.1))
            });
            lines.unwrap_or_default()
        }
    }

    /// The state of the guest called `name`, which cannot go on at `pc`.
    pub(crate) fn crash(
        &self,
        system: &System,
        name: &str,
        pc: Address,
        cause: CrashCause,
    ) -> Crash {
        const INSTRUCTIONS_SHOWN: usize = 3;
        let fetch = |address| Some((address, instruction_at(system, address)?));
        let code =
            std::iter::successors(fetch(pc), |(address, last)| fetch(*address + last.length()));
        Crash {
            misalignment: self.misalignment(pc, &cause),
            name: name.to_owned(),
            cause,
            pc,
            place: self.describe(pc),
            callers: Vec::new(),
            code: code.take(INSTRUCTIONS_SHOWN).collect(),
            registers: system.registers().clone(),
            output: Vec::new(),
            can_use_rom: true,
        }
    }

    fn misalignment(&self, pc: Address, cause: &CrashCause) -> Option<Misalignment> {
        let CrashCause::Fault(fault) = cause else { return None };
        let FaultKind::Exception(Exception::AddressError(access)) = fault.kind else { return None };
        let module = self.modules.iter().find(|module| module.holds(pc))?;
        let (image, _) = module.linked(pc).filter(|_| !access.cycle.program)?;
        let is_split = image.has_no_unaligned_accesses();
        Some(if is_split { Misalignment::Source } else { Misalignment::CompilerOrSource })
    }
}

/// `None` where no instruction could be fetched.
pub(crate) fn instruction_at(system: &System, address: Address) -> Option<Disassembly> {
    let cpu = system.machine().cpu();
    let words = (0..5).map_while(|word| cpu.peek(Address(address.0 & !1) + 2 * word));
    let bytes: Vec<_> = words.flat_map(u16::to_be_bytes).collect();
    (!bytes.is_empty() && address.0.is_multiple_of(2)).then(|| disassemble(address, &bytes))
}
