//! Databases as the host holds them: the contents of PRC and PDB files.

mod file;

use crate::{FourCc, charset};

/// 2001-01-01 00:00, in seconds since 1904.
pub(crate) const START_OF_2001: u32 = 3_061_152_000;
/// The size of a name's field, with its closing zero.
pub(crate) const NAME_BYTES: usize = 32;
/// The attribute that marks a resource database.
pub(crate) const RESOURCE_ATTRIBUTE: u16 = 0x0001;
/// The attribute of a database that is open.
pub(crate) const OPEN_ATTRIBUTE: u16 = 0x8000;
/// The attribute of a record that an application holds.
pub(crate) const BUSY_ATTRIBUTE: u8 = 0x20;

const PREFERENCES: FourCc = FourCc(*b"pref");
/// The stack of an application that asks for none.
const DEFAULT_STACK_BYTES: u32 = 3328;

/// A piece of code or data, known by its type and number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// Its type.
    pub kind: FourCc,
    /// Its number.
    pub id: u16,
    /// Its contents.
    pub data: Vec<u8>,
}

/// A piece of data, known by its position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Its flags and category.
    pub attributes: u8,
    /// Its number, of 24 bits.
    pub unique_id: u32,
    /// Its contents.
    pub data: Vec<u8>,
}

/// What a database holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entries {
    /// It is a PRC.
    Resources(Vec<Resource>),
    /// It is a PDB.
    Records(Vec<Record>),
}

/// An application, a library or a collection of records.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Database {
    /// Its name, of 1 to 31 Latin characters.
    pub name: String,
    /// Its type.
    pub kind: FourCc,
    /// The code of the application that it belongs to.
    pub creator: FourCc,
    /// Of several with one type and creator, Palm OS takes the highest version.
    pub version: u16,
    /// Its flags, but for the resource flag, which follows from `entries`.
    pub attributes: u16,
    /// When it was created, modified and backed up, in seconds since 1904.
    pub dates: [u32; 3],
    /// How often it was modified.
    pub modification_number: u32,
    /// The application's own block, or nothing.
    pub app_info: Vec<u8>,
    /// The sorting block, or nothing.
    pub sort_info: Vec<u8>,
    /// Its resources or records.
    pub entries: Entries,
}

/// Why bytes are no database, or a database is none that Palm OS could hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DatabaseError {
    /// The file is something else, for this reason.
    #[error("not a PRC or PDB file: {0}")]
    NotADatabase(&'static str),
    /// Its list of entries does not fit the file, in this way.
    #[error("a PRC or PDB file that is cut short or damaged: {0}; copy it again")]
    Damaged(String),
    /// The file was copied as text.
    #[error("a PRC file whose line ends were converted as if it were text; copy it in binary mode")]
    LineEnds,
    /// The name is empty, too long, or outside Palm's character set.
    #[error("{0:?} cannot name a database: a name has 1 to 31 Latin characters")]
    Name(String),
    /// A part is larger than [`Database::MAX_ENTRY_BYTES`].
    #[error("{what} has {bytes} bytes, and Palm OS allows 65,505")]
    TooLarge {
        /// Which resource, record or block.
        what: String,
        /// Its size.
        bytes: usize,
    },
    /// It has too many entries, or too many bytes in all.
    #[error("a database has at most 65,535 entries and 16 MB")]
    TooMuch,
}

impl Database {
    /// The size of the largest resource or record.
    pub const MAX_ENTRY_BYTES: usize = 65_505;

