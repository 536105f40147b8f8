//! What `leakage` shows: one result in full, or a row for each of several.

use bench_guest::image::SourceLine;
use bench_io::text::number::{counted, grouped};
use bench_report::columns;

use super::model::{Dependence, Finding, Frame, Leakage, Method, Spread, Status};

const NO_PROOF_BY_COMPARING: &str =
    "A pass is no proof: a path that few secrets take may have been missed.";
const NO_PROOF_BY_FLOW: &str = "A pass holds for every secret, but is no proof for other public inputs, which may run other code.";
const NO_PROOF_IF_DECLASSIFIED: &str = "A pass is no proof for other public inputs or other \
                                        declassified values, which may run other code.";
/// Of a secret.
const BYTES_SHOWN: usize = 32;

/// One result with its `top` findings, or a row for each of several.
pub fn leakage_text(results: &[Leakage], top: usize) -> String {
    match results {
        [only] => in_full(only, top),
        _ => side_by_side(results),
    }
}

/// One sentence on a result's leaks, if it has any.
pub(super) fn leak_summary(leakage: &Leakage) -> Option<String> {
    let first = leakage.findings.first()?;
    let (count, varied) = (counted(leakage.findings.len() as u64, "instruction"), &leakage.varied);
    Some(format!(
        "the {varied} reaches {count}, such as {} at {}",
        culprit(first),
        described(&first.blame)
    ))
}

fn spread(range: Spread) -> String {
    match range.width() {
        0 => grouped(range.most),
        _ => format!("{} to {}", grouped(range.least), grouped(range.most)),
    }
}

fn count(leakage: &Leakage, is_counted: impl Fn(&Finding) -> bool) -> u64 {
    leakage.findings.iter().filter(|finding| is_counted(finding)).count() as u64
}

fn count_of(leakage: &Leakage, depends: Dependence) -> u64 {
    count(leakage, |finding| finding.depends == depends)
}

fn possible(leakage: &Leakage) -> u64 {
    count(leakage, |finding| finding.status == Status::Possible)
}

fn caveat(leakage: &Leakage) -> &'static str {
    match leakage.method {
        Method::Compare => NO_PROOF_BY_COMPARING,
        _ if !leakage.unfollowed.is_empty() => NO_PROOF_BY_COMPARING,
        _ if leakage.declassifies => NO_PROOF_IF_DECLASSIFIED,
        _ => NO_PROOF_BY_FLOW,
    }
}

fn tried(leakage: &Leakage) -> String {
    counted(leakage.secrets_tried + leakage.secrets_constructed, "secret")
}

/// The lines on the total, and on what the verdict leaves out.
fn remarks(leakage: &Leakage) -> String {
    let cycles = spread(leakage.total);
    let mut text = match leakage.total_witnesses {
        None if leakage.secrets_tried + leakage.secrets_constructed == 1 => {
            format!("The total is {cycles} cycles.\n")
        }
        None => format!("The total does not vary: {cycles} cycles for each.\n"),
        Some([a, b]) => format!("The total varies: {cycles} cycles (secrets {a} and {b}).\n"),
    };
    if leakage.declassifies {
        text += "The code declassifies data, on which its time may depend.\n";
    }
    if let Some(first) = leakage.unfollowed.first() {
        let count = counted(leakage.unfollowed.len() as u64, "instruction");
        text += &format!(
            "Before this phase the secret steers {count}, such as {first}. What that chooses is not followed.\n"
        );
    }
    text
}

fn pass(leakage: &Leakage) -> String {
    let (tried, varied) = (tried(leakage), &leakage.varied);
    let verdict = match leakage.method {
        Method::Compare => format!(
            "no instruction's clocks or execution depended on the {varied}, in {tried} tried."
        ),
        _ if leakage.has_no_secret => {
            return format!(
                "PASS: it has no secret operand. `--vary inputs` takes all of them for secret.\n{}",
                remarks(leakage)
            );
        }
        Method::Flow => {
            format!("the {varied} reaches no instruction whose time could depend on it.")
        }
        Method::Both => format!(
            "the {varied} reaches no instruction whose time could depend on it, with {tried} tried."
        ),
    };
    format!("PASS: {verdict}\n{}{}\n", remarks(leakage), caveat(leakage))
}

