//! Time against memory, in one plot for each operation.

use std::collections::BTreeSet;

use bench_io::text::number::{duration, grouped};
use bench_report::chart::{Axis, Chart, Mark, Series, Shape};
use bench_report::document::Block;

use super::tables::Labels;
use crate::row::Row;

/// As many as have a colour of their own.
const MOST_SERIES: usize = 9;

/// Gives the name of a row's series.
type Naming<'a> = &'a dyn Fn(&Row) -> String;

pub(super) fn time_against_memory(rows: &[&Row], labels: Labels) -> Vec<Block> {
    let mut operations = Vec::new();
    for operation in rows.iter().filter_map(|row| row.operation.as_deref()) {
        if !operations.contains(&operation) {
            operations.push(operation);
        }
    }
    // The legends say as much as their colours allow.
    let namings: [Naming; 3] =
        [&|row| labels.build(row), &|row| family(&labels.folder(row)), &|row| row.flags.clone()];
    let naming = namings.into_iter().find(|naming| names(rows, naming).len() <= MOST_SERIES);
    let naming = naming.unwrap_or(&|_| String::new());
    let plots = operations.into_iter().map(|operation| {
        let own = rows.iter().copied().filter(|row| row.operation.as_deref() == Some(operation));
        let chart = plot(operation, &own.collect::<Vec<_>>(), labels, naming);
        Block::Chart(chart, format!("time-and-memory-{operation}"))
    });
    plots.collect()
}

fn names(rows: &[&Row], naming: Naming) -> BTreeSet<String> {
    rows.iter().map(|row| naming(row)).collect()
}

fn plot(operation: &str, rows: &[&Row], labels: Labels, naming: Naming) -> Chart {
    let series = names(rows, naming).into_iter().map(|name| {
        let own = rows.iter().filter(|row| naming(row) == name);
        let (points, marks) = own.filter_map(|row| point(row, labels)).unzip();
        Series { marks, ..Series::new(&name, points) }
    });
    let series: Vec<_> = series.collect();
    let subject = match &series[..] {
        [only] if !only.name.is_empty() => format!("{}, {operation}", only.name),
        _ => operation.to_owned(),
    };
    let axis = |label: &str| Axis { label: label.to_owned(), logarithmic: true };
    let has_misfits = rows.iter().any(|row| row.fits_palm == Some(false));
    Chart {
        title: format!("{subject}: time against memory"),
        axis: axis("seconds"),
        shape: Shape::Points(axis("bytes of stack and heap, code included")),
        series,
        note: has_misfits.then(|| "A hollow point does not fit a real Palm.".into()),
    }
}

fn point(row: &Row, labels: Labels) -> Option<((f64, f64), Mark)> {
    let (bytes, seconds) = (u64::from(row.stack_bytes?) + u64::from(row.heap_bytes?), row.seconds?);
    let hint = format!("{}: {}, {} bytes", labels.build(row), duration(seconds), grouped(bytes));
    Some(((bytes as f64, seconds), Mark { hint, is_hollow: row.fits_palm == Some(false) }))
}

/// A scheme's name without its parameters: `ml-kem` for `crypto_kem/ml-kem-512/clean`.
fn family(folder: &str) -> String {
    let scheme = folder.rsplit('/').take(2).last().unwrap_or(folder);
    let is_parameter = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
    match scheme.split('-').take_while(|word| !is_parameter(word)).collect::<Vec<_>>()[..] {
        [] => scheme.to_owned(),
        [word] => word.split(|c: char| c.is_ascii_digit()).next().unwrap_or(word).to_owned(),
        ref words => words.join("-"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_a_scheme_without_its_parameters() {
        let folders = ["k/ml-kem-512/clean", "mceliece348864f/ref", "sphincs-sha2-128f/x", "3des"];
        assert_eq!(folders.map(family), ["ml-kem", "mceliece", "sphincs-sha2", "3des"]);
    }
}