    /// An empty resource database. Its dates are fixed, so that its bytes are too.
    pub fn new(name: &str, kind: FourCc, creator: FourCc) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            creator,
            version: 1,
            attributes: 0,
            dates: [START_OF_2001, START_OF_2001, 0],
            modification_number: 0,
            app_info: Vec::new(),
            sort_info: Vec::new(),
            entries: Entries::Resources(Vec::new()),
        }
    }

    /// Adds or replaces a resource. A record database loses its records.
    pub fn with_resource(mut self, kind: FourCc, id: u16, data: impl Into<Vec<u8>>) -> Self {
        let mut resources = match self.entries {
            Entries::Resources(resources) => resources,
            Entries::Records(_) => Vec::new(),
        };
        resources.retain(|resource| (resource.kind, resource.id) != (kind, id));
        resources.push(Resource { kind, id, data: data.into() });
        self.entries = Entries::Resources(resources);
        self
    }

    /// Makes an application ask for a stack of this size.
    pub fn with_stack(self, bytes: u32) -> Self {
        const PRIORITY: u16 = 30;
        const MINIMUM_HEAP: u32 = 4096;
        let fields =
            [&PRIORITY.to_be_bytes()[..], &bytes.to_be_bytes(), &MINIMUM_HEAP.to_be_bytes()];
        self.with_resource(PREFERENCES, 0, fields.concat())
    }

    pub(crate) fn has_resources(&self) -> bool {
        matches!(self.entries, Entries::Resources(_))
    }

    /// Its attributes with the resource flag, as a file or a device holds them.
    pub(crate) fn stored_attributes(&self) -> u16 {
        let flag = if self.has_resources() { RESOURCE_ATTRIBUTE } else { 0 };
        self.attributes & !RESOURCE_ATTRIBUTE | flag
    }

    /// Its resources: none, if it holds records.
    pub fn resources(&self) -> &[Resource] {
        match &self.entries {
            Entries::Resources(resources) => resources,
            Entries::Records(_) => &[],
        }
    }

    /// The contents of a resource.
    pub fn resource(&self, kind: FourCc, id: u16) -> Option<&[u8]> {
        let found = self.resources().iter().find(|other| (other.kind, other.id) == (kind, id));
        found.map(|resource| resource.data.as_slice())
    }

    /// The contents of each entry, in order.
    fn contents(&self) -> Vec<&[u8]> {
        match &self.entries {
            Entries::Resources(all) => all.iter().map(|entry| entry.data.as_slice()).collect(),
            Entries::Records(all) => all.iter().map(|entry| entry.data.as_slice()).collect(),
        }
    }

    /// Checks it against the limits of Palm OS, and returns its name's bytes.
    pub(crate) fn check(&self) -> Result<Vec<u8>, DatabaseError> {
        self.check_within(Self::MAX_ENTRY_BYTES)
    }

    /// As [`check`](Self::check), for a system with another limit to the size of a chunk.
    pub(crate) fn check_within(&self, chunk_limit: usize) -> Result<Vec<u8>, DatabaseError> {
        let contents = self.contents();
        let total: usize = contents.iter().map(|data| data.len()).sum();
        if contents.len() > usize::from(u16::MAX) || total > 16 << 20 {
            return Err(DatabaseError::TooMuch);
        }
        let blocks = contents.iter().copied().chain([&*self.app_info, &*self.sort_info]);
        if let Some((index, data)) = blocks.enumerate().find(|(_, data)| data.len() > chunk_limit) {
            let what = match self.resources().get(index) {
                Some(resource) => format!("resource '{}' {}", resource.kind, resource.id),
                None if index < contents.len() => format!("record {index}"),
                None => "an information block".to_owned(),
            };
            return Err(DatabaseError::TooLarge { what, bytes: data.len() });
        }
        charset::encode(&self.name)
            .filter(|name| (1..NAME_BYTES).contains(&name.len()) && !name.contains(&0))
            .ok_or_else(|| DatabaseError::Name(self.name.clone()))
    }
}

/// The stack that an application gets, given a way to read its resources.
pub(crate) fn stack_bytes<'a>(resource: impl Fn(FourCc, u16) -> Option<&'a [u8]>) -> u32 {
    let asked = resource(PREFERENCES, 0).and_then(|data| data.get(2..)?.first_chunk());
    asked.map_or(0, |&bytes| u32::from_be_bytes(bytes)).max(DEFAULT_STACK_BYTES)
}
