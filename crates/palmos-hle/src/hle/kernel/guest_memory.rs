//! Guest memory as a system call sees it: with the guest's rights, and refusing bad pointers.

use emu_core::Address;
use mc68ez328::Register;

use crate::hle::Os;
use crate::hle::abort::{Abort, Misuse, Outcome};
use crate::hle::value::{NULL, Value};
use crate::{Access, Database, FaultKind, charset};

#[cold]
fn bad_pointer(address: Address, length: usize) -> Abort {
    Abort::Misuse(match address {
        NULL => Misuse::NullPointer,
        _ => Misuse::OutsideMemory { address, length },
    })
}

#[inline]
fn check_alignment<T: Value>(address: Address) -> Outcome {
    if size_of::<T::Bytes>() > 1 && address.0 % 2 == 1 {
        return Err(Misuse::OddAddress(address).into());
    }
    Ok(())
}

impl Os {
    #[inline]
    pub(crate) fn read(&self, address: Address, length: usize) -> Outcome<&[u8]> {
        self.heaps.journal.note(Access::Read { address, length: length as u32 });
        match self.machine.bytes(address, length) {
            Some(bytes) if address != NULL => Ok(bytes),
            _ if length == 0 => Ok(&[]),
            _ => Err(bad_pointer(address, length)),
        }
    }

    /// Lends bytes that the guest itself could write.
    #[inline]
    pub(crate) fn edit(&mut self, address: Address, length: usize) -> Outcome<&mut [u8]> {
        if length == 0 {
            return Ok(&mut []);
        }
        self.heaps.journal.note(Access::Write { address, length: length as u32 });
        let ram = self.machine.ram_mut();
        let writable = ram.window().writable;
        match ram.edit(address, length) {
            Ok(_) if address == NULL => Err(bad_pointer(address, length)),
            Ok(bytes) if address.0 as usize + length <= writable as usize => Ok(bytes),
            Ok(_) => Err(FaultKind::StorageWrite(address.max(Address(writable))).into()),
            Err(_) => Err(bad_pointer(address, length)),
        }
    }

    pub(crate) fn write(&mut self, address: Address, bytes: &[u8]) -> Outcome {
        self.edit(address, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    /// Writes into memory that the system allocated, protected or not.
    pub(crate) fn write_own(&mut self, address: Address, bytes: &[u8]) {
        self.heaps.journal.note(Access::Write { address, length: bytes.len() as u32 });
        self.machine.ram_mut().write(address, bytes).expect("the heaps lie in RAM");
    }

    #[inline]
    pub(crate) fn load<T: Value>(&self, address: Address) -> Outcome<T> {
        check_alignment::<T>(address)?;
        let bytes = self.read(address, size_of::<T::Bytes>())?.try_into();
        Ok(T::from_bytes(bytes.ok().expect("that many bytes were read")))
    }

    #[inline]
    pub(crate) fn store<T: Value>(&mut self, address: Address, value: T) -> Outcome {
        check_alignment::<T>(address)?;
        self.edit(address, size_of::<T::Bytes>())?.copy_from_slice(value.to_bytes().as_ref());
        Ok(())
    }

    /// Stores a result that the caller may decline with a null pointer.
    pub(crate) fn store_if_wanted<T: Value>(&mut self, address: Address, value: T) -> Outcome {
        if address == NULL { Ok(()) } else { self.store(address, value) }
    }

    /// A zero-terminated string, without its zero, cut to `limit` bytes.
    pub(crate) fn string_within(&self, address: Address, limit: usize) -> Outcome<Vec<u8>> {
        let rest = self.machine.ram().bytes().get(address.0 as usize..);
        let rest = rest.filter(|_| address != NULL).ok_or_else(|| bad_pointer(address, 1))?;
        let text = charset::until_zero(&rest[..rest.len().min(limit)]);
        self.heaps.journal.note(Access::Read { address, length: limit.min(text.len() + 1) as u32 });
        Ok(text.to_vec())
    }

    /// A zero-terminated string, without its zero.
    pub(crate) fn string(&self, address: Address) -> Outcome<Vec<u8>> {
        let text = self.string_within(address, Database::MAX_ENTRY_BYTES + 1)?;
        if text.len() > Database::MAX_ENTRY_BYTES {
            return Err(Misuse::UnterminatedString(address).into());
        }
        Ok(text)
    }

    /// The name of a library or a file. The host compares it with many others, so it must be short.
    pub(crate) fn name(&self, address: Address) -> Outcome<Vec<u8>> {
        const LONGEST: usize = 255;
        let name = self.string_within(address, LONGEST + 1)?;
        if name.len() > LONGEST {
            return Err(Misuse::NameTooLong { limit: LONGEST }.into());
        }
        Ok(name)
    }

    /// Writes a string and its zero, and returns its address.
    pub(crate) fn write_string(&mut self, address: Address, text: &[u8]) -> Outcome<Address> {
        self.write(address, &[text, &[0]].concat())?;
        Ok(address)
    }

    /// Turns the write protection of storage on or off, as the memory manager does.
    pub(crate) fn protect_storage(&mut self, protect: bool) {
        const READ_ONLY_ABOVE_HEAP: u32 = 0x2000;
        let others = self.machine.read_register(Register::CSD) & !READ_ONLY_ABOVE_HEAP;
        let bit = if protect && self.protects_storage { READ_ONLY_ABOVE_HEAP } else { 0 };
        self.machine.write_register(Register::CSD, others | bit);
    }
}
