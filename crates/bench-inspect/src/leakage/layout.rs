//! What `leakage` shows: one result in full, or a row for each of several.

use bench_io::text::number::{counted, grouped};
use bench_report::columns;

use super::model::{Dependence, Finding, Leakage, Spread};

const NO_PROOF: &str = "A pass is no proof: a path that few secrets take may have been missed.";
/// Of a secret.
const BYTES_SHOWN: usize = 32;

/// One result with its `top` findings, or a row for each of several.
pub fn leakage_text(results: &[Leakage], top: usize) -> String {
    match results {
        [only] => in_full(only, top),
        _ => side_by_side(results),
    }
}

fn spread(range: Spread) -> String {
    match range.width() {
        0 => grouped(range.most),
        _ => format!("{} to {}", grouped(range.least), grouped(range.most)),
    }
}

fn count(leakage: &Leakage, depends: Dependence) -> u64 {
    leakage.findings.iter().filter(|finding| finding.depends == depends).count() as u64
}

fn in_full(leakage: &Leakage, top: usize) -> String {
    let (tried, varied) = (counted(leakage.secrets_tried, "secret"), &leakage.varied);
    let total = match leakage.total_witnesses {
        None => format!("The total does not vary: {} cycles for each.", spread(leakage.total)),
        Some([a, b]) => {
            format!("The total varies: {} cycles (secrets {a} and {b}).", spread(leakage.total))
        }
    };
    if !leakage.leaks {
        return format!(
            "{}\n\nPASS: no instruction's clocks or execution depended on the {varied}, in {tried} \
             tried.\n{total}\n{NO_PROOF}\n",
            leakage.title
        );
    }
    let verdict = format!(
        "LEAK: the {varied} showed in {}, in {tried} tried: {} by their clocks, {} as \
         branches, {} by how often they run.",
        counted(leakage.findings.len() as u64, "instruction"),
        count(leakage, Dependence::Clocks),
        count(leakage, Dependence::Branch),
        count(leakage, Dependence::Execution),
    );
    let (shown, rest) = leakage.findings.split_at(top.min(leakage.findings.len()));
    let header =
        ["by", "instruction", "clocks", "executed", "spread", "secrets", "place", "source"];
    let mut table =
        columns("llrrrlll", [header.map(String::from)].into_iter().chain(shown.iter().map(row)));
    if !rest.is_empty() {
        table += &format!("  ({}; --top shows more)\n", counted(rest.len() as u64, "other row"));
    }

    let named: Vec<_> = shown
        .iter()
        .map(|finding| finding.witnesses)
        .chain(leakage.total_witnesses)
        .flatten()
        .collect();
    let secrets =
        leakage.secrets.iter().filter(|secret| named.contains(&secret.number)).map(|secret| {
            let (start, rest) = secret.bytes.split_at(BYTES_SHOWN.min(secret.bytes.len()));
            let bytes = hex::encode(start) + if rest.is_empty() { "" } else { "..." };
            [secret.number.to_string(), secret.seed.to_string(), bytes]
        });
    let secrets =
        columns("rrl", [["secret", "seed", ""].map(String::from)].into_iter().chain(secrets));
    format!("{}\n\n{verdict}\n{total}\n\n{table}\n{secrets}", leakage.title)
}

fn row(finding: &Finding) -> [String; 8] {
    let lines: Vec<_> = finding.source.iter().map(ToString::to_string).collect();
    let source = match &lines[..] {
        [own, .., outermost] => format!("{own} in {outermost}"),
        _ => lines.concat(),
    };
    [
        format!("{:?}", finding.depends).to_lowercase(),
        finding.text.clone(),
        spread(finding.clocks),
        spread(finding.executions),
        grouped(finding.cycles.width()),
        format!("{}, {}", finding.witnesses[0], finding.witnesses[1]),
        finding.place.clone(),
        source,
    ]
}

fn side_by_side(results: &[Leakage]) -> String {
    let header = [
        "guest",
        "variant",
        "secret",
        "",
        "clocks",
        "branch",
        "execution",
        "total varies by",
        "widest",
    ];
    let rows = results.iter().map(|leakage| {
        let count =
            |depends| if leakage.leaks { grouped(count(leakage, depends)) } else { String::new() };
        let percent = 100.0 * leakage.total.width() as f64 / leakage.total.least.max(1) as f64;
        let widest = leakage.findings.first().map(|finding| {
            let mnemonic = finding.text.split([' ', '.']).next().unwrap_or_default();
            format!("{mnemonic} in {}", finding.place.split('+').next().unwrap_or_default())
        });
        [
            leakage.name.clone(),
            leakage.variant.clone().unwrap_or_default(),
            leakage.varied.clone(),
            if leakage.leaks { "LEAK" } else { "pass" }.to_owned(),
            count(Dependence::Clocks),
            count(Dependence::Branch),
            count(Dependence::Execution),
            match percent {
                _ if !leakage.total_varies => "nothing".to_owned(),
                ..0.01 => counted(leakage.total.width(), "cycle"),
                _ => format!("{percent:.2}%"),
            },
            widest.unwrap_or_default(),
        ]
    });
    let tried = counted(results.first().map_or(0, |first| first.secrets_tried), "secret");
    let table = columns("llllrrrrl", [header.map(String::from)].into_iter().chain(rows));
    format!("{table}\n{tried} each; the counts are of flagged instructions.\n{NO_PROOF}\n")
}
