//! `export`

use crate::support::{Scratch, number};

#[test]
fn the_exported_application_draws_the_ticks_that_run_counts() {
    let scratch = Scratch::new();
    let work = "arc4 --size 20KB --calls 3";
    let export = scratch.json(&format!("export {work} --out palm"));
    let drawn =
        scratch.result("exec palm/arc4-bench.prc --install palm/arc4-lib.prc")["output"].take();
    assert_eq!(drawn, export["screen"]);

    let (heading, ticks) = drawn.as_str().unwrap().split_once("Ticks: ").unwrap();
    assert_eq!(heading, "arc4\nBytes: 20480\nCalls: 3\n");
    let counted = number(&scratch.result(&format!("run {work}"))["ticks"]);
    assert!(counted > 100 && ticks.trim().parse::<u64>().unwrap().abs_diff(counted) <= 1);
    scratch.run("exec palm/arc4-bench.prc").exits(0).shows(&["Failure: "]);
}

#[test]
fn a_bundled_guest_is_one_file() {
    let scratch = Scratch::new();
    scratch.write_image("fnv.elf", "fixtures/fnv_relocated");
    scratch
        .run("export fnv.elf --set link=bundled")
        .exits(0)
        .shows(&["Install ./fnv-bench.prc, and tap", "raise --calls"]);
    scratch.run("exec fnv-bench.prc").exits(0).shows(&["Ticks: "]);
}

#[test]
fn a_wrong_guest_is_not_exported() {
    let scratch = Scratch::new();
    scratch
        .write_image("a.elf", "fixtures/misbehaving")
        .run("export a.elf --key 08 --out palm")
        .fails(1, &["wrong"]);
    assert!(!scratch.path("palm").exists());
}

#[test]
fn hardware_that_was_never_built_is_refused() {
    Scratch::new().run("export arc4 --ram-waits 0").fails(2, &["no what-if hardware"]);
}
