//! Exact cycles by function, line, instruction and instruction type. Nothing here prints.

mod calls;
pub(crate) mod difference;
mod recorder;
mod summary;

use bench_guest::image::SourceLine;
use serde::{Deserialize, Serialize};

use crate::guest::Phase;
use crate::measure::Monitor;
use crate::subject::Subject;
use crate::watch::watch;
use crate::{Breakdown, Result};
use recorder::Recorder;

/// Where the cycles of a run went. Lists have the most cycles first, unless they say otherwise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Profile {
    /// What was run, in words.
    pub(crate) title: String,
    /// What `run` or `exec` reports; with several samples, their sum.
    pub(crate) cycles: u64,
    pub(crate) instructions: u64,
    pub(crate) breakdown: Breakdown,
    /// Their `self_cycles` add up to `cycles`.
    pub(crate) functions: Vec<Function>,
    /// This and the next two each add up to the breakdown's execution and wait states.
    pub(crate) lines: Vec<Line>,
    pub(crate) types: Vec<InstructionType>,
    /// By address.
    pub(crate) disassembly: Vec<Instruction>,
    /// By address.
    pub(crate) calls: Vec<Call>,
    /// By their functions. They add up to `cycles`.
    pub(crate) stacks: Vec<Stack>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Code,
    OsCall,
    /// Interrupts, refresh, LCD DMA and idle time, which are no function's doing.
    System,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Function {
    /// No other has the same. It is in brackets unless it is code.
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) module: Option<String>,
    pub(crate) calls: u64,
    pub(crate) self_cycles: u64,
    /// With all that it calls, the OS included.
    pub(crate) inclusive_cycles: u64,
}

/// The part of a source line that lies in one function, or all of a function that has no lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) function: String,
    #[serde(flatten)]
    pub(crate) source: Option<SourceLine>,
    pub(crate) executions: u64,
    pub(crate) cycles: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InstructionType {
    /// Without its size.
    pub(crate) mnemonic: String,
    pub(crate) executions: u64,
    pub(crate) cycles: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Instruction {
    pub(crate) address: u32,
    pub(crate) length: u32,
    /// `guest_setup+0x1C`
    pub(crate) place: String,
    pub(crate) text: String,
    pub(crate) function: String,
    #[serde(flatten)]
    pub(crate) source: Option<SourceLine>,
    pub(crate) executions: u64,
    pub(crate) cycles: u64,
}

/// The calls from one instruction to one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) address: u32,
    pub(crate) callee: String,
    pub(crate) calls: u64,
    /// With all that the callee calls. A recursive call adds none.
    pub(crate) cycles: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stack {
    /// The outermost first.
    pub(crate) functions: Vec<String>,
    /// Those of the last function itself.
    pub(crate) cycles: u64,
}

impl Profile {
    /// Runs `subject`, and accounts for all of the timed work or for one phase of it.
    pub(crate) fn of(
        subject: &Subject,
        phase: Option<Phase>,
        progress: &mut dyn Monitor,
    ) -> Result<Self> {
        let mut recorder = Recorder::new(subject.ram_size());
        let (ending, totals) = watch(subject, phase, &mut recorder, progress)?;
        Ok(summary::summarise(recorder, ending.title(phase), totals))
    }

    /// The time outside the guest's instructions: OS calls, and then the system's.
    pub(crate) fn apart(&self) -> impl Iterator<Item = &Function> {
        let of_kind = |kind| self.functions.iter().filter(move |it| it.kind == kind);
        of_kind(Kind::OsCall).chain(of_kind(Kind::System))
    }
}

impl Line {
    /// `stream/arc4.c:20`, or else its function.
    pub(crate) fn name(&self) -> String {
        self.source.as_ref().map_or_else(|| self.function.clone(), SourceLine::to_string)
    }
}
