//! What lies where in the guest's memory, and the report of a fault.

use std::fmt::Write;
use std::sync::Arc;

use bench_guest::image::Image;
use emu_core::{Address, Disassembly, disassemble};
use palmos_hle::System;

use crate::Error;

/// A run of loaded code.
#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub(crate) name: String,
    pub(crate) start: Address,
    pub(crate) size: u32,
    /// Its symbols and lines, and the link address of `start`.
    pub(crate) image: Option<(Arc<Image>, u32)>,
}

impl Module {
    /// A code resource, or the part of one, that starts with the image's entry point.
    pub(crate) fn of_code(name: &str, start: Address, image: &Arc<Image>) -> Self {
        let size = image.code().len() as u32;
        Self { name: name.to_owned(), start, size, image: Some((image.clone(), image.entry())) }
    }

    /// The image, and what `address` was linked as.
    pub(crate) fn linked(&self, address: Address) -> Option<(&Image, u32)> {
        let (image, linked_start) = self.image.as_ref()?;
        Some((image, linked_start.wrapping_add(address.0.wrapping_sub(self.start.0))))
    }
}

/// Everything that is loaded. Modules with images come first, and hide the resources around them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    pub(crate) modules: Vec<Module>,
}

impl Symbols {
    pub(crate) fn new(system: &System, mut modules: Vec<Module>) -> Self {
        modules.extend(system.resources().into_iter().map(|resource| Module {
            name: format!("{}, {} {}", resource.database, resource.kind, resource.id),
            start: resource.address,
            size: resource.size,
            image: None,
        }));
        Self { modules }
    }

    pub(crate) fn module_at(&self, address: Address) -> Option<&Module> {
        self.modules.iter().find(|module| address.0.wrapping_sub(module.start.0) < module.size)
    }

    /// `guest_setup+0x1C (stream/arc4.c:20)`, or else a place in a module.
    pub(crate) fn describe(&self, address: Address) -> Option<String> {
        let module = self.module_at(address)?;
        let named = module.linked(address).and_then(|(image, linked)| image.describe(linked));
        named.or_else(|| Some(format!("{}+0x{:X}", module.name, address.0 - module.start.0)))
    }

    /// The error for a guest that cannot go on at `pc`.
    pub(crate) fn fault(&self, system: &System, pc: Address, what: &str) -> Error {
        let place = self.describe(pc).map(|place| format!(", in {place}")).unwrap_or_default();
        let mut text = format!("{what}\n  at PC {pc}{place}\n");
        let mut address = pc;
        for marker in ['>', ' ', ' '] {
            let Some(instruction) = instruction_at(system, address) else { break };
            let _ = writeln!(text, "  {marker} {address}  {instruction}");
            address = address + instruction.length();
        }
        let registers = system.registers();
        let row = |value: &dyn Fn(usize) -> u32| {
            (0..8).map(|number| format!(" {:08X}", value(number))).collect::<String>()
        };
        let (data, addresses) = (row(&|n| registers.d(n)), row(&|n| registers.a(n)));
        Error::Fault(format!("{text}  D0-D7{data}\n  A0-A7{addresses}"))
    }
}

/// `None` where no instruction could be fetched.
pub(crate) fn instruction_at(system: &System, address: Address) -> Option<Disassembly> {
    let cpu = system.machine().cpu();
    let words = (0..5).map_while(|word| cpu.peek(Address(address.0 & !1) + 2 * word));
    let bytes: Vec<_> = words.flat_map(u16::to_be_bytes).collect();
    (!bytes.is_empty() && address.0.is_multiple_of(2)).then(|| disassemble(address, &bytes))
}
