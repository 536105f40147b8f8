//! Recognises a ROM dump and lays it out in flash. The header is `CardHeaderType` of Palm's
//! `MemoryPrv.h`.
//!
//! Flash holds two ROMs, each with that header: a small one that starts the hardware, and a big
//! one that is Palm OS. Many dumps hold only the big one.

use mc68ez328::{FLASH_BASE, FLASH_SIZE};

const HEADER_BYTES: usize = 256;
const SIGNATURE: [u8; 4] = [0xFE, 0xED, 0xBE, 0xEF];
const SWAPPED_SIGNATURE: [u8; 4] = [0xED, 0xFE, 0xEF, 0xBE];
/// Older headers have no processor flags, and come only with the MC68328.
const FIRST_VERSION_WITH_FLAGS: u16 = 3;
const FOR_328: u16 = 0x0010;
const FOR_EZ: u16 = 0x0020;
const FOR_VZ: u16 = 0x0040;
const ERASED: u8 = 0xFF;

/// Why a file cannot serve as a ROM.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RomError {
    /// It has no card header.
    #[error("not a Palm OS ROM (it has no card header): use an uncompressed dump of the flash")]
    NotARom,
    /// It was dumped in the other byte order.
    #[error("the bytes of each word in this ROM are swapped: `dd conv=swab` puts them right")]
    Swapped,
    /// It is for this other processor.
    #[error("this ROM is for {0}, not the MC68EZ328: use the ROM of a Palm V, Vx, IIIx or IIIc")]
    OtherChip(&'static str),
    /// It is larger than the flash, or belongs at another address.
    #[error(
        "this ROM does not fit the 2 MB of flash at {FLASH_BASE}: use the ROM of a Palm V, \
         Vx, IIIx or IIIc"
    )]
    OtherBoard,
    /// It has no operating system.
    #[error("this dump holds only the small ROM, without Palm OS: dump the whole flash")]
    OnlySmallRom,
    /// It ends before its header says it does.
    #[error("this ROM is cut short, at {found} of {expected} bytes: dump or copy it again")]
    Truncated {
        /// The file's size.
        found: usize,
        /// The size that the header implies.
        expected: usize,
    },
}

struct Header<'a>(&'a [u8; HEADER_BYTES]);

impl<'a> Header<'a> {
    fn at(bytes: &'a [u8], offset: usize) -> Result<Self, RomError> {
        let header = bytes.get(offset..).and_then(<[u8]>::first_chunk).map(Self);
        match header.map(|header| (header.long(8).to_be_bytes(), header)) {
            Some((SIGNATURE, header)) => Ok(header),
            Some((SWAPPED_SIGNATURE, _)) => Err(RomError::Swapped),
            _ => Err(RomError::NotARom),
        }
    }

    fn word(&self, offset: usize) -> u16 {
        u16::from_be_bytes([self.0[offset], self.0[offset + 1]])
    }

    fn long(&self, offset: usize) -> u32 {
        u32::from(self.word(offset)) << 16 | u32::from(self.word(offset + 2))
    }

    fn check_chip(&self) -> Result<(), RomError> {
        let flags = if self.word(12) < FIRST_VERSION_WITH_FLAGS { FOR_328 } else { self.word(14) };
        let other = match flags {
            _ if flags & FOR_EZ != 0 => return Ok(()),
            _ if flags & FOR_328 != 0 => "the MC68328",
            _ if flags & FOR_VZ != 0 => "the MC68VZ328",
            _ => "another processor",
        };
        Err(RomError::OtherChip(other))
    }

    /// Where in flash this ROM starts executing.
    fn entry(&self) -> Result<usize, RomError> {
        let offset = self.long(4).wrapping_sub(FLASH_BASE.0);
        if offset < FLASH_SIZE { Ok(offset as usize) } else { Err(RomError::OtherBoard) }
    }

    /// Where in flash the big ROM lies.
    fn big_rom(&self) -> usize {
        (self.long(104) % FLASH_SIZE) as usize
    }

    /// The bytes that this ROM's checksum covers.
    fn size(&self) -> usize {
        self.long(108) as usize
    }
}

/// The contents of flash, from a dump with or without the small ROM.
pub(super) fn lay_out(bytes: &[u8]) -> Result<Vec<u8>, RomError> {
    let first = Header::at(bytes, 0)?;
    first.check_chip()?;
    let big_rom = first.big_rom();
    let has_small_rom = first.entry()? < big_rom;
    let (start, expected) = if has_small_rom {
        let second = Header::at(bytes, big_rom).map_err(|_| RomError::OnlySmallRom)?;
        (0, big_rom.saturating_add(second.size()))
    } else {
        (big_rom, first.size())
    };
    // Some dumps of the big ROM are padded to the size of the whole flash.
    let room = FLASH_SIZE as usize - start;
    let (bytes, excess) = bytes.split_at(bytes.len().min(room));
    let is_padding = |byte: &u8| [0, ERASED].contains(byte);
    if expected > room || excess.len() > start || !excess.iter().all(is_padding) {
        return Err(RomError::OtherBoard);
    }
    if bytes.len() < expected {
        return Err(RomError::Truncated { found: bytes.len(), expected });
    }
    let mut flash = vec![ERASED; start];
    flash.extend(bytes);
    // The CPU takes its reset vectors from the bottom of flash, and Palm OS its card header.
    flash.copy_within(start..start + HEADER_BYTES, 0);
    Ok(flash)
}
