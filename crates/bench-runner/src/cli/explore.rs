//! `bench-runner explore`

use std::num::NonZeroUsize;

use mc68ez328::Device;

use super::Outcome;
use super::study::StudyArgs;
use crate::replay::originals::Originals;
use crate::replay::paper::PaperId;
use crate::replay::space::Space;
use crate::report::replay::{Report, USUAL_TOP};
use crate::values;
use crate::{Benchmark, Error, Guest, Result};

/// Rank Potlapally's 450 RSA configurations for each stage of the SSL handshake
///
/// Each configuration is simulated in full. Finished runs are kept, and `replay potlapally` shares
/// them.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner explore
  bench-runner explore --stage 1,3 --set crt=none
  bench-runner explore --device palm-iiic --format csv")]
pub(super) struct Args {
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
    let device = args.device.filter(|it| *it != Device::default());
    let device = device.map(|it| format!("--device {it}")).unwrap_or_default();
    let stages = Space::stages(PaperId::Potlapally, &device, &settings(&args.set)?);
    let is_asked = |number| args.stage.is_empty() || args.stage.contains(&number);
    let stages: Vec<_> = stages.iter().zip(1..).filter(|(_, it)| is_asked(*it)).collect();

    let tasks = stages.iter().flat_map(|(stage, _)| stage.tasks(false));
    args.study.carry_out("explore", tasks, &Originals::default(), |records| {
        let rankings: Vec<_> = stages.iter().filter_map(|(it, _)| it.ranking(records)).collect();
        Report::of_rankings(&rankings, args.top)
    })?;
    Ok(Outcome::Success)
}

/// As the catalogue spells them.
fn settings(typed: &[(String, String)]) -> Result<Vec<(String, String)>> {
    let first = &Space::stages(PaperId::Potlapally, "", &[])[0].conventional;
    let mut benchmark = Benchmark::new(Guest::built_in(&first.name)?);
    for (option, value) in typed {
        benchmark = benchmark.set(option, value)?;
    }
    if benchmark.options.0.contains_key("stage") {
        return Err(Error::Usage("choose stages with --stage".into()));
    }
    Ok(benchmark.options.0.into_iter().map(|(name, value)| (name, value.to_string())).collect())
}
