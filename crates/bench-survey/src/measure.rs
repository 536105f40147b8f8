//! Builds one folder, and measures each of its operations.

use std::fs;
use std::path::Path;

use bench_batch::ProgressShare;
use bench_measure::compile::Source;
use bench_measure::device::Platform;
use bench_measure::error::{Error, FileProblem, Result};
use bench_measure::folder::Folder;
use bench_measure::guest::Guest;
use bench_measure::request::Benchmark;

use crate::failure;
use crate::hashing::HashingMeter;
use crate::request::{Flags, Survey};
use crate::row::Row;

/// The share of a folder's time that building and verifying it roughly take.
const BUILDING: f64 = 0.5;

/// A row for each operation, or one if the folder fails as a whole. They have no names yet.
pub(crate) fn measure(
    survey: &Survey,
    path: &Path,
    flags: &Flags,
    progress: &mut ProgressShare,
) -> Vec<Row> {
    let (folder, guest) = match build(survey, path, flags) {
        Ok(built) => built,
        Err(error) => return vec![failure::row(&error, path)],
    };
    let operations = survey.chosen(folder.operations());
    let rows = operations.iter().enumerate().map(|(index, &operation)| {
        progress.advance_to(BUILDING + (1.0 - BUILDING) * index as f64 / operations.len() as f64);
        let row = time(survey, &folder, &guest, operation);
        let row = row.unwrap_or_else(|error| failure::row(&error, path));
        Row { operation: Some(operation.to_owned()), ..row }
    });
    rows.collect()
}

fn build(survey: &Survey, path: &Path, flags: &Flags) -> Result<(Folder, Guest)> {
    fs::read_dir(path).map_err(|error| Error::file(path, error))?;
    let folder = Folder::open(path)?;
    if let Some(reason) = folder.other_processor() {
        return Err(Error::file(path, FileProblem::OtherProcessor(reason)));
    }
    let source = Source {
        flags: flags.words.clone(),
        compiler: survey.compiler.clone(),
        time_limit: Some(survey.build_timeout),
        max_cycles: survey.platform.max_cycles,
        ..Source::new([path])
    };
    Ok((folder, source.build()?))
}

fn time(survey: &Survey, folder: &Folder, guest: &Guest, operation: &str) -> Result<Row> {
    // A survey does not compare with the real device, which would take a second run.
    let platform = Platform { what_if: None, ..survey.platform.clone() };
    let benchmark = Benchmark { platform, ..Benchmark::new(guest.clone()) };
    let mut benchmark = benchmark.samples(survey.samples).seed(survey.seed).operation(operation)?;
    if let Some(bytes) = survey.size {
        benchmark = benchmark.size(bytes);
    }
    let mut meter = folder.has_key_pairs().then(HashingMeter::default);
    let run = match &mut meter {
        Some(meter) => benchmark.run_with(meter, None)?,
        None => benchmark.run()?,
    };

    let samples = || run.samples.iter().map(|sample| sample.cycles);
    let hashing = meter.and_then(|meter| meter.cycles());
    Ok(Row {
        verified: run.verified,
        output_checked: run.output_checked,
        bytes: (run.bytes > 0).then_some(run.bytes),
        cycles: Some(run.cycles),
        min_cycles: samples().min(),
        max_cycles: samples().max(),
        seconds: Some(run.seconds),
        hashing_share: hashing.map(|cycles| cycles as f64 / samples().sum::<u64>() as f64),
        stack_bytes: Some(run.stack_bytes),
        heap_bytes: Some(run.heap_bytes),
        code_bytes: Some(run.code_bytes),
        fits_palm: Some(run.fits_palm),
        fits_palm_reason: run.fits_palm_reason,
        verified_by: run.verified_by,
        compiler: run.provenance.compiler,
        image_sha256: Some(run.provenance.image_sha256),
        ..Row::default()
    })
}
