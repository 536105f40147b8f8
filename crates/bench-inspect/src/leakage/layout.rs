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

fn spread(it: Spread) -> String {
    match it.width() {
        0 => grouped(it.most),
        _ => format!("{} to {}", grouped(it.least), grouped(it.most)),
    }
}

fn count(it: &Leakage, depends: Dependence) -> u64 {
    it.findings.iter().filter(|finding| finding.depends == depends).count() as u64
}

fn in_full(it: &Leakage, top: usize) -> String {
    let (tried, varied) = (counted(it.secrets_tried, "secret"), &it.varied);
    let total = match it.total_witnesses {
        None => format!("The total does not vary: {} cycles for each.", spread(it.total)),
        Some([a, b]) => {
            format!("The total varies: {} cycles (secrets {a} and {b}).", spread(it.total))
        }
    };
    if !it.leaks {
        return format!(
            "{}\n\nPASS: no instruction's clocks or execution depended on the {varied}, in {tried} \
             tried.\n{total}\n{NO_PROOF}\n",
            it.title
        );
    }
    let verdict = format!(
        "LEAK: the {varied} showed in {}, in {tried} tried: {} by their clocks, {} as \
         branches, {} by how often they run.",
        counted(it.findings.len() as u64, "instruction"),
        count(it, Dependence::Clocks),
        count(it, Dependence::Branch),
        count(it, Dependence::Execution),
    );
    let (shown, rest) = it.findings.split_at(top.min(it.findings.len()));
    let header =
        ["by", "instruction", "clocks", "executed", "spread", "secrets", "place", "source"];
    let mut table =
        columns("llrrrlll", [header.map(String::from)].into_iter().chain(shown.iter().map(row)));
    if !rest.is_empty() {
        table += &format!("  ({}; --top shows more)\n", counted(rest.len() as u64, "other row"));
    }

    let named: Vec<_> =
        shown.iter().map(|it| it.witnesses).chain(it.total_witnesses).flatten().collect();
    let secrets = it.secrets.iter().filter(|secret| named.contains(&secret.number)).map(|secret| {
        let (start, rest) = secret.bytes.split_at(BYTES_SHOWN.min(secret.bytes.len()));
        let bytes = hex::encode(start) + if rest.is_empty() { "" } else { "..." };
        [secret.number.to_string(), secret.seed.to_string(), bytes]
    });
    let secrets =
        columns("rrl", [["secret", "seed", ""].map(String::from)].into_iter().chain(secrets));
    format!("{}\n\n{verdict}\n{total}\n\n{table}\n{secrets}", it.title)
}

fn row(it: &Finding) -> [String; 8] {
    let lines: Vec<_> = it.source.iter().map(ToString::to_string).collect();
    let source = match &lines[..] {
        [own, .., outermost] => format!("{own} in {outermost}"),
        _ => lines.concat(),
    };
    [
        format!("{:?}", it.depends).to_lowercase(),
        it.text.clone(),
        spread(it.clocks),
        spread(it.executions),
        grouped(it.cycles.width()),
        format!("{}, {}", it.witnesses[0], it.witnesses[1]),
        it.place.clone(),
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
    let rows = results.iter().map(|it| {
        let count = |depends| if it.leaks { grouped(count(it, depends)) } else { String::new() };
        let percent = 100.0 * it.total.width() as f64 / it.total.least.max(1) as f64;
        let widest = it.findings.first().map(|it| {
            let mnemonic = it.text.split([' ', '.']).next().unwrap_or_default();
            format!("{mnemonic} in {}", it.place.split('+').next().unwrap_or_default())
        });
        [
            it.name.clone(),
            it.variant.clone().unwrap_or_default(),
            it.varied.clone(),
            if it.leaks { "LEAK" } else { "pass" }.to_owned(),
            count(Dependence::Clocks),
            count(Dependence::Branch),
            count(Dependence::Execution),
            match percent {
                _ if !it.total_varies => "nothing".to_owned(),
                ..0.01 => counted(it.total.width(), "cycle"),
                _ => format!("{percent:.2}%"),
            },
            widest.unwrap_or_default(),
        ]
    });
    let tried = counted(results.first().map_or(0, |it| it.secrets_tried), "secret");
    let table = columns("llllrrrrl", [header.map(String::from)].into_iter().chain(rows));
    format!("{table}\n{tried} each; the counts are of flagged instructions.\n{NO_PROOF}\n")
}
