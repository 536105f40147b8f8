//! The uncertainty of a replay's cells, and the conclusions that follow from it.

use serde_json::Value;

use crate::replay::{cell, figure};
use crate::support::{Scratch, list};

fn claim<'a>(replay: &'a Value, words: &str) -> &'a Value {
    let mut claims = list(&replay["claims"]).iter();
    claims.find(|claim| claim["claim"].as_str().unwrap().contains(words)).expect(words)
}

#[track_caller]
fn assert_range(cell: &Value, expected: [f64; 2]) {
    for (end, expected) in ["least", "most"].into_iter().zip(expected) {
        assert!((figure(&cell["uncertainty"][end]) / expected - 1.0).abs() < 1e-9, "{cell:#}");
    }
}

/// The largest error in the table of Wong's libraries, but for the bold ones, whose cause is named.
fn documented_board_error() -> f64 {
    let page = include_str!("../docs/validation.md").lines();
    let rows = page.skip_while(|line| !line.starts_with("| Table | Work |")).skip(2);
    let cells =
        rows.take_while(|line| line.starts_with('|')).flat_map(|row| row.split('|').skip(3));
    let sizes = cells.filter_map(|text| text.trim().trim_start_matches(['+', '−']).parse().ok());
    sizes.fold(0.0, f64::max) / 100.0
}

#[test]
fn an_uncertainty_comes_from_the_measured_errors() {
    let scratch = Scratch::new();
    let pairs = bench_guest::calibration::pairs();
    let compiler = pairs.iter().map(|pair| pair.error().abs()).fold(0.0, f64::max);
    let board = documented_board_error();

    // A time on the one-wait device has no board in it.
    let replay = scratch.json("replay cryptopalm --table 5 --no-cache");
    let hash = cell(&replay, "MD5 16 MHz", "512");
    assert_range(hash, [1.0 + compiler, 1.0 - compiler].map(|by| figure(&hash["measured"]) / by));

    let replay = scratch.json("replay wong --table phases,memory --no-cache");
    let seal = cell(&replay, "SEAL", "bulk");
    let ends = [1.0, -1.0].map(|sign| (1.0 + sign * compiler) * (1.0 + sign * board));
    assert_range(seal, ends.map(|by| figure(&seal["measured"]) / by));
    let state = cell(&replay, "SEAL", "state");
    assert_range(state, [figure(&state["measured"]); 2]);
}

#[test]
fn one_program_at_two_sizes_decides_a_claim_and_every_format_leads_with_that() {
    let (scratch, line) = (Scratch::new(), "replay cryptopalm --table 5 --cache runs");
    let replay = scratch.json(&format!("{line} --out report"));
    assert_eq!(claim(&replay, "up to 256 bits")["conclusion"], "confirmed");
    assert_eq!(claim(&replay, "logarithm")["conclusion"], "contradicted");
    // These are two programs, whose errors add up to more than the tolerance.
    assert_ne!(claim(&replay, "four times as fast as SHA-1")["conclusion"], "confirmed");

    scratch.run(line).exits(0).shows(&["contradicted  The time to hash", "1 contradicted"]);
    for (file, words) in [
        ("report.md", "- **contradicted**: The time to hash"),
        ("report.tex", "\\item[{contradicted}] The time to hash"),
        ("index.html", ">contradicted</dt><dd>The time to hash"),
        ("claims.csv", "\ncontradicted,"),
        ("cells.csv", ",uncertainty_least,uncertainty_most,"),
    ] {
        assert!(scratch.read_text(&format!("report/{file}")).contains(words), "{file}");
    }
}

#[test]
fn wongs_headline_is_never_shown_as_refuted() {
    let scratch = Scratch::new();
    let replay = scratch.json("replay wong --table 1,2 --no-cache --out report");
    let headline = claim(&replay, "10% faster than ARC4");
    assert_eq!(headline["conclusion"], "undecided");
    assert!(headline["reason"].as_str().unwrap().contains("SSC2 is reconstructed"));
    let page = scratch.read_text("report/index.html");
    assert!(page.contains("0 contradicted") && !page.contains("does not hold"));
    assert!(scratch.read_text("report/wong-figure-agreement.svg").contains("Error bars"));
}

#[test]
fn a_paper_on_another_processor_is_told_what_the_dragonball_did() {
    let replay = Scratch::new().json("replay preneel --table assembly --no-cache");
    let reason = claim(&replay, "Assembly language")["reason"].as_str().unwrap();
    assert!(reason.contains("an 80386") && reason.contains("On the DragonBall"), "{reason}");
}
