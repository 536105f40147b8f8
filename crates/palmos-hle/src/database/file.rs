//! The PRC and PDB file format.

use super::{Database, DatabaseError, Entries, NAME_BYTES, RESOURCE_ATTRIBUTE, Record, Resource};
use crate::charset;

const HEADER_BYTES: usize = 78;
const RESOURCE_ENTRY_BYTES: usize = 10;
const RECORD_ENTRY_BYTES: usize = 8;
/// By custom, two zero bytes follow the list of entries.
const GAP_BYTES: usize = 2;

/// Reads the fields of a header or an entry whose length has been checked.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let (field, rest) = self.0.split_first_chunk().expect("the length was checked");
        self.0 = rest;
        *field
    }

    fn word(&mut self) -> u16 {
        u16::from_be_bytes(self.take())
    }

    fn long(&mut self) -> u32 {
        u32::from_be_bytes(self.take())
    }
}

fn entry_bytes(has_resources: bool) -> usize {
    if has_resources { RESOURCE_ENTRY_BYTES } else { RECORD_ENTRY_BYTES }
}

/// Cuts out the items that start at `offsets`. No size is stored: each ends where the next begins.
fn cut(file: &[u8], first: usize, offsets: &[u32]) -> Result<Vec<Vec<u8>>, DatabaseError> {
    let mut order: Vec<usize> = (0..offsets.len()).collect();
    order.sort_by_key(|&index| offsets[index]);
    let mut items = vec![Vec::new(); offsets.len()];
    let mut end = file.len();
    for &index in order.iter().rev() {
        let start = offsets[index] as usize;
        if !(first..=end).contains(&start) {
            return Err(DatabaseError::Damaged(format!(
                "an entry starts at byte {start}, but the data runs from {first} to {}",
                file.len()
            )));
        }
        items[index] = file[start..end].to_vec();
        end = start;
    }
    Ok(items)
}

/// Whether every LF has been given a CR, even in what cannot be text. 68000 code is full of LFs.
fn has_converted_line_ends(file: &[u8]) -> bool {
    const CONTEXT: usize = 3;
    let is_text =
        |bytes: &[u8]| bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\r' | b'\n'));
    let in_binary = file.windows(2 * CONTEXT + 2).filter(|window| {
        let (before, rest) = window.split_at(CONTEXT);
        rest.strip_prefix(b"\r\n").is_some_and(|after| !is_text(before) && !is_text(after))
    });
    // One could be a string that holds nothing but a line end.
    file.windows(2).all(|pair| pair[1] != b'\n' || pair[0] == b'\r') && in_binary.count() > 1
}

impl Database {
    /// Reads a PRC or PDB file.
    pub fn parse(file: &[u8]) -> Result<Self, DatabaseError> {
        let too_short = DatabaseError::NotADatabase("it is shorter than the header of one");
        let mut header = Fields(file.get(..HEADER_BYTES).ok_or(too_short)?);
        let name_field = header.take::<NAME_BYTES>();
        let name = charset::until_zero(&name_field);
        if !(1..NAME_BYTES).contains(&name.len()) || name.iter().any(u8::is_ascii_control) {
            return Err(DatabaseError::NotADatabase("it does not start with a database's name"));
        }
        let (attributes, version) = (header.word(), header.word());
        let dates = [header.long(), header.long(), header.long()];
        let modification_number = header.long();
        let info_offsets = [header.long(), header.long()];
        let (kind, creator) = (header.long().into(), header.long().into());
        let _seed_and_next_list = header.take::<8>();
        let count = usize::from(header.word());

        let has_resources = attributes & RESOURCE_ATTRIBUTE != 0;
        if has_resources && has_converted_line_ends(file) {
            return Err(DatabaseError::LineEnds);
        }
        let data_start = HEADER_BYTES + count * entry_bytes(has_resources);
        let list = file.get(HEADER_BYTES..data_start).ok_or_else(|| {
            DatabaseError::Damaged(format!("it ends within its list of {count} entries"))
        })?;
        let list = || list.chunks(entry_bytes(has_resources)).map(Fields);
        let offset_at = if has_resources { 6 } else { 0 };
        let offsets: Vec<u32> = (info_offsets.into_iter().filter(|&offset| offset != 0))
            .chain(list().map(|entry| Fields(&entry.0[offset_at..]).long()))
            .collect();

        let mut items = cut(file, data_start, &offsets)?.into_iter();
        let [app_info, sort_info] = info_offsets
            .map(|offset| if offset == 0 { Vec::new() } else { items.next().unwrap_or_default() });
        let entries = if has_resources {
            let resource = |(mut entry, data): (Fields, _)| Resource {
                kind: entry.long().into(),
                id: entry.word(),
                data,
            };
            Entries::Resources(list().zip(items).map(resource).collect())
        } else {
            let record = |(entry, data): (Fields, _)| {
                let tag = Fields(&entry.0[4..]).long();
                Record { attributes: (tag >> 24) as u8, unique_id: tag & 0xFF_FFFF, data }
            };
            Entries::Records(list().zip(items).map(record).collect())
        };
        Ok(Self {
            name: charset::decode(name),
            kind,
            creator,
            version,
            attributes: attributes & !RESOURCE_ATTRIBUTE,
            dates,
            modification_number,
            app_info,
            sort_info,
            entries,
        })
    }

    /// Writes a PRC or PDB file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, DatabaseError> {
        let mut file = self.check()?;
        file.resize(NAME_BYTES, 0);
        let count = self.contents().len();
        let gap_start = HEADER_BYTES + count * entry_bytes(self.has_resources());
        let mut data = vec![0; GAP_BYTES];
        let mut place = |item: &[u8]| {
            data.extend(item);
            (gap_start + data.len() - item.len()) as u32
        };

        file.extend([self.stored_attributes(), self.version].map(u16::to_be_bytes).as_flattened());
        file.extend(self.dates.map(u32::to_be_bytes).as_flattened());
        let [app_info, sort_info] = [&self.app_info, &self.sort_info]
            .map(|block| if block.is_empty() { 0 } else { place(block) });
        let (kind, creator) = (self.kind.into(), self.creator.into());
        let longs = [self.modification_number, app_info, sort_info, kind, creator, 0, 0];
        file.extend(longs.map(u32::to_be_bytes).as_flattened());
        file.extend((count as u16).to_be_bytes());
        for resource in self.resources() {
            file.extend(resource.kind.0);
            file.extend(resource.id.to_be_bytes());
            file.extend(place(&resource.data).to_be_bytes());
        }
        if let Entries::Records(records) = &self.entries {
            for record in records {
                file.extend(place(&record.data).to_be_bytes());
                file.push(record.attributes);
                file.extend(&record.unique_id.to_be_bytes()[1..]);
            }
        }
        file.append(&mut data);
        Ok(file)
    }
}
