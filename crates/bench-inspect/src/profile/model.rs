//! A profile, as plain data. The fields are those of `--format json`.

use std::path::Path;

use bench_guest::image::SourceLine;
use bench_io::files;
use bench_io::formats::json_file;
use bench_io::text::suggestion;
use bench_measure::results::Breakdown;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, SelectionError};

/// Where the cycles of a run went. Lists have the most cycles first, unless they say otherwise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Profile {
    /// What was run, in words.
    pub(crate) title: String,
    /// What `run` or `exec` reports; with several samples, their sum.
    pub cycles: u64,
    pub(crate) instructions: u64,
    pub(crate) breakdown: Breakdown,
    /// Their `self_cycles` add up to `cycles`.
    pub(crate) functions: Vec<Function>,
    /// This and the next two each add up to the breakdown's execution and wait states, and to
    /// more if OS calls were opened.
    pub lines: Vec<Line>,
    pub types: Vec<InstructionType>,
    /// By address.
    pub disassembly: Vec<Instruction>,
    /// By address.
    pub calls: Vec<Call>,
    /// By their functions. They add up to `cycles`.
    pub stacks: Vec<Stack>,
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
pub struct Line {
    pub(crate) function: String,
    #[serde(flatten)]
    pub(crate) source: Option<SourceLine>,
    pub(crate) executions: u64,
    pub cycles: u64,
}

/// All instructions with one mnemonic.
/// An instruction that was executed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstructionType {
    /// Without its size.
    pub(crate) mnemonic: String,
    pub(crate) executions: u64,
    pub cycles: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instruction {
    pub address: u32,
    pub length: u32,
    /// `guest_setup+0x1C`
    pub place: String,
    pub(crate) text: String,
    pub(crate) function: String,
    #[serde(flatten)]
    pub(crate) source: Option<SourceLine>,
    pub(crate) executions: u64,
    pub cycles: u64,
}

/// The calls from one instruction to one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub address: u32,
    pub(crate) callee: String,
    pub calls: u64,
    /// With all that the callee calls. A recursive call adds none.
    pub cycles: u64,
}

/// A chain of calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stack {
    /// The outermost first.
    pub(crate) functions: Vec<String>,
    /// Those of the last function itself.
    pub cycles: u64,
}

impl Profile {
    /// Reads what `profile --format json` wrote.
    pub fn read(path: &Path) -> Result<Self> {
        json_file::parse(&files::read_text(path)?)
            .map_err(|cause| Error::NotAProfile { path: path.to_owned(), cause })
    }

    /// The guest's functions with these names or, without any, the `top` costliest.
    pub(super) fn functions_named(
        &self,
        names: &[String],
        top: usize,
    ) -> Result<Vec<&Function>, SelectionError> {
        let code = || self.functions.iter().filter(|function| function.kind == Kind::Code);
        if names.is_empty() {
            return Ok(code().take(top).collect());
        }
        let find = |name: &String| {
            code().find(|function| function.name == name.trim()).ok_or_else(|| {
                let hint = suggestion(name, code().map(|function| &*function.name));
                SelectionError::UnknownFunction { name: name.clone(), hint }
            })
        };
        names.iter().map(find).collect()
    }

    /// The time outside the guest's instructions: OS calls, and then the system's.
    pub(crate) fn outside_code(&self) -> impl Iterator<Item = &Function> {
        let of_kind = |kind| self.functions.iter().filter(move |function| function.kind == kind);
        of_kind(Kind::OsCall).chain(of_kind(Kind::System))
    }
}

impl Line {
    /// `stream/arc4.c:20`, or else its function.
    pub fn name(&self) -> String {
        self.source.as_ref().map_or_else(|| self.function.clone(), SourceLine::to_string)
    }
}