fn verdict(leakage: &Leakage) -> String {
    let (tried, varied) = (tried(leakage), &leakage.varied);
    let instructions = |count| counted(count, "instruction");
    if leakage.method == Method::Compare {
        return format!(
            "LEAK: the {varied} showed in {}, in {tried} tried: {} by their clocks, {} as \
             branches, {} by how often they run.",
            instructions(leakage.findings.len() as u64),
            count_of(leakage, Dependence::Clocks),
            count_of(leakage, Dependence::Branch),
            count_of(leakage, Dependence::Execution),
        );
    }
    let (reached, possible) =
        (count(leakage, |finding| finding.cause.is_some()), possible(leakage));
    let effects = match leakage.findings.len() as u64 - reached {
        0 => String::new(),
        effects => format!(" It also changes the course of {}.", counted(effects, "other")),
    };
    format!(
        "LEAK: the {varied} reaches {}: {} shown and {possible} possible, in {tried} tried.{effects}",
        instructions(reached),
        reached - possible,
    )
}

fn in_full(leakage: &Leakage, top: usize) -> String {
    if !leakage.leaks {
        return format!("{}\n\n{}", leakage.title, pass(leakage));
    }
    let (shown, rest) = leakage.findings.split_at(top.min(leakage.findings.len()));
    let mut table = table(shown, leakage.method);
    if !rest.is_empty() {
        table += &format!("  ({}; --top shows more)\n", counted(rest.len() as u64, "other row"));
    }
    let parts = [table, stacks(shown), secrets(leakage, shown)];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    format!("{}\n\n{}\n{}\n{}", leakage.title, verdict(leakage), remarks(leakage), parts.join("\n"))
}

fn table(findings: &[Finding], method: Method) -> String {
    let has_callers = findings.iter().any(|finding| finding.blame.address != finding.address);
    let wanted = [
        ("", 'l', method != Method::Compare),
        ("by", 'l', true),
        ("instruction", 'l', true),
        ("clocks", 'r', true),
        ("executed", 'r', true),
        ("spread", 'r', true),
        ("secrets", 'l', true),
        ("place", 'l', true),
        ("source", 'l', true),
        ("called from", 'l', has_callers),
    ];
    let alignment: String =
        wanted.iter().filter(|column| column.2).map(|column| column.1).collect();
    let rows =
        [wanted.map(|column| column.0.to_owned())].into_iter().chain(findings.iter().map(row));
    let kept = |row: [String; 10]| {
        Vec::from_iter(
            row.into_iter().zip(wanted).filter(|(_, column)| column.2).map(|(cell, _)| cell),
        )
    };
    columns(&alignment, rows.map(kept))
}

fn row(finding: &Finding) -> [String; 10] {
    let by =
        finding.cause.clone().unwrap_or_else(|| format!("{:?}", finding.depends).to_lowercase());
    [
        format!("{:?}", finding.status).to_lowercase(),
        by + if finding.timed { "" } else { ", untimed" },
        finding.text.clone(),
        spread(finding.figures.clocks),
        spread(finding.figures.executions),
        grouped(finding.figures.cycles.width()),
        finding.witnesses.map(|[a, b]| format!("{a}, {b}")).unwrap_or_default(),
        finding.place.clone(),
        source(&finding.source),
        if finding.blame.address == finding.address {
            String::new()
        } else {
            described(&finding.blame)
        },
    ]
}

fn source(lines: &[SourceLine]) -> String {
    match lines {
        [own, .., outermost] => format!("{own} in {outermost}"),
        _ => lines.iter().map(ToString::to_string).collect(),
    }
}

/// `main+0x1C (login.c:20)`
fn described(frame: &Frame) -> String {
    match frame.source.last() {
        Some(line) => format!("{} ({line})", frame.place),
        None => frame.place.clone(),
    }
}

/// `mulu in __mulsi3`
fn culprit(finding: &Finding) -> String {
    let mnemonic = finding.text.split([' ', '.']).next().unwrap_or_default();
    format!("{mnemonic} in {}", finding.stack[0].function())
}

