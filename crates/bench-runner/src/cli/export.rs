//! `bench-runner export`

use std::path::PathBuf;

use serde::Serialize;

use super::arguments::{BenchmarkArgs, Format, FormatArgs};
use super::{Outcome, print, print_json};
use crate::export::Export;
use crate::{Result, files};

/// A count of this many ticks is good to 1%.
const ENOUGH_TICKS: u64 = 100;

/// Write a benchmark as PRC files, for a real Palm to time
///
/// The application runs the benchmark as soon as it is launched, and draws its tick count.
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  bench-runner export arc4 --size 50KB --calls 10 --out palm")]
pub(super) struct Args {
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
    let benchmark = args.benchmark.single("export")?;
    let Export { application, files, screen, ticks } = &Export::new(&benchmark)?;
    files::prepare_folder(&args.out)?;
    let mut written = Vec::new();
    for (name, contents) in files {
        let path = args.out.join(name);
        files::write(&path, contents)?;
        written.push(path.display().to_string());
    }

    let device = benchmark.platform.settings.machine.device.name();
    if args.format.format == Format::Json {
        print_json(Document { files: &written, application, device, screen })?;
        return Ok(Outcome::Success);
    }
    let lines: String = screen.lines().map(|line| format!("  {line}\n")).collect();
    let advice = match *ticks < ENOUGH_TICKS {
        true => "\nA tick is 10 ms, which is coarse for so short a run: raise --calls.\n",
        false => "",
    };
    print(&format!(
        "Install {}, and tap \"{application}\".\nOn the emulated {device} it draws:\n\n{lines}{advice}",
        written.join(" and ")
    ))?;
    Ok(Outcome::Success)
}
