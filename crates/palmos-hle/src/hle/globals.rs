//! An application's initial globals: unpacking and relocating its resource `data` 0.

/// The globals, and where A5 points into them.
pub(crate) struct Globals<'a> {
    pub(crate) bytes: &'a mut [u8],
    pub(crate) below_a5: u32,
}

/// What is wrong with the resource.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UnpackError {
    #[error("ends too early")]
    CutShort,
    #[error("has an invalid code")]
    InvalidCode,
    #[error("reaches outside the globals that 'code' 0 declares")]
    OutsideGlobals,
}

type Unpacked<T = ()> = Result<T, UnpackError>;

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn slice(&mut self, length: usize) -> Unpacked<&'a [u8]> {
        self.0.split_off(..length).ok_or(UnpackError::CutShort)
    }

    fn take<const N: usize>(&mut self) -> Unpacked<[u8; N]> {
        self.slice(N)?.try_into().map_err(|_| UnpackError::CutShort)
    }

    fn long(&mut self) -> Unpacked<i32> {
        self.take().map(i32::from_be_bytes)
    }

    /// What the next code of a block stands for, or `None` at the block's end.
    fn run(&mut self) -> Unpacked<Option<Vec<u8>>> {
        let [code] = self.take()?;
        let count = |mask: u8| usize::from(code & mask) + 1;
        Ok(Some(match code {
            0x80.. => self.slice(count(0x7F))?.to_vec(),
            0x40.. => vec![0; count(0x3F)],
            0x20.. => self.slice(1)?.repeat(count(0x1F) + 1),
            0x10.. => vec![0xFF; count(0x0F)],
            0x05.. => return Err(UnpackError::InvalidCode),
            0x04 => self.take().map(|[x, y, z, w]| vec![0xA9, 0xF0, 0, x, y, z, 0, w])?,
            0x03 => self.take().map(|[x, y, z]| vec![0xA9, 0xF0, 0, 0, x, y, 0, z])?,
            0x02 => self.take().map(|[x, y, z]| vec![0, 0, 0, 0, 0xFF, x, y, z])?,
            0x01 => self.take().map(|[x, y]| vec![0, 0, 0, 0, 0xFF, 0xFF, x, y])?,
            0x00 => return Ok(None),
        }))
    }

    /// The site that a relocation table names after `previous`.
    fn site(&mut self, previous: i32) -> Unpacked<i32> {
        // Shifting out the tag, and one place less back, gives twice the signed value.
        Ok(match self.0.first().ok_or(UnpackError::CutShort)? >> 6 {
            0 => self.long()? << 2 >> 1,
            1 => previous.wrapping_add((i16::from_be_bytes(self.take()?) << 2 >> 1).into()),
            _ => previous.wrapping_add((i8::from_be_bytes(self.take()?) << 1).into()),
        })
    }
}

impl Globals<'_> {
    /// Fills the globals from `data`. `bases` are the addresses of A5 and of the code.
    pub(crate) fn initialise(&mut self, data: &[u8], bases: [u32; 2]) -> Unpacked {
        const BLOCKS: usize = 3;
        let mut reader = Reader(data);
        let _offset_of_code_tables = reader.long()?;
        for _ in 0..BLOCKS {
            let mut offset = reader.long()?;
            while let Some(run) = reader.run()? {
                self.at(offset, run.len())?.copy_from_slice(&run);
                offset += run.len() as i32;
            }
        }
        for base in bases {
            let Ok(count) = reader.long() else { break };
            let mut site = 0;
            for _ in 0..count {
                site = reader.site(site)?;
                let pointer = self.at(site, 4)?;
                let relocated = base.wrapping_add_signed(Reader(pointer).long()?);
                pointer.copy_from_slice(&relocated.to_be_bytes());
            }
        }
        Ok(())
    }

    fn at(&mut self, offset: i32, length: usize) -> Unpacked<&mut [u8]> {
        let start = self.below_a5.checked_add_signed(offset);
        let place = start.and_then(|start| self.bytes.get_mut(start as usize..)?.get_mut(..length));
        place.ok_or(UnpackError::OutsideGlobals)
    }
}
