//! What a display shows.

/// A display's pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The pixels in a row.
    pub width: u32,
    /// The rows.
    pub height: u32,
    /// Red, green and blue, row by row from the top left.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub(crate) fn draw(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        let pixels = (0..width * height).map(|index| pixel(index % width, index / width)).collect();
        Self { width, height, pixels }
    }
}

/// Pixel `x` of a row that is packed from the top bit down, `depth` bits each.
pub(crate) fn packed_pixel(x: u32, depth: u32, row_byte: impl Fn(u32) -> u8) -> u8 {
    let bit = x * depth;
    row_byte(bit / 8) << (bit % 8) >> (8 - depth)
}
