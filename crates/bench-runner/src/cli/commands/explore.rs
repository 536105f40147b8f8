//! `bench-runner explore`

use std::num::NonZeroUsize;

use bench_measure::request::values;
use bench_replay::analysis::Exploration;
use bench_replay::layout::{USUAL_TOP, exploration_report};
use bench_replay::simulation::Originals;
use mc68ez328::Device;

use crate::cli::arguments::{Study, StudyArgs};
use crate::cli::error::{Outcome, Result};
use crate::cli::origin::flag;

/// Rank Potlapally's 450 RSA configurations for each stage of the SSL handshake
///
/// Each configuration is simulated in full, and the fastest again with further seeds. Finished runs
/// are kept, and `replay potlapally` shares them.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner explore
  bench-runner explore --stage 1,3 --set crt=none
  bench-runner explore --device palm-iiic --format csv")]
pub(crate) struct Args {
    /// 1 verifies a certificate, 2 signs, 3 encrypts the pre-master secret [default: all]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..=3))]
    stage: Vec<u8>,

    /// An option from `bench-runner list ssl-stage`; one that is searched is then held fixed
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::setting)]
    set: Vec<(String, String)>,

    /// palm-v [default], palm-vx, palm-iiix, palm-iiic, one-wait or ideal
    #[arg(long)]
    device: Option<Device>,

    /// How many configurations a stage's table shows; JSON and CSV hold them all
    #[arg(long, value_name = "N", default_value_t = USUAL_TOP, help_heading = "Output")]
    top: NonZeroUsize,

    #[command(flatten)]
    study: StudyArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let exploration = Exploration::new(&args.stage, args.device.unwrap_or_default(), &args.set)?;
    args.study.run(Study {
        name: "explore",
        command: format!(
            "bench-runner explore{}{}{}{}",
            flag("stage", &args.stage),
            flag("set", args.set.iter().map(|(option, value)| format!("{option}={value}"))),
            flag("device", args.device),
            flag("top", (args.top != USUAL_TOP).then_some(args.top)),
        ),
        originals: &Originals::default(),
        tasks: exploration.tasks(),
        further_tasks: &|records| exploration.further_tasks(records),
        report: &|records, provenance| {
            exploration_report(&exploration.rankings(records), args.top, provenance)
        },
    })?;
    Ok(Outcome::Success)
}
