//! Builds a C file, checks it as ARC4, and holds it to a budget, as a test of your own might.
//!
//! `cargo run --example own_code` needs `m68k-linux-gnu-gcc`.

use bench_runner::{Benchmark, Device, Guest, Result, Source};

fn main() -> Result<()> {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/my_arc4.c");
    let mine = Source::new([source]).like("arc4").flag("-O3").build()?;

    let on_a_iiic = |guest| Benchmark::new(guest).device(Device::PalmIIIc).size(4096).run();
    let (mine, paper) = (on_a_iiic(mine)?, on_a_iiic(Guest::built_in("arc4")?)?);
    println!("{} cycles, where the paper variant takes {}", mine.cycles, paper.cycles);

    assert!(mine.verified);
    assert!(mine.cycles < paper.cycles);
    Ok(())
}
