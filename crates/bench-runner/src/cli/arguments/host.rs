//! How the host does the work. No count depends on it.

use std::num::NonZeroUsize;

use clap::{Args, ValueEnum};
use emu_core::Engine;

use crate::cli::error::{Error, Result};

#[derive(Args, Debug)]
pub(crate) struct JobsArgs {
    /// How many runs to do at once [default: one for each core]
    #[arg(long, short, value_name = "N", help_heading = "Host")]
    pub(crate) jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum EngineName {
    /// The JIT wherever it pays
    #[default]
    Auto,
    Interpreter,
    /// The JIT for all code that repeats
    Translator,
}

#[derive(Args, Debug)]
pub(crate) struct EngineArgs {
    /// How the host executes the code; the counts are the same
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Host")]
    engine: EngineName,
}

impl EngineArgs {
    pub(crate) fn engine(&self) -> Result<Engine> {
        let engine = match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Interpreter => Engine::Interpreter,
            EngineName::Translator => Engine::Translator,
        };
        engine.is_available().then_some(engine).ok_or(Error::NoTranslator)
    }
}
