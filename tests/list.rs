//! `list`

use crate::support::Scratch;

#[test]
fn the_overview_has_families_papers_and_references() {
    let parts = ["Stream ciphers", "SSC2 (reconstructed)", "wong", "RustCrypto's rc4", "key-bytes"];
    Scratch::new().run("list").exits(0).shows(&parts);
}

#[test]
fn an_alias_finds_its_entry_in_full() {
    let scratch = Scratch::new();
    scratch.run("list RC4").exits(0).shows(&["arc4: ARC4", "1 to 256", "RFC 6229"]);
    let entries = &scratch.json("list RC4")["benchmarks"];
    assert_eq!(entries.as_array().unwrap().len(), 1);
    assert_eq!(entries[0]["options"]["key-bytes"]["default"], 16);
}
