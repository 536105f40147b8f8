//! A whole report: the conclusions, and a section for each paper.

use std::num::NonZeroUsize;

use bench_io::text::number::counted;
use bench_measure::results::named_parts;
use bench_report::Report;
use bench_report::document::{Block, Document, Finding, Tone};

use super::{data, figures, provenance, rankings, tables};
use crate::analysis::{
    Accuracy, Cell, Code, Conclusion, ERROR_BOUNDS, Explanation, Judgement, Provenance, Ranking,
    Replay,
};
use crate::paper::{Paper, PaperId, RemarkKind, Unit};

/// How many configurations of a stage are shown, unless more are asked for.
pub const USUAL_TOP: NonZeroUsize = NonZeroUsize::new(10).unwrap();

/// The report of `replay`.
pub fn replay_report(replays: &[Replay], origin: &Provenance) -> Report {
    let summary = vec![
        Block::Section("Conclusions".into(), "conclusions"),
        Block::Findings(replays.iter().map(summary).collect()),
        Block::Paragraph(format!(
            "A claim is confirmed or contradicted only if that is so across the uncertainty of its \
             figures. An undecided claim is one that this replay cannot settle, and is no evidence \
             against the paper. The uncertainty allows {:.1}% for the model of a real device and, in \
             a reconstruction, {:.1}% for the compiler. Original code is an author's own binary; a \
             reconstruction is our C, written from the paper's description. An error is measured / \
             published - 1.",
            100.0 * ERROR_BOUNDS.board,
            100.0 * ERROR_BOUNDS.compiler,
        )),
    ];
    let papers: Vec<_> = replays.iter().flat_map(section).collect();
    let [brief, full] = [false, true].map(|with_guests| provenance::section(origin, with_guests));
    let title = "Papers replayed on an emulated DragonBall".to_owned();
    Report {
        terminal: Document {
            title: title.clone(),
            blocks: [&papers[..], &brief, &summary].concat(),
        },
        document: Document { title, blocks: [summary, papers, full].concat() },
        json: data::replay_json(replays, origin),
        sheets: data::replay_sheets(replays),
    }
}

/// The report of `explore`.
pub fn exploration_report(all: &[Ranking], top: NonZeroUsize, origin: &Provenance) -> Report {
    let title = "RSA configurations for an SSL handshake on a DragonBall".to_owned();
    let source = format!("The configurations are from {}", citation(PaperId::Potlapally.paper()));
    let document = |with_guests| {
        let source = vec![Block::Paragraph(source.clone())];
        let blocks = [source, rankings::blocks(all, top), provenance::section(origin, with_guests)];
        Document { title: title.clone(), blocks: blocks.concat() }
    };
    let (json, sheets) = (data::rankings_json(all, origin), vec![data::rankings_sheet(all)]);
    Report { terminal: document(false), document: document(true), json, sheets }
}

fn citation(Paper { authors, affiliations, title, .. }: &Paper) -> String {
    let affiliations = affiliations.as_ref().map(|places| format!(" ({places})"));
    format!("{authors}{}: {title}.", affiliations.unwrap_or_default())
}

fn summary(replay: &Replay) -> Finding {
    use Conclusion::{Confirmed, Contradicted, Undecided, Untestable};

    let counts = [Confirmed, Contradicted, Undecided, Untestable].map(|conclusion| {
        let claims = replay.claims.iter().filter(|claim| claim.conclusion == conclusion);
        format!("{} {}", claims.count(), data::word(conclusion))
    });
    let mut text = format!("Claims: {}.", counts.join(", "));
    let unjudged = replay.paper.paper().claims.len() - replay.claims.len();
    if unjudged > 0 {
        text += &format!(" Outside this run: {unjudged}.");
    }
    let left_out = replay.left_out().count() as u64;
    let details = replay.accuracy.iter().map(accuracy);
    let details = details.chain(rankings::headline(&replay.rankings));
    let details = details.chain(correlations(&replay.cells));
    let details = details
        .chain((left_out > 0).then(|| format!("--quick left out {}.", counted(left_out, "cell"))));
    Finding {
        label: replay.paper.paper().name.clone(),
        link: Some(replay.paper.name()),
        text,
        details: details.collect(),
        ..Finding::default()
    }
}

fn accuracy(group: &Accuracy) -> String {
    let (code, limit, within) = match group.code {
        Code::Original => ("The authors' binaries", 4, group.within_4_percent),
        _ => ("Reconstructions", 20, group.within_20_percent),
    };
    let has_fitted =
        group.paper.paper().remarks.iter().any(|remark| remark.kind == RemarkKind::Fitted);
    let which = match group.fitted {
        _ if !has_fitted => "",
        Some(true) => ", in cells used for fitting",
        Some(false) => ", in cells not used for fitting",
        None => ", all",
    };
    let (median, cells) = (100.0 * group.median_error, counted(group.cells as u64, "cell"));
    format!("{code}{which}: median error {median:.1}%; {within} of {cells} within {limit}%.")
}

