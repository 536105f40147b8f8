//! `leakage`

use serde_json::{Value, json};

use crate::support::{Scratch, entry, list, number, with_leaks};

#[track_caller]
fn examine(scratch: &Scratch, what: &str, code: i32) -> Value {
    scratch.run(&format!("leakage {what} --format json")).exits(code).json()["results"][0].take()
}

/// The mnemonics of the findings of one kind, in alphabetical order and each once.
fn flagged<'a>(result: &'a Value, depends: &str) -> Vec<&'a str> {
    let findings = list(&result["findings"]).iter().filter(|finding| finding["depends"] == depends);
    let names =
        findings.map(|finding| finding["text"].as_str().unwrap().split([' ', '.']).next().unwrap());
    names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn secret<'a>(result: &'a Value, number: &Value) -> &'a str {
    let found = list(&result["secrets"]).iter().find(|secret| secret["number"] == *number);
    found.unwrap()["bytes"].as_str().unwrap()
}

fn of_variable(name: &str, code: i32) -> Value {
    examine(&with_leaks(), &format!("leaks.elf --device ideal --secrets 100 --vary {name}"), code)
}

#[test]
fn a_multiply_is_flagged_with_the_secrets_that_show_it() {
    let result = of_variable("factor", 3);
    let [finding] = list(&result["findings"]) else { panic!("{result:#}") };
    assert_eq!((&finding["text"], &finding["depends"]), (&"mulu.w d1,d0".into(), &"clocks".into()));
    assert_eq!(finding["source"][0]["file"], "programs/leaks.S");
    for (witness, end) in list(&finding["witnesses"]).iter().zip(["least", "most"]) {
        let factor = u16::from_str_radix(secret(&result, witness), 16).unwrap();
        assert_eq!(finding["clocks"][end], 38 + 2 * factor.count_ones());
    }
    assert_eq!(result["total_varies"], true);
}

#[test]
fn a_rotate_of_two_shifts_leaks_though_its_total_cancels_out() {
    let result = of_variable("rotation", 3);
    assert_eq!(flagged(&result, "clocks"), ["lsl", "lsr"]);
    assert_eq!(
        entry(&result["findings"], "text", "lsl.w d1,d0")["clocks"],
        json!({"least": 6, "most": 36})
    );
    assert_eq!(result["total_varies"], false);
    let text = with_leaks().run("leakage leaks.elf --vary rotation").exits(3);
    text.shows(&["LEAK", "The total does not vary", "programs/leaks.S:", "secret  seed"]);
}

#[test]
fn a_branch_is_told_from_what_it_leads_to() {
    let result = of_variable("flag", 3);
    assert_eq!(flagged(&result, "branch"), ["bpl"]);
    assert_eq!(flagged(&result, "execution"), ["bsr", "dbf", "moveq", "rts"]);
    assert_eq!(result["findings"][0]["depends"], "branch");
}

#[test]
fn the_cost_of_an_os_call_counts() {
    let result = of_variable("length", 3);
    assert_eq!((flagged(&result, "clocks"), list(&result["findings"]).len()), (vec!["trap"], 1));
}

#[test]
fn a_table_look_up_passes_and_a_pass_is_no_proof() {
    assert_eq!(of_variable("index", 0)["leaks"], false);
    for what in ["aes-128", "aes-128 --vary inputs --variant tuned", "md5"] {
        let ran = Scratch::new().run(&format!("leakage {what} --size 64 --secrets 9")).exits(0);
        ran.shows(&["PASS", "9 secrets", "no proof", "The total does not vary"]);
    }
}

#[test]
fn the_ciphers_known_to_leak_are_flagged_and_fixed_time_hardware_mends_two() {
    let scratch = Scratch::new();
    for (name, culprit) in [("rc5", "lsl"), ("rc6", "mulu"), ("idea", "mulu")] {
        let what = format!("{name} --size 32 --secrets 4");
        assert!(flagged(&examine(&scratch, &what, 3), "clocks").contains(&culprit), "{name}");
        if name != "idea" {
            examine(&scratch, &format!("{what} --shift-clocks 8 --multiply-clocks 70"), 0);
        }
    }
}

#[test]
fn square_and_multiply_shows_in_its_branches() {
    let what = "rsa-private --set bits=128 --set optimise=none --secrets 3";
    let result = examine(&Scratch::new(), what, 3);
    let products = list(&result["findings"])
        .iter()
        .filter(|finding| finding["text"].as_str().unwrap().starts_with("mulu"));
    assert!(
        products
            .clone()
            .any(|finding| finding["executions"]["least"] != finding["executions"]["most"])
    );
    assert!(!flagged(&result, "branch").is_empty());
}

#[test]
fn run_reproduces_the_spread_from_the_witnesses() {
    let scratch = Scratch::new();
    let what = "idea --size 16 --device ideal --seed 7";
    let result = examine(&scratch, &format!("{what} --secrets 70 --jobs 3"), 3);
    assert_eq!(result, examine(&scratch, &format!("{what} --secrets 70 --jobs 1"), 3));
    for (witness, end) in list(&result["total_witnesses"]).iter().zip(["least", "most"]) {
        let run = scratch.result(&format!("run {what} --key {}", secret(&result, witness)));
        assert_eq!(run["cycles"], number(&result["total"][end]));
    }
}

#[test]
fn a_given_key_is_the_first_secret_and_sets_the_length() {
    let result = examine(&Scratch::new(), "rc5 --size 8 --secrets 2 --key 010203040506", 3);
    assert_eq!(
        (secret(&result, &0.into()), secret(&result, &1.into()).len()),
        ("010203040506", 12)
    );
}

#[test]
fn several_guests_get_a_row_each() {
    let ran = Scratch::new().run("leakage sha1 idea --size 16 --secrets 4").exits(3);
    ran.shows(&["message  pass", "key      LEAK", "mulu in ", "4 secrets each", "no proof"]);
}

#[test]
fn mistakes_are_named() {
    let scratch = with_leaks();
    for (line, words) in [
        ("md5 --vary key", "no key to vary"),
        ("md5 --size 0", "no message to vary"),
        ("md5 --size 2MB", "at most 1 MB"),
        ("arc4 --vary iv", "key, message or inputs"),
        ("arc4 --vary inputs --key 01", "leave them out"),
        ("arc4 --secrets 1", "--secrets"),
        ("leaks.elf", "--vary"),
        ("leaks.elf --vary facter", "did you mean 'factor'"),
    ] {
        scratch.run(&format!("leakage {line}")).fails(2, &[words]);
    }
}
