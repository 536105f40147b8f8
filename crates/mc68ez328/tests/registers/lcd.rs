use emu_core::Address;
use mc68ez328::Register as R;

use crate::rig::Rig;

const FRAME: Address = Address(0x8000);

fn showing(words: &[u16]) -> Rig {
    let mut rig = Rig::ideal();
    rig.set(&[(R::LSSA, FRAME.0)]);
    rig.store(FRAME, words);
    rig
}

/// The first four pixels of a row, as densities from 0 for white to 16 for black.
fn shades(rig: &Rig, row: usize) -> [u8; 4] {
    let picture = rig.screen().unwrap();
    std::array::from_fn(|x| 16 - picture.pixels[row * picture.width as usize + x][0].div_ceil(16))
}

#[test]
fn the_top_bit_is_the_left_pixel_and_one_is_dark() {
    let mut rig = showing(&[0xA000]);
    rig.store(FRAME + 20, &[0x3000]);
    let picture = rig.screen().unwrap();
    assert_eq!((picture.width, picture.height), (160, 160));
    assert_eq!((shades(&rig, 0), shades(&rig, 1)), ([16, 0, 16, 0], [0, 0, 16, 16]));
}

#[test]
fn deeper_modes_give_greys() {
    let mut rig = showing(&[0x1B7F]);
    rig.set(&[(R::LPICF, 0x09), (R::LGPMR, 0xA3)]);
    assert_eq!(shades(&rig, 0), [0, 4, 11, 16]);
    rig.set(&[(R::LPICF, 0x0A)]);
    assert_eq!(shades(&rig, 0), [2, 12, 8, 16]);
    rig.set(&[(R::LPOLCF, 1)]);
    assert_eq!(shades(&rig, 0), [14, 4, 8, 0]);
}

#[test]
fn deeper_modes_pan_by_fewer_bits() {
    for (mode, first) in [(0x09, [4, 11, 16, 4]), (0x0A, [12, 8, 16, 0])] {
        let mut rig = showing(&[0x1B7F]);
        rig.set(&[(R::LPICF, mode), (R::LGPMR, 0xA3), (R::LPOSR, 9)]);
        assert_eq!(shades(&rig, 0), first);
    }
}

#[test]
fn panning_polarity_and_the_cursor_change_the_picture() {
    let mut rig = showing(&[0x2000]);
    rig.set(&[(R::LPOSR, 2)]);
    assert_eq!(shades(&rig, 0), [16, 0, 0, 0]);
    rig.set(&[(R::LCXP, 0x8000), (R::LCWCH, 0x0301)]);
    assert_eq!((shades(&rig, 0), shades(&rig, 1)), ([0, 16, 16, 0], [0; 4]));
    rig.set(&[(R::LPOLCF, 1)]);
    assert_eq!(shades(&rig, 0), [16, 0, 0, 16]);
}

#[test]
fn fetches_wrap_within_128_kb() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::LSSA, 0x2_0000 - 20)]);
    rig.store(Address(0), &[0x9000]);
    assert_eq!(shades(&rig, 1), [16, 0, 0, 16]);
}

#[test]
fn there_is_no_picture_while_it_is_off() {
    let mut rig = showing(&[]);
    rig.set(&[(R::LCKCON, 0x06)]);
    assert_eq!(rig.screen(), None);
}
