//! Values as they lie in guest memory.

use emu_core::Address;

use crate::FourCc;

/// What can lie in guest memory or be passed on the stack.
pub(crate) trait Value: Copy {
    /// Its bytes in memory. On the stack a single byte is followed by one of padding.
    type Bytes: AsRef<[u8]> + for<'a> TryFrom<&'a [u8]>;

    fn from_bytes(bytes: Self::Bytes) -> Self;
    fn to_bytes(self) -> Self::Bytes;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Value for $number {
            type Bytes = [u8; size_of::<$number>()];

            fn from_bytes(bytes: Self::Bytes) -> Self {
                Self::from_be_bytes(bytes)
            }

            fn to_bytes(self) -> Self::Bytes {
                self.to_be_bytes()
            }
        }
    )*};
}
numbers!(u8, u16, i16, u32, i32, u64, i64, f64);

impl Value for bool {
    type Bytes = [u8; 1];

    fn from_bytes([byte]: [u8; 1]) -> Self {
        byte != 0
    }

    fn to_bytes(self) -> [u8; 1] {
        [self.into()]
    }
}

impl Value for Address {
    type Bytes = [u8; 4];

    fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(u32::from_be_bytes(bytes))
    }

    fn to_bytes(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }
}

impl Value for FourCc {
    type Bytes = [u8; 4];

    fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes)
    }

    fn to_bytes(self) -> [u8; 4] {
        self.0
    }
}

pub(crate) const NULL: Address = Address(0);