fn correlations(cells: &[Cell]) -> Option<String> {
    let ranks = cells.iter().filter(|cell| cell.unit == Unit::Correlation);
    let ranks =
        ranks.filter_map(|cell| Some(format!("{} {:.2}", cell.row, cell.measured_number()?)));
    let ranks = ranks.collect::<Vec<_>>().join(", ");
    (!ranks.is_empty()).then(|| format!("Rank correlation with the DragonBall: {ranks}."))
}

fn section(replay: &Replay) -> Vec<Block> {
    let paper = replay.paper.paper();
    let title = paper.title.trim_start_matches(&paper.name).trim_start_matches(": ");
    let mut blocks = vec![
        Block::Section(format!("{}: {title}", paper.name), replay.paper.name()),
        Block::Paragraph(format!("{} {}", citation(paper), paper.method)),
    ];
    let throughout = tables::paper_wide_notes(replay);
    blocks.extend(
        throughout.iter().map(|note| Block::Paragraph(format!("Assumed throughout: {note}"))),
    );

    let charts = paper.figures.iter().filter_map(|figure| {
        let name = format!("{}-figure-{}", replay.paper.name(), figure.id);
        Some(Block::Chart(figures::chart(figure, &replay.cells)?, name))
    });
    let errata = paper.remarks.iter().filter(|remark| replay.is_whole && remark.cells.is_empty());
    let errata = errata.map(|remark| Finding {
        label: "erratum".into(),
        text: remark.text.clone(),
        ..Finding::default()
    });
    let list = |all: Vec<Finding>| if all.is_empty() { vec![] } else { vec![Block::Findings(all)] };
    let unexplained = by_row(replay.unexplained(), "unexplained");
    let parts = [
        ("Claims", list(replay.claims.iter().map(claim).collect())),
        ("Tables and figures", charts.chain(tables::blocks(replay, &throughout)).collect()),
        ("The 450 configurations", rankings::blocks(&replay.rankings, USUAL_TOP)),
        ("Large gaps", list(replay.gaps.iter().map(gap).chain(unexplained).collect())),
        ("Errata outside the tables", list(errata.collect())),
        ("Left out by --quick", list(by_row(replay.left_out(), "left out"))),
    ];
    for (title, part) in parts.into_iter().filter(|(_, part)| !part.is_empty()) {
        blocks.push(Block::Subsection(title.into()));
        blocks.extend(part);
    }
    blocks
}

fn claim(judgement: &Judgement) -> Finding {
    let tone = match judgement.conclusion {
        Conclusion::Confirmed => Tone::Good,
        Conclusion::Contradicted => Tone::Bad,
        Conclusion::Undecided => Tone::Plain,
        Conclusion::Untestable => Tone::Quiet,
    };
    let evidence = judgement.evidence.iter().filter(|line| **line != judgement.reason);
    let place = if judgement.section == "Abstract" {
        "abstract"
    } else {
        &format!("section {}", judgement.section)
    };
    let text = format!("{} ({place})", judgement.claim);
    Finding {
        label: data::word(judgement.conclusion),
        tone,
        link: None,
        text,
        details: [&judgement.reason].into_iter().chain(evidence).cloned().collect(),
    }
}

fn gap(explanation: &Explanation) -> Finding {
    let largest = |mut shares: Vec<(&str, f64)>| {
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let shares = shares.iter().take(5).filter(|(_, share)| *share >= 1.0);
        shares.map(|(name, share)| format!("{name} {share:.0}%")).collect::<Vec<_>>().join(", ")
    };
    let breakdown = explanation.breakdown.map(|breakdown| {
        let share = |(name, cycles)| (name, 100.0 * cycles as f64 / breakdown.total() as f64);
        format!("Cycles: {}.", largest(named_parts(&breakdown).map(share).into()))
    });
    let mix =
        largest(explanation.mix.iter().map(|(name, share)| (name.as_str(), *share)).collect());
    Finding {
        label: format!("{:+.0}%", 100.0 * explanation.error),
        text: format!(
            "{} ({}). {}",
            explanation.subject,
            counted(explanation.cells as u64, "cell"),
            explanation.because
        ),
        details: breakdown
            .into_iter()
            .chain([format!("Instructions: {mix} ({}).", explanation.command)])
            .collect(),
        ..Finding::default()
    }
}

/// A line for each table that has any of `cells`, with rows of the same columns together.
fn by_row<'a>(cells: impl Iterator<Item = &'a Cell>, label: &str) -> Vec<Finding> {
    let cells: Vec<_> = cells.collect();
    let tables = cells.chunk_by(|a, b| a.table == b.table).map(|table| {
        let rows = table.chunk_by(|a, b| a.row == b.row);
        let columns =
            |row: &[&Cell]| row.iter().map(|cell| cell.column).collect::<Vec<_>>().join(", ");
        let rows: Vec<_> = rows.map(|row| (row[0].row, columns(row))).collect();
        let groups = rows.chunk_by(|a, b| a.1 == b.1).map(|group| {
            let names: Vec<_> = group.iter().map(|(row, _)| *row).collect();
            format!("{} ({})", names.join(", "), group[0].1)
        });
        let text =
            format!("{}: {}.", tables::name(table[0].table), groups.collect::<Vec<_>>().join("; "));
        Finding { label: label.into(), text, ..Finding::default() }
    });
    tables.collect()
}
