//! Disassembly, with the cycles of each instruction.

use std::collections::BTreeMap;

use bench_io::text::number::{counted, figure, grouped};
use bench_report::columns;

use super::words::share;
use crate::error::Result;
use crate::profile::model::{Instruction, Profile};

/// The functions with these names or, without any, the `top` costliest.
pub fn listing(profile: &Profile, names: &[String], top: usize) -> Result<String> {
    let functions = profile.functions_named(names, top)?;
    let mut callees = BTreeMap::<u32, Vec<String>>::new();
    for call in &profile.calls {
        let remark = format!("{} in {}", grouped(call.cycles), call.callee);
        callees.entry(call.address).or_default().push(remark);
    }
    let listings = functions.iter().map(|function| {
        let header = ["cycles", "", "executed", "each", "address", "instruction", ""];
        let mut rows = vec![header.map(String::from)];
        let mut previous: Option<&Instruction> = None;
        for instruction in
            profile.disassembly.iter().filter(|instruction| instruction.function == function.name)
        {
            if previous
                .is_some_and(|last| last.address.wrapping_add(last.length) < instruction.address)
            {
                rows.push(["", "", "", "", "...", "", ""].map(String::from));
            }
            let is_new_line = previous.is_none_or(|last| last.source != instruction.source);
            let line = instruction.source.iter().filter(|_| is_new_line).map(ToString::to_string);
            let remarks: Vec<_> =
                line.chain(callees.remove(&instruction.address).unwrap_or_default()).collect();
            rows.push([
                grouped(instruction.cycles),
                share(instruction.cycles, profile),
                grouped(instruction.executions),
                each(instruction),
                format!("{:08X}", instruction.address),
                instruction.text.clone(),
                remarks.join("; "),
            ]);
            previous = Some(instruction);
        }
        format!(
            "\n{}: {} cycles of its own ({}), {}\n{}",
            function.name,
            grouped(function.self_cycles),
            share(function.self_cycles, profile),
            counted(function.calls, "call"),
            columns("rrrrlll", rows)
        )
    });
    Ok(format!("{}\n{}", profile.title, listings.collect::<String>()))
}

fn each(instruction: &Instruction) -> String {
    match instruction.cycles.is_multiple_of(instruction.executions) {
        true => grouped(instruction.cycles / instruction.executions),
        false => figure(instruction.cycles as f64 / instruction.executions as f64),
    }
}
