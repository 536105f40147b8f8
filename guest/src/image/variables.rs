//! An image's named data.

use object::{Object, ObjectSection, SectionKind};

use super::{Image, Symbol};

/// A global or static variable, or a named constant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variable<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its link address.
    pub address: u32,
    /// Its size in bytes, which is not 0.
    pub size: u32,
    /// The contents of its first bytes. The rest start as zero.
    pub contents: &'a [u8],
}

impl Image {
    /// The symbols that are declared as data, and those that lie in a section of data.
    ///
    /// Assembly often gives a label neither type nor size. It then reaches to the next symbol.
    pub fn variables(&self) -> Vec<Variable<'_>> {
        use SectionKind::{Data, ReadOnlyData, UninitializedData};
        let elf = self.elf();
        let data = elf
            .sections()
            .filter(|it| matches!(it.kind(), Data | ReadOnlyData | UninitializedData));
        let data: Vec<_> = data.map(|it| it.address()..it.address() + it.size()).collect();
        let size_of = |symbol: &Symbol| {
            let section = data.iter().find(|section| section.contains(&symbol.address.into()));
            if symbol.size > 0 {
                return (symbol.is_data || section.is_some()).then_some(symbol.size);
            }
            let next = self.symbols.partition_point(|other| other.address <= symbol.address);
            let end = self.symbols.get(next).map_or(u64::MAX, |next| next.address.into());
            Some((end.min(section?.end) - u64::from(symbol.address)) as u32)
        };
        let variables = self.symbols.iter().filter_map(|symbol| {
            let (address, size) = (symbol.address, size_of(symbol)?);
            let stored = self.segments.iter().find_map(|segment| {
                segment
                    .data
                    .get(address.checked_sub(segment.address)? as usize..)
                    .filter(|it| !it.is_empty())
            });
            let stored = stored.unwrap_or_default();
            let contents = &stored[..stored.len().min(size as usize)];
            Some(Variable { name: &symbol.name, address, size, contents })
        });
        variables.collect()
    }
}
