//! The Callgrind format, version 1, for `callgrind_annotate` and KCachegrind.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::words::one_line;
use crate::profile::model::{Function, Instruction, Kind, Profile};

/// What Callgrind writes for a file or an object that it does not know.
const UNKNOWN: &str = "???";

/// The profile as a Callgrind file.
pub fn callgrind(profile: &Profile) -> String {
    let mut code = BTreeMap::<&str, Vec<&Instruction>>::new();
    profile
        .disassembly
        .iter()
        .for_each(|instruction| code.entry(&instruction.function).or_default().push(instruction));
    let functions = profile.functions.iter().map(|function| (&*function.name, function)).collect();
    let mut writer =
        Writer { profile, code, functions, numbers: BTreeMap::new(), out: String::new() };
    writer.write().expect("writing to a string cannot fail");
    writer.out
}

struct Writer<'a> {
    profile: &'a Profile,
    code: BTreeMap<&'a str, Vec<&'a Instruction>>,
    functions: BTreeMap<&'a str, &'a Function>,
    numbers: BTreeMap<&'a str, usize>,
    out: String,
}

impl<'a> Writer<'a> {
    fn write(&mut self) -> fmt::Result {
        let profile = self.profile;
        let executions: u64 =
            profile.disassembly.iter().map(|instruction| instruction.executions).sum();
        writeln!(
            self.out,
            "# callgrind format\nversion: 1\ncreator: bench-runner {}",
            bench_io::VERSION
        )?;
        writeln!(self.out, "cmd: {}", one_line(&profile.title))?;
        writeln!(self.out, "positions: instr line\nevents: Cycles Instructions")?;
        writeln!(self.out, "summary: {} {executions}", profile.cycles)?;
        profile.functions.iter().try_for_each(|function| self.function(function))
    }

    fn function(&mut self, function: &'a Function) -> fmt::Result {
        let home = self.first(function).map_or(UNKNOWN, file);
        writeln!(self.out)?;
        self.name("ob", object(function))?;
        self.name("fl", home)?;
        self.name("fn", &function.name)?;
        if function.kind != Kind::Code {
            return writeln!(self.out, "0 0 {} 0", function.self_cycles);
        }
        let (calls, mut current) = (&self.profile.calls, home);
        for instruction in self.code.get(&*function.name).cloned().unwrap_or_default() {
            if file(instruction) != current {
                current = file(instruction);
                self.name(if current == home { "fe" } else { "fi" }, current)?;
            }
            writeln!(
                self.out,
                "{} {} {}",
                position(instruction),
                instruction.cycles,
                instruction.executions
            )?;
            let from_here =
                &calls[calls.partition_point(|call| call.address < instruction.address)..];
            for call in from_here.iter().take_while(|call| call.address == instruction.address) {
                let callee = self.functions[&*call.callee];
                let first = self.first(callee);
                self.name("cob", object(callee))?;
                self.name("cfi", first.map_or(UNKNOWN, file))?;
                self.name("cfn", &callee.name)?;
                writeln!(
                    self.out,
                    "calls={} {}",
                    call.calls,
                    first.map_or("0 0".into(), position)
                )?;
                writeln!(
                    self.out,
                    "{} {} {}",
                    position(instruction),
                    call.cycles,
                    call.instructions
                )?;
            }
        }
        Ok(())
    }

    fn first(&self, function: &Function) -> Option<&'a Instruction> {
        self.code.get(&*function.name)?.first().copied()
    }

    /// A name always follows its number, so that none can be taken for a number.
    fn name(&mut self, key: &str, name: &'a str) -> fmt::Result {
        let next = self.numbers.len() + 1;
        let number = *self.numbers.entry(name).or_insert(next);
        writeln!(self.out, "{key}=({number}) {}", one_line(name))
    }
}

fn object(function: &Function) -> &str {
    function.module.as_deref().unwrap_or(UNKNOWN)
}

fn file(instruction: &Instruction) -> &str {
    instruction.source.as_ref().map_or(UNKNOWN, |source| &source.file)
}

fn position(instruction: &Instruction) -> String {
    let line = instruction.source.as_ref().map_or(0, |source| source.line);
    format!("0x{:x} {line}", instruction.address)
}
