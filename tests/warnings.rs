//! Options that contradict each other or do nothing are warned of, and the command goes on.

use crate::support::Scratch;

#[track_caller]
fn warnings(scratch: &Scratch, line: &str) -> Vec<String> {
    let stderr = scratch.run(line).exits(0).stderr;
    stderr.lines().filter_map(|line| line.strip_prefix("warning: ")).map(str::to_owned).collect()
}

#[track_caller]
fn assert_warns(scratch: &Scratch, line: &str, words: &str) {
    let given = warnings(scratch, line);
    assert!(matches!(&given[..], [only] if only.contains(words)), "{line}: {given:?}");
}

#[test]
fn options_that_contradict_each_other() {
    let scratch = Scratch::new();
    let des = |flags| format!("run des 3des --size 16 {flags}");
    for (flags, words) in [
        ("--mode cbc --set mode=ecb", "mode is given as both cbc and ecb; ecb is taken"),
        ("--set Mode=ofb --set mode=CBC", "both ofb and cbc"),
        ("--iv 0011223344556677", "--iv has no effect in ECB"),
    ] {
        assert_warns(&scratch, &des(flags), words);
    }
    assert_eq!(scratch.json(&des("--mode cbc --set mode=ecb")), scratch.json(&des("")));
    assert!(warnings(&scratch, &des("--mode CBC --set mode=cbc --iv 0011223344556677")).is_empty());
}

#[test]
fn a_gate_that_says_something_to_no_effect() {
    let scratch = Scratch::new();
    let gate = |keys: &str| {
        scratch.write("bench-gate.toml", format!("[[benchmark]]\nname = 'des'\n{keys}"))
    };
    for key in ["device", "clock", "sizes", "seeds"] {
        let words = format!("`{key}` is an empty list, at line 3");
        assert_warns(gate(&format!("{key} = []")), "check --update", &words);
        scratch.run("check").exits(0).shows(&["2 unchanged"]);
    }
    assert_warns(gate("mode = 'cbc'\nset.mode = 'ecb'"), "check --update", "both cbc and ecb");
    assert!(warnings(gate("install = []"), "check --limit cycles=1,stack=2").is_empty());
    assert_warns(
        &scratch,
        "check --update --limit cycles=1%",
        "--limit has no effect with --update",
    );
    assert_warns(&scratch, "check --limit cycles=1,cycles=2", "gives cycles several limits");
    scratch.write("bench-gate.toml", "benchmark = []\nlimits.cycles = 1");
    assert_warns(&scratch, "check md5 --update", "every built-in guest is checked");
}

#[test]
fn flags_that_do_nothing_beside_others() {
    let scratch = crate::support::with_leaks();
    let replay = |flags| format!("replay wong --table 2 --quick {flags}");
    for (line, words) in [
        (
            "profile leaks.elf --format json --by line".into(),
            "--by has no effect with --format json",
        ),
        ("profile leaks.elf --format svg --top 3".into(), "--top has no effect with --format svg"),
        ("profile leaks.elf --annotate=main --top 3".into(), "--top has no effect when --annotate"),
        ("leakage md5 --size 8 --secrets 2 --format json --top 3".into(), "--top has no effect"),
        ("profile leaks.elf --seed 2".into(), "--seed has no effect on a program"),
        ("run md5 --device palm-iiic --display 2".into(), "--display has no effect on palm-iiic"),
        ("exec leaks.elf --device ideal --lcd-off".into(), "--lcd-off has no effect on ideal"),
        ("exec leaks.elf --step-limit 5".into(), "--step-limit has no effect without --rom"),
        (
            replay("--no-cache --shard 1/1 --out . --format csv"),
            "--format has no effect with --shard",
        ),
        (replay("--merge . --no-cache"), "--no-cache has no effect with --merge"),
    ] {
        assert_warns(&scratch, &line, words);
    }
    assert!(warnings(&scratch, "profile leaks.elf --format TEXT --by line --top 3").is_empty());
    assert!(warnings(&scratch, "profile md5 --seed 2 --display 2").is_empty());
    assert!(warnings(&scratch, "run md5 --device ideal,palm-v --display 2").is_empty());
    let survey = scratch.run("survey missing --operation keypair,encaps --size 64");
    survey.fails(1, &["--size has no effect on these operations"]);
}
