//! A profile, as plain data. The fields are those of `--format json`.

use std::collections::BTreeMap;
use std::path::Path;

use bench_guest::image::SourceLine;
use bench_io::files;
use bench_io::formats::json_file;
use bench_io::text::suggestion;
use bench_measure::results::{Breakdown, FunctionCycles};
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
    /// Its source file, where that is known.
    #[serde(default)]
    pub(crate) file: Option<String>,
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
    /// Counted as the cycles are. The first release stored none.
    #[serde(default)]
    pub(crate) instructions: u64,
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
        let mut profile: Self = json_file::parse(&files::read_saved(path)?)
            .map_err(|cause| Error::NotAProfile { path: path.to_owned(), cause })?;
        // The first release stored no file for a function, but it did for each instruction.
        let mut files = BTreeMap::new();
        for Instruction { function, source, .. } in &profile.disassembly {
            files.entry(function).or_insert(source);
        }
        for function in profile.functions.iter_mut().filter(|function| function.file.is_none()) {
            function.file =
                files.get(&function.name).and_then(|line| Some(line.as_ref()?.file.clone()));
        }
        Ok(profile)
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
        let mut found = Vec::new();
        for name in names {
            let is_named = |function: &&Function| {
                [&function.name, function.symbol(), function.source_name()].contains(&name.trim())
            };
            if !code().any(|function| is_named(&function)) {
                let hint = suggestion(name, code().map(|function| &*function.name));
                return Err(SelectionError::UnknownFunction { name: name.clone(), hint });
            }
            found.extend(code().filter(is_named));
        }
        Ok(found)
    }

    /// The cycles of each function and OS call itself, the most first.
    pub fn function_cycles(&self) -> Vec<FunctionCycles> {
        let own = self.functions.iter().filter(|function| function.kind != Kind::System);
        own.map(Function::cycles).collect()
    }

    /// The time outside the guest's instructions: OS calls, and then the system's.
    pub(crate) fn outside_code(&self) -> impl Iterator<Item = &Function> {
        let of_kind = |kind| self.functions.iter().filter(move |function| function.kind == kind);
        of_kind(Kind::OsCall).chain(of_kind(Kind::System))
    }
}

impl Function {
    /// Its name without what sets it apart from its namesakes: ` (b.c)` or ` #2`.
    pub(super) fn symbol(&self) -> &str {
        let with_file = self.name.strip_suffix(')').and_then(|name| name.rsplit_once(" ("));
        let is_own = |(_, ending): &(&str, &str)| {
            self.file.as_ref().is_some_and(|file| file.ends_with(ending))
        };
        with_file.filter(is_own).map_or_else(|| without_number(&self.name), |(symbol, _)| symbol)
    }

    /// Its name in the source: `mix` for `mix.isra.0`. Which copies GCC makes varies between builds.
    fn source_name(&self) -> &str {
        const COPIES: [&str; 5] = [".isra.", ".constprop.", ".part.", ".lto_priv.", ".cold"];
        let symbol = self.symbol();
        &symbol[..COPIES.iter().filter_map(|copy| symbol.find(copy)).min().unwrap_or(symbol.len())]
    }

    pub(super) fn cycles(&self) -> FunctionCycles {
        let (name, file) = (self.source_name().to_owned(), self.file.clone());
        FunctionCycles { name, file, cycles: self.self_cycles }
    }
}

/// `mix` for `mix #2`.
pub(super) fn without_number(name: &str) -> &str {
    let numbered = name.rsplit_once(" #").filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map_or(name, |(symbol, _)| symbol)
}

impl Line {
    /// `stream/arc4.c:20`, or else its function.
    pub fn name(&self) -> String {
        self.source.as_ref().map_or_else(|| self.function.clone(), SourceLine::to_string)
    }
}
