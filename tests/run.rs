//! `run` on the built-in guests.

use serde_json::{Value, json};

use crate::support::{Scratch, number};

fn column(document: &Value, field: &str) -> Value {
    document["results"].as_array().unwrap().iter().map(|result| result[field].clone()).collect()
}

#[test]
fn the_main_job_shows_its_counts_beside_the_papers() {
    let scratch = Scratch::new();
    let ran = scratch.run("run ssc2 --clock 16mhz").exits(0).shows(&[
        "SSC2 (reconstructed)",
        "palm-v at 16,580,608 Hz",
        "cycles a byte",
        "ticks",
        "set-up",
        "32,604",
        "Verified against",
    ]);
    assert_eq!(ran.stderr, "");
}

#[test]
fn the_figures_of_a_result_agree() {
    let result = Scratch::new().result("run ssc2 --clock 16mhz --size 50KB --calls 2");
    let fields =
        ["benchmark", "variant", "device", "clock_hz", "bytes", "calls", "verified", "caveat"];
    let expected = json!(["ssc2", "paper", "palm-v", 16_580_608, 51_200, 2, true, "reconstructed"]);
    assert_eq!(json!(fields.map(|field| &result[field])), expected);

    let cycles = number(&result["cycles"]);
    let parts =
        ["execution", "wait_states", "refresh", "lcd_dma", "os_calls", "interrupts", "idle"];
    let parts = parts.map(|part| number(&result["breakdown"][part]));
    assert_eq!(parts.iter().sum::<u64>(), cycles);
    assert!(parts[..6].iter().all(|&part| part > 0));

    let seconds = cycles as f64 / 16_580_608.0;
    assert!((number(&result["ticks"]) as f64 - 100.0 * seconds).abs() < 2.0);
    assert!((result["bytes_per_second"].as_f64().unwrap() * seconds - 102_400.0).abs() < 0.01);
    let inside = number(&result["setup_cycles"]) + number(&result["bulk_cycles"]);
    assert!(inside < cycles && inside > cycles / 100 * 99);

    let provenance = &result["provenance"];
    assert_eq!([&provenance["ram_wait_states"], &provenance["seed"]], [2, 1]);
    assert!(provenance["flags"].as_str().unwrap().contains("-m68000"));
}

#[test]
fn a_clock_names_a_device_unless_one_is_given() {
    let scratch = Scratch::new();
    let named = scratch.json("run arc4 --size 16 --clock 16MHz,20mhz,33mhz");
    assert_eq!(column(&named, "device"), json!(["palm-v", "palm-iiic", "palm-v"]));
    assert_eq!(column(&named, "clock_hz"), json!([16_580_608, 20_250_624, 33_000_000]));

    let ideal = scratch.result("run arc4 --size 2 KiB --clock 20 mhz --device IDEAL");
    assert_eq!([&ideal["clock_hz"], &ideal["bytes"]], [20_250_624, 2048]);
    assert_eq!([&ideal["breakdown"]["wait_states"], &ideal["breakdown"]["interrupts"]], [0, 0]);
}

#[test]
fn no_count_depends_on_its_neighbours_or_the_number_of_jobs() {
    let scratch = Scratch::new();
    let line = "run seal arc4 ssc2 --clock 16mhz,20mhz --size 5k,1";
    let together = scratch.json(&format!("{line} --jobs 4"));
    assert_eq!(together, scratch.json(&format!("{line} --jobs 1 --engine interpreter")));
    assert_eq!(together["results"][6], scratch.result("run arc4 --clock 20mhz --size 5k"));
    scratch.run(line).exits(0).shows(&["ssc2 (reconstructed)", "palm-iiic", "5 KB"]);
}

#[test]
fn a_seed_changes_the_input() {
    let scratch = Scratch::new();
    let output =
        |seed| scratch.result(&format!("run arc4 --size 16 --seed {seed}"))["output_sha256"].take();
    assert_ne!(output(1), output(2));
}

