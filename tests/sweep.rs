//! `run` at several sizes.

use crate::support::{Scratch, number};

#[test]
fn a_sweep_parts_the_fixed_cost_from_the_cost_of_a_byte() {
    let sweep = Scratch::new().json("run arc4 --device ideal --size 16..4KB");
    let (runs, fit) = (sweep["results"].as_array().unwrap(), &sweep["fits"][0]);
    assert_eq!(runs.len(), 9);
    let cycles = |index: usize| number(&runs[index]["cycles"]) as f64;
    let per_byte = (cycles(8) - cycles(0)) / (4096.0 - 16.0);
    assert!((fit["cycles_per_byte"].as_f64().unwrap() - per_byte).abs() < 1e-6);
    assert!((fit["fixed_cycles"].as_f64().unwrap() - (cycles(0) - 16.0 * per_byte)).abs() < 1e-3);
}

#[test]
fn a_crossing_is_found_and_drawn() {
    let scratch = Scratch::new();
    let line = "run seal des --device ideal --size 256..16KB";
    let crossings = scratch.json(line)["crossings"].take();
    assert_eq!(crossings.as_array().unwrap().len(), 1);
    assert_eq!(
        [&crossings[0]["faster_below"], &crossings[0]["faster_above"]],
        ["des paper ideal", "seal paper ideal"]
    );

    let near = number(&crossings[0]["bytes"]) / 8 * 8;
    let either_side =
        scratch.json(&format!("run seal des --device ideal --size {},{}", near - 16, near + 16));
    assert_eq!(either_side["crossings"].as_array().unwrap().len(), 1);
    assert!(either_side["fits"][0]["worst_error"].is_null());

    scratch.run(&format!("{line} --plot sweep.svg")).exits(0).shows(&["fixed cycles", "overtakes"]);
    assert_eq!(scratch.read_text("sweep.svg").matches("<circle").count(), 14);
    scratch.run("run seal --plot sweep.svg").fails(2, &["several sizes"]);
}
