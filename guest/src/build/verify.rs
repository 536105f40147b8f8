//! What the compiler and the linker let through, but a Palm would not run.

use object::elf::SHF_ALLOC;
use object::read::elf::SectionHeader;
use object::{
    BigEndian, Object, ObjectSection, ObjectSymbol, Relocation, RelocationKind, RelocationTarget,
};

use super::error::{BuildError, CHUNK_LIMIT, Defect, SectionProblem};
use super::recipe::{Recipe, Target};
use super::sections::{self, CONSTRUCTORS};
use crate::image::{Image, resource_id};

/// Of a chunk in the heap or in storage.
const CHUNK_ALIGNMENT: u64 = 2;
/// Of the address at which a library is linked.
const LINK_ALIGNMENT: u64 = 0x10000;

/// With a 16-bit `int`, GCC compiles `p[-2]` as an offset of nearly 64 KB forwards. In its dump that
/// reads `[file:line:column] x = MEM[(long *)p + 65528B]`.
pub fn check_offsets(dump: &str) -> Result<(), BuildError> {
    let is_backward = |term: &str| {
        let offset = term.split_once("B]").and_then(|(digits, _)| digits.parse::<u16>().ok());
        offset.is_some_and(|offset| offset >= 0x8000)
    };
    let Some(line) = dump.lines().find(|line| line.split(" + ").any(is_backward)) else {
        return Ok(());
    };
    let place = line.split(['[', ']']).nth(1).unwrap_or_default().trim_start_matches("./");
    Err(BuildError::Unfit { place: place.to_owned(), defect: Defect::NegativeIndex })
}

/// A place that holds an address, and the section that the address lies in.
struct Reference {
    site: u32,
    is_in_resource: bool,
    relocation: Relocation,
    home: String,
    is_home_loaded: bool,
}

fn references(image: &Image) -> Vec<Reference> {
    let elf = image.elf();
    let is_loaded = |index| {
        let section = elf.section_by_index(index);
        section.is_ok_and(|own| own.elf_section_header().sh_flags(BigEndian).contains(SHF_ALLOC))
    };
    let mut references = Vec::new();
    for section in elf.sections().filter(|section| is_loaded(section.index())) {
        references.extend(section.relocations().filter_map(|(site, relocation)| {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { return None };
            let home = elf.symbol_by_index(symbol).ok()?.section_index()?;
            Some(Reference {
                site: site as u32,
                is_in_resource: section.name().ok().and_then(resource_id).is_some(),
                relocation,
                home: elf.section_by_index(home).ok()?.name().ok()?.to_owned(),
                is_home_loaded: is_loaded(home),
            })
        }));
    }
    references
}

/// Refuses an address that would lead to nothing. A resource may lie anywhere.
pub(super) fn check_references(image: &Image, target: Target) -> Result<(), BuildError> {
    for Reference { site, is_in_resource, home, is_home_loaded, .. } in references(image) {
        // A script's symbol in a section that is empty is moved to the next one.
        if !is_home_loaded && !home.starts_with(".guest.") {
            return Err(BuildError::Section { name: home, problem: SectionProblem::NotAllocated });
        } else if target != Target::Program && resource_id(&home).is_some() {
            return Err(Defect::ResourceUsedByName.at(image, site));
        } else if target != Target::Program && is_in_resource {
            return Err(Defect::AddressInTable.at(image, site));
        }
    }
    Ok(())
}

/// `limit` is that of the code and its data.
fn check_alignment(image: &Image, limit: u64) -> Result<(), BuildError> {
    for section in image.elf().sections().filter(|section| section.address() * section.size() > 0) {
        let name = section.name().unwrap_or_default();
        if section.align() > if resource_id(name).is_some() { CHUNK_ALIGNMENT } else { limit } {
            let problem = SectionProblem::Aligned(section.align());
            return Err(BuildError::Section { name: name.to_owned(), problem });
        }
    }
    Ok(())
}

/// A code resource is read-only, and is never relocated.
pub(super) fn check_position_independent(image: &Image) -> Result<(), BuildError> {
    if sections::has(image, CONSTRUCTORS) {
        let problem = SectionProblem::Constructors;
        return Err(BuildError::Section { name: CONSTRUCTORS.to_owned(), problem });
    }
    check_alignment(image, CHUNK_ALIGNMENT)?;
    if let Some(data) = image.elf().section_by_name(".data").filter(|section| section.size() > 0) {
        return Err(Defect::WritableGlobal.at(image, data.address() as u32));
    }
    match references(image).iter().find(|reference| is_absolute(reference)) {
        Some(reference) => Err(Defect::AbsoluteAddress.at(image, reference.site)),
        None => Ok(()),
    }
}

fn is_absolute(reference: &Reference) -> bool {
    reference.relocation.kind() == RelocationKind::Absolute
}

/// The table that `start/relocate.c` reads.
pub(super) fn relocations(image: &Image) -> Result<Vec<u8>, BuildError> {
    const LONGEST_STEP: u16 = 0xFFFE;
    check_alignment(image, LINK_ALIGNMENT)?;
    let mut references: Vec<_> = references(image).into_iter().filter(is_absolute).collect();
    references.sort_by_key(|reference| reference.site);

    let (mut steps, mut last) = (Vec::new(), image.entry());
    for Reference { site, relocation, .. } in references {
        if relocation.size() != 32 || !site.is_multiple_of(2) {
            return Err(Defect::PackedAddress.at(image, site));
        }
        while site - last > LONGEST_STEP.into() {
            steps.push(LONGEST_STEP | 1);
            last += u32::from(LONGEST_STEP);
        }
        steps.push((site - last) as u16);
        last = site;
    }
    Ok(steps.into_iter().chain([0]).flat_map(u16::to_be_bytes).collect())
}

/// Each resource of a built-in image, and its copy if it is relocated, must fit one chunk.
pub(super) fn check_fit(image: &Image, recipe: &Recipe) -> Result<(), BuildError> {
    let target = recipe.target;
    if target == Target::Program {
        return Ok(());
    }
    let tables = image.resources().into_iter().map(|(_, table)| table.len());
    let copy = image.copy_bytes().unwrap_or(0) as usize;
    let largest = tables.fold(image.code().len().max(copy), usize::max);
    if largest > CHUNK_LIMIT && !recipe.from_user {
        return Err(BuildError::TooLarge(largest));
    }
    if target != Target::Application && image.needs().is_none() {
        return Err(BuildError::NeedsNotStated);
    }
    Ok(())
}