#[test]
fn samples_follow_on_and_are_averaged() {
    let result = Scratch::new().result("run arc4 --size 400 --samples 10 --calls 3");
    let samples = result["samples"].as_array().unwrap();
    let cycles: Vec<_> = samples
        .iter()
        .filter(|sample| sample["kept"] == true)
        .map(|sample| number(&sample["cycles"]))
        .collect();
    assert_eq!(samples.len(), 10);
    assert!(cycles.iter().any(|&count| count != cycles[0]), "ticks fall differently in each");
    let mean = cycles.iter().sum::<u64>() as f64 / cycles.len() as f64;
    assert_eq!(number(&result["cycles"]), mean.round() as u64);
}

#[test]
fn bundling_saves_only_the_traps() {
    let scratch = Scratch::new();
    let [library, bundled] = ["library", "bundled"]
        .map(|link| scratch.result(&format!("run arc4 --device ideal --set link={link}")));
    assert!(number(&bundled["breakdown"]["os_calls"]) < number(&library["breakdown"]["os_calls"]));
    assert_eq!(bundled["output_sha256"], library["output_sha256"]);
}

#[test]
fn a_file_is_encrypted_and_decrypted() {
    let scratch = Scratch::new();
    scratch
        .write("plain", "Plaintext")
        .run("run arc4 --key 4b6579 --input plain --output secret")
        .exits(0);
    assert_eq!(scratch.read("secret"), b"\xBB\xF3\x16\xE8\xD9\x40\xAF\x0A\xD3");

    let long: Vec<_> = (0..40_001u32).map(|i| ((i * i) >> 3) as u8).collect();
    scratch.write("long", &long).run("run ssc2 --input long --output secret --calls 2").exits(0);
    assert_ne!(scratch.read("secret"), long);
    scratch.run("run ssc2 --input secret --output plain --set direction=decrypt").exits(0);
    assert_eq!(scratch.read("plain"), long);
}

#[test]
fn an_option_goes_to_those_that_have_it() {
    let results = Scratch::new().json("run arc4 des --size 16 --mode CBC");
    assert_eq!(column(&results, "options")[1]["mode"], "cbc");
}

#[test]
fn mistakes_are_named_with_their_remedy() {
    let scratch = Scratch::new();
    for (arguments, words) in [
        ("scc2", "did you mean 'ssc2'?"),
        ("ssc2,arc4", "spaces between names"),
        ("ssc2 --output -", "name a file"),
        ("ssc2 --size 1,2 --plot a.png", "ends in .svg"),
        ("ssc2 --set from=portable", "did you mean 'form'?"),
        ("ssc2 --set form=tiny", "big-endian, portable, keystream"),
        ("ssc2 --set form=keystream --set direction=decrypt", "no inverse"),
        ("ssc2 --mode cbc", "no option 'mode'"),
        ("ssc2 --key 00", "4 to 16"),
        ("ssc2 --iv 00", "takes no IV"),
        ("seal --key 0011", "40 hexadecimal digits"),
        ("seal-1 --variant tuned", "only paper"),
        ("des --size 13", "partial block"),
        ("ssc2 --size 4,096", "such as 4096"),
        ("ssc2 --size 2GB", "at most 1 GB"),
        ("ssc2 --clock 16", "16mhz"),
        ("ssc2 --device palm-x", "palm-iiic"),
        ("ssc2 --samples 0", "1 to 10000"),
        ("ssc2 arc4 --output both", "one name"),
    ] {
        scratch.run(&format!("run {arguments}")).fails(2, &[words]);
    }
    scratch.run("run ssc2 --input absent").fails(1, &["absent"]);
    scratch.run("run absent.elf").fails(1, &["absent.elf"]);
}

#[test]
fn a_list_of_clocks_may_have_spaces_before_its_units() {
    let results = Scratch::new().json("run arc4 --size 16 --clock 16 mhz,20 MHz")["results"].take();
    assert_eq!([&results[0]["device"], &results[1]["device"]], ["palm-v", "palm-iiic"]);
}
