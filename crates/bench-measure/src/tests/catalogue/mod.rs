//! Tests that every entry of the catalogue takes part in. `GUESTS=des,3des` narrows them to some.

mod constant_time;
mod every_image;
mod images;
mod lockstep;
mod pubkey;
mod real_rom;
