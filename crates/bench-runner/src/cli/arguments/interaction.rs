//! The flags that work a device under its ROM.

use std::path::PathBuf;
use std::time::Duration;

use bench_measure::request::{Interaction, Steps, parse_seconds, parse_steps};
use clap::Args;

use crate::cli::error::{Result, UsageError};
use crate::cli::overwrite;

const STEPS_HELP: &str = "Steps to take, separated by semicolons

  tap X,Y          in pixels from the top left; the writing area is rows 160 to 219
  press KEY        datebook, address, todo, memo, up, down, power, contrast or hotsync
  type TEXT        as from a keyboard, with \\n, \\t and \\b; quote text that has a semicolon
  launch NAME      switch to another application
  wait SECONDS
  until TEXT       wait until it has been drawn since the last input
  screenshot FILE  save the screen as a PNG
  send FILE        its bytes, to the serial port";

#[derive(Args, Debug)]
#[command(next_help_heading = "Steps under a ROM")]
pub(crate) struct InteractionArgs {
    #[arg(long = "do", value_name = "STEPS", value_parser = parse_steps)]
    #[arg(
        help = "Steps to take, separated by semicolons: tap, press, type, launch, wait, until, \
                  screenshot and send"
    )]
    #[arg(long_help = STEPS_HELP)]
    scripts: Vec<Steps>,

    /// How long until, launch and type wait for the device [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    step_limit: Option<Duration>,

    /// Save the screen at the end as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

impl InteractionArgs {
    /// Fails if a screenshot would replace one of `outputs` or `inputs`, the command's other files.
    pub(crate) fn interaction<'a>(
        &self,
        outputs: impl IntoIterator<Item = &'a PathBuf>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Interaction> {
        let interaction = Interaction {
            steps: self.scripts.iter().flat_map(|steps| steps.0.iter().cloned()).collect(),
            step_limit: self.step_limit.unwrap_or(Interaction::default().step_limit),
            screenshot: self.screenshot.clone(),
        };
        let outputs: Vec<_> = outputs.into_iter().cloned().collect();
        let inputs: Vec<_> = inputs.into_iter().cloned().collect();
        overwrite::check(
            interaction.screenshots().chain(&outputs),
            interaction.sent_files().chain(&inputs),
        )?;
        Ok(interaction)
    }

    /// A gate entry's steps, unless flags give others.
    pub(super) fn over<'a>(
        &self,
        entry: &Interaction,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Interaction> {
        let mut interaction = self.interaction([], inputs)?;
        if self.scripts.is_empty() {
            interaction.steps.clone_from(&entry.steps);
        }
        interaction.step_limit = self.step_limit.unwrap_or(entry.step_limit);
        Ok(interaction)
    }

    /// The first of these flags that was given.
    pub(crate) fn flag(&self) -> Option<&'static str> {
        let flags = [
            ("--do", !self.scripts.is_empty()),
            ("--screenshot", self.screenshot.is_some()),
            ("--step-limit", self.step_limit.is_some()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }
}

/// Several runs would write over each other's screenshots.
pub(crate) fn check_screenshots(interaction: &Interaction, runs: usize) -> Result<()> {
    match runs > 1 && interaction.screenshots().next().is_some() {
        true => Err(UsageError::SeveralCombinations("a screenshot").into()),
        false => Ok(()),
    }
}
