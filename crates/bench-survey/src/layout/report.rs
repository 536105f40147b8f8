//! The whole report.

use std::collections::{BTreeMap, BTreeSet};

use bench_io::formats::json_file;
use bench_io::text::number::{counted, grouped};
use bench_report::document::{Block, Document};
use bench_report::{Report, csv_sheet};

use super::{plots, tables};
use crate::row::{Row, Status, Surveyed};

const SHEET: &str = "name dir operation flags status verified output_checked bytes cycles min_cycles \
    max_cycles seconds hashing_share stack_bytes heap_bytes code_bytes fits_palm fits_palm_reason \
    cause needed_bytes verified_by compiler image_sha256";

/// The survey in every format.
pub fn report(survey: &Surveyed) -> Report {
    let (measured, others): (Vec<_>, Vec<_>) =
        survey.results.iter().partition(|row| row.status == Status::Ok);
    let labels = tables::Labels::of(&survey.results);
    let tables = [tables::measured(survey, &measured, labels), tables::failed(&others, labels)];
    let tables: Vec<_> = tables.into_iter().flatten().map(Block::Table).collect();
    let summary = vec![Block::Paragraph(summary(&survey.results))];
    let plots = plots::time_against_memory(&measured, labels);

    let title = format!("Survey on {}", survey.device);
    let as_json = |row| serde_json::to_value(row).expect("a row is plain data");
    let records: Vec<_> = survey.results.iter().map(as_json).collect();
    Report {
        terminal: Document { title: title.clone(), blocks: [&tables[..], &summary].concat() },
        document: Document { title, blocks: [summary, plots, tables].concat() },
        json: json_file::to_string(survey),
        sheets: vec![("results.csv", csv_sheet(SHEET, &records))],
    }
}

/// `3 folders. Of 7 results, 6 ok (6 verified, 3 fit a real Palm), 1 skipped.`
fn summary(rows: &[Row]) -> String {
    let folders: BTreeSet<_> = rows.iter().map(|row| (&row.dir, &row.name)).collect();
    let count = |wanted: fn(&&Row) -> bool| grouped(rows.iter().filter(wanted).count() as u64);
    let mut statuses = BTreeMap::<_, u64>::new();
    rows.iter().for_each(|row| *statuses.entry(row.status).or_default() += 1);
    let parts = statuses.into_iter().map(|(status, rows)| match status {
        Status::Ok => format!(
            "{} ok ({} verified, {} within a real Palm's memory)",
            grouped(rows),
            count(|row| row.verified),
            count(|row| row.fits_palm == Some(true))
        ),
        _ => format!("{} {status}", grouped(rows)),
    });
    format!(
        "{} gave {}: {}.",
        counted(folders.len() as u64, "folder"),
        counted(rows.len() as u64, "result"),
        parts.collect::<Vec<_>>().join(", ")
    )
}
