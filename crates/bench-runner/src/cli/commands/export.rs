//! `bench-runner export`

use std::fs;
use std::path::{Path, PathBuf};

use bench_io::files;
use bench_measure::export::{Calibration, Export};
use serde::Serialize;

use crate::cli::arguments::{BenchmarkArgs, Format, FormatArgs, only};
use crate::cli::console::{print, print_json};
use crate::cli::error::{Outcome, Result, UsageError};
use crate::cli::overwrite;

/// A count of this many ticks is good to 1%.
const ENOUGH_TICKS: u64 = 100;

/// Write a benchmark as PRC files, for a real Palm to time
///
/// The application runs the benchmark as soon as it is launched, and draws its tick count.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner export arc4 --size 50KB --calls 10 --out palm
  bench-runner export --calibration --device palm-vx --out palm")]
#[command(mut_arg("names", |names| names.required(false).required_unless_present("calibration")))]
pub(crate) struct Args {
    /// In place of a benchmark, write an application that tests the timing model on --device
    #[arg(long, conflicts_with_all = ["names", "gate", "seed", "auto_off", "install"])]
    calibration: bool,

    #[command(flatten)]
    benchmark: BenchmarkArgs,

    #[command(flatten)]
    format: FormatArgs,

    /// The folder to write to
    #[arg(long, short, value_name = "DIR", default_value = ".", help_heading = "Output")]
    out: PathBuf,
}

#[derive(Serialize)]
struct Document<'a> {
    files: &'a [String],
    application: &'a str,
    device: &'a str,
    screen: &'a str,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    if args.calibration { export_calibration(args) } else { export_benchmark(args) }?;
    Ok(Outcome::Success)
}

fn export_benchmark(args: &Args) -> Result<()> {
    let benchmark = args.benchmark.single("export")?;
    let Export { application, files, screen, ticks } = &Export::new(&benchmark)?;
    let advice = match *ticks < ENOUGH_TICKS {
        true => "\nA tick is 10 ms, which is coarse for so short a run: raise --calls.\n",
        false => "",
    };
    let device = benchmark.platform.settings.machine.device.name();
    let files = &write(&args.out, files)?;
    report(args, &Document { files, application, device, screen }, advice)
}

fn export_calibration(args: &Args) -> Result<()> {
    if let Some(flag) = args.benchmark.benchmark_flag() {
        return Err(UsageError::FlagForCalibration(flag).into());
    }
    let platform = only(args.benchmark.platform.platforms()?, "export")?;
    let Calibration { file_name, contents, screen } = Calibration::new(&platform)?;
    let document = Document {
        files: &write(&args.out, &[(file_name, contents)])?,
        application: Calibration::APPLICATION,
        device: platform.settings.machine.device.name(),
        screen: &screen,
    };
    let advice = "\nTake the Palm out of its cradle, and switch off any hack or overclocking.\n";
    report(args, &document, advice)
}

/// Returns the files' paths.
fn write(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<Vec<String>> {
    files::prepare_folder(folder)?;
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.join(name)).collect();
    // A library that was exported before may be this export's input, and need not be written.
    let contents = paths.iter().zip(files.iter().map(|(_, contents)| contents));
    let is_there =
        |path: &Path, new: &[u8]| path.is_file() && fs::read(path).is_ok_and(|old| old == new);
    let changed: Vec<_> = contents.filter(|(path, new)| !is_there(path, new)).collect();
    overwrite::check(changed.iter().map(|&(path, _)| path), [])?;
    changed.into_iter().try_for_each(|(path, contents)| files::write(path, contents))?;
    Ok(paths.iter().map(|path| path.display().to_string()).collect())
}

fn report(args: &Args, document: &Document, advice: &str) -> Result<()> {
    if args.format.format == Format::Json {
        return print_json(document);
    }
    let Document { files, application, device, screen } = document;
    let lines: String = screen.lines().map(|line| format!("  {line}\n")).collect();
    print(&format!(
        "Install {}, and tap \"{application}\".\nOn the emulated {device} it draws:\n\n{lines}{advice}",
        files.join(" and ")
    ))
}
