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
        for it in profile.disassembly.iter().filter(|it| it.function == function.name) {
            if previous.is_some_and(|last| last.address.wrapping_add(last.length) < it.address) {
                rows.push(["", "", "", "", "...", "", ""].map(String::from));
            }
            let is_new_line = previous.is_none_or(|last| last.source != it.source);
            let line = it.source.iter().filter(|_| is_new_line).map(ToString::to_string);
            let remarks: Vec<_> =
                line.chain(callees.remove(&it.address).unwrap_or_default()).collect();
            rows.push([
                grouped(it.cycles),
                share(it.cycles, profile),
                grouped(it.executions),
                each(it),
                format!("{:08X}", it.address),
                it.text.clone(),
                remarks.join("; "),
            ]);
            previous = Some(it);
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

fn each(it: &Instruction) -> String {
    match it.cycles.is_multiple_of(it.executions) {
        true => grouped(it.cycles / it.executions),
        false => figure(it.cycles as f64 / it.executions as f64),
    }
}
