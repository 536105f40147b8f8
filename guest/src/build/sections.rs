//! Sections that the linker scripts do not name. Each is loaded with those of its kind, or refused.

use std::path::Path;
use std::{fs, io};

use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_TLS, SHF_WRITE};
use object::read::elf::SectionHeader;
use object::{BigEndian, Object, ObjectSection};

use super::error::{BuildError, SectionProblem};
use super::recipe::Target;
use crate::image::{Image, resource_id};

/// Where a script gathers the constructors and destructors that it cannot load with the constants.
pub(super) const CONSTRUCTORS: &str = ".constructors";

/// The scripts' own output sections.
const USUAL: [&str; 5] = [".text", ".rodata", ".data", ".bss", CONSTRUCTORS];

pub(super) fn has(image: &Image, name: &str) -> bool {
    image.elf().section_by_name(name).is_some_and(|section| section.size() > 0)
}

/// A linker script's statements for the sections of each kind.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct OtherSections {
    code: String,
    constants: String,
    variables: String,
}

impl OtherSections {
    /// Those that the linker has placed by itself.
    pub(super) fn of(image: &Image, target: Target) -> Result<Self, BuildError> {
        let mut others = Self::default();
        for section in image.elf().sections().filter(|section| section.size() > 0) {
            let name = section.name().unwrap_or_default();
            let flags = section.elf_section_header().sh_flags(BigEndian);
            let is_placed = USUAL.contains(&name)
                || name.starts_with(".guest.")
                || resource_id(name).is_some()
                || name.starts_with(".got") && target == Target::Program;
            if is_placed || !flags.contains(SHF_ALLOC) {
                continue;
            }
            if let Some(problem) = problem(name, flags.contains(SHF_TLS)) {
                return Err(BuildError::Section { name: name.to_owned(), problem });
            }
            let kind = match (flags.contains(SHF_WRITE), flags.contains(SHF_EXECINSTR)) {
                (true, _) => &mut others.variables,
                (false, true) => &mut others.code,
                (false, false) => &mut others.constants,
            };
            kind.push_str(&statement(name, section.align()));
        }
        Ok(others)
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Writes the three files that the scripts include.
    pub(super) fn write_scripts(&self, folder: &Path) -> io::Result<()> {
        let kinds =
            [("code", &self.code), ("constants", &self.constants), ("variables", &self.variables)];
        let write = |(kind, text)| fs::write(folder.join(format!("other_{kind}.ld")), text);
        kinds.into_iter().try_for_each(write)
    }
}

fn problem(name: &str, is_thread_local: bool) -> Option<SectionProblem> {
    if is_thread_local {
        Some(SectionProblem::ThreadLocal)
    } else if name.starts_with(".got") {
        Some(SectionProblem::OffsetTable)
    } else if name == ".init" {
        Some(SectionProblem::Fragments)
    } else if !name.chars().all(|c| c.is_ascii_alphanumeric() || "._-$".contains(c)) {
        Some(SectionProblem::Name)
    } else {
        None
    }
}

/// As the linker would, it marks both ends of a section whose name is a C identifier.
fn statement(name: &str, alignment: u64) -> String {
    if name.contains(['.', '-', '$']) {
        return format!("*(\"{name}\")\n");
    }
    format!(
        ". = ALIGN({alignment}); PROVIDE(__start_{name} = .); KEEP(*(\"{name}\"))
        PROVIDE(__stop_{name} = .);\n"
    )
}