/// Each different call stack once.
fn stacks(findings: &[Finding]) -> String {
    let mut stacks = Vec::new();
    for stack in findings.iter().map(|finding| &finding.stack).filter(|stack| stack.len() > 1) {
        let callers =
            stack[1..].iter().map(|frame| format!("    called from {}\n", described(frame)));
        let text = format!("  {}\n{}", stack[0].function(), String::from_iter(callers));
        if !stacks.contains(&text) {
            stacks.push(text);
        }
    }
    stacks.concat()
}

fn secrets(leakage: &Leakage, shown: &[Finding]) -> String {
    let named = shown.iter().filter_map(|finding| finding.witnesses).chain(leakage.total_witnesses);
    let named: Vec<_> = named.flatten().collect();
    if named.is_empty() {
        return String::new();
    }
    let secrets =
        leakage.secrets.iter().filter(|secret| named.contains(&secret.number)).map(|secret| {
            let (start, rest) = secret.bytes.split_at(BYTES_SHOWN.min(secret.bytes.len()));
            let bytes = hex::encode(start) + if rest.is_empty() { "" } else { "..." };
            let seed =
                if secret.construction.is_some() { String::new() } else { secret.seed.to_string() };
            [
                secret.number.to_string(),
                seed,
                bytes,
                secret.construction.clone().unwrap_or_default(),
            ]
        });
    columns("rrll", [["secret", "seed", "", ""].map(String::from)].into_iter().chain(secrets))
}

fn side_by_side(results: &[Leakage]) -> String {
    let header = [
        "guest",
        "variant",
        "secret",
        "",
        "clocks",
        "branch",
        "address",
        "execution",
        "possible",
        "total varies by",
        "widest",
    ];
    let follows = results.iter().any(|leakage| leakage.method != Method::Compare);
    let has_addresses = results.iter().any(|leakage| count_of(leakage, Dependence::Address) > 0);
    let wanted = header.map(|name| match name {
        "address" => has_addresses,
        "possible" => follows,
        _ => true,
    });
    let rows = results.iter().map(|leakage| {
        let shown = |count| if leakage.leaks { grouped(count) } else { String::new() };
        let percent = 100.0 * leakage.total.width() as f64 / leakage.total.least.max(1) as f64;
        [
            leakage.name.clone(),
            leakage.variant.clone().unwrap_or_default(),
            leakage.varied.clone(),
            if leakage.leaks { "LEAK" } else { "pass" }.to_owned(),
            shown(count_of(leakage, Dependence::Clocks)),
            shown(count_of(leakage, Dependence::Branch)),
            shown(count_of(leakage, Dependence::Address)),
            shown(count_of(leakage, Dependence::Execution)),
            shown(possible(leakage)),
            match percent {
                _ if !leakage.total_varies => "nothing".to_owned(),
                ..0.01 => counted(leakage.total.width(), "cycle"),
                _ => format!("{percent:.2}%"),
            },
            leakage.findings.first().map(culprit).unwrap_or_default(),
        ]
    });
    let kept = |row: [String; 11]| {
        Vec::from_iter(
            row.into_iter().zip(wanted).filter(|&(_, is_wanted)| is_wanted).map(|(cell, _)| cell),
        )
    };
    let alignment = format!("llll{}l", "r".repeat(wanted.iter().filter(|&&it| it).count() - 5));
    let table = columns(&alignment, [header.map(String::from)].into_iter().chain(rows).map(kept));

    let most = results.iter().map(|leakage| leakage.secrets_tried).max().unwrap_or(0);
    let is_even = results.iter().all(|leakage| leakage.secrets_tried == most);
    let tried = format!("{}{}", if is_even { "" } else { "Up to " }, counted(most, "secret"));
    let caveats = [NO_PROOF_BY_COMPARING, NO_PROOF_IF_DECLASSIFIED];
    let weakest = caveats.into_iter().find(|&text| results.iter().any(|it| caveat(it) == text));
    let caveat = weakest.unwrap_or(NO_PROOF_BY_FLOW);
    format!("{table}\n{tried} each; the counts are of flagged instructions.\n{caveat}\n")
}
