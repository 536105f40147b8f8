//! From a recorder's counters to a profile.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use bench_measure::guest::Phase;
use bench_measure::instrument::{Totals, run_instrumented};
use bench_measure::results::{Breakdown, distinct_ending};
use bench_measure::run::{Monitor, Workload};

use super::calls::Calls;
use super::model::{
    Call, Function, Instruction, InstructionType, Kind, Line, Profile, Stack, without_number,
};
use super::recorder::{Callee, Recorder};
use crate::error::Result;
use crate::title::title;

impl Profile {
    /// Runs `workload`, and accounts for all of the timed work or for one phase of it.
    pub fn of(
        workload: &Workload,
        phase: Option<Phase>,
        progress: &mut dyn Monitor,
    ) -> Result<Self> {
        let mut recorder = Recorder::new(workload.ram_size());
        let (result, totals) = run_instrumented(workload, phase, &mut recorder, progress)?;
        Ok(summarise(recorder, title(&result, phase), totals))
    }
}

fn summarise(recorder: Recorder, title: String, totals: Totals) -> Profile {
    let Recorder { code, sites, calls, mut callees, interrupts, .. } = recorder;
    let (sites, sources) = (sites.into_sorted(), code.symbols.sources());
    let mut starts = vec![None; callees.len()];
    sites.iter().rev().for_each(|site| starts[site.data.function] = Some(site.address));
    let mut files: Vec<_> = starts.iter().map(|&start| Some(sources(start?).pop()?.file)).collect();
    name_by_file(&mut callees, &mut files, |index| code.symbols.file_of_static(starts[index]?));
    let breakdown = Breakdown::from(totals.breakdown);

    let disassembly = sites.iter().map(|site| Instruction {
        address: site.address.0,
        length: site.instruction.length(),
        place: code.symbols.place(site.address),
        text: site.instruction.to_string(),
        function: callees[site.data.function].name.clone(),
        source: sources(site.address).into_iter().next(),
        executions: site.data.executions,
        cycles: site.data.cycles,
    });
    let disassembly: Vec<_> = disassembly.collect();

    let lines = group(
        &disassembly,
        disassembly.iter().map(|instruction| (&instruction.source, &instruction.function)),
    );
    let lines = lines.map(|((source, function), (executions, cycles))| Line {
        function: function.clone(),
        source: source.clone(),
        executions,
        cycles,
    });
    let types = group(&disassembly, sites.iter().map(|site| site.instruction.mnemonic()));
    let types = types.map(|(mnemonic, (executions, cycles))| InstructionType {
        mnemonic,
        executions,
        cycles,
    });
    let edges = calls.edges().map(|(site, callee, tally)| Call {
        address: site.0,
        callee: callees[callee].name.clone(),
        calls: tally.calls,
        cycles: tally.cycles,
        instructions: tally.instructions,
    });

    let mut self_cycles = vec![0; callees.len()];
    sites.iter().for_each(|site| self_cycles[site.data.function] += site.data.cycles);
    let own = callees.iter().zip(calls.functions()).zip(self_cycles).zip(files);
    let own = own.map(|(((callee, tally), self_cycles), file)| Function {
        file,
        name: callee.name.clone(),
        kind: callee.kind,
        module: callee.module.clone(),
        calls: tally.calls,
        self_cycles: self_cycles + callee.os_cycles,
        inclusive_cycles: tally.cycles,
    });
    let system = system_time(interrupts, &breakdown);
    let mut stacks = stacks(&calls, &callees);
    stacks.extend(system.iter().map(|function| Stack {
        functions: vec![function.name.clone()],
        cycles: function.self_cycles,
    }));
    stacks.sort_by(|a, b| a.functions.cmp(&b.functions));
    let mut functions: Vec<_> = own.chain(system).collect();
    functions.sort_by_key(|function| Reverse(function.self_cycles));

    Profile {
        title,
        cycles: breakdown.total(),
        instructions: totals.instructions,
        breakdown,
        functions,
        lines: lines.collect(),
        types: types.collect(),
        calls: edges.collect(),
        stacks,
        disassembly,
    }
}

/// Calls functions of one name `mix (a.c)` and `mix (b.c)`, where their files tell them apart.
fn name_by_file(
    callees: &mut [Callee],
    files: &mut [Option<String>],
    file_of_static: impl Fn(usize) -> Option<String>,
) {
    let mut namesakes = BTreeMap::<String, Vec<usize>>::new();
    for (index, callee) in callees.iter().enumerate() {
        namesakes.entry(without_number(&callee.name).to_owned()).or_default().push(index);
    }
    for (name, indexes) in namesakes.into_iter().filter(|(_, indexes)| indexes.len() > 1) {
        for &index in &indexes {
            files[index] = files[index].take().or_else(|| file_of_static(index));
        }
        let known: BTreeSet<_> =
            indexes.iter().filter_map(|&index| files[index].as_deref()).collect();
        if known.len() == indexes.len() {
            let sides = [known, BTreeSet::new()];
            for &index in &indexes {
                let ending = distinct_ending(files[index].as_deref().unwrap_or_default(), &sides);
                callees[index].name = format!("{name} ({ending})");
            }
        }
    }
}

/// The executions and cycles under each key, given one for each instruction.
fn group<K: Ord>(
    instructions: &[Instruction],
    keys: impl Iterator<Item = K>,
) -> std::vec::IntoIter<(K, (u64, u64))> {
    let mut groups = BTreeMap::<K, (u64, u64)>::new();
    for (key, instruction) in keys.zip(instructions) {
        let (executions, cycles) = groups.entry(key).or_default();
        *executions += instruction.executions;
        *cycles += instruction.cycles;
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|&(_, (_, cycles))| Reverse(cycles));
    groups.into_iter()
}

fn system_time(interrupts: u64, breakdown: &Breakdown) -> Vec<Function> {
    let parts = [
        ("[interrupts]", interrupts),
        ("[refresh]", breakdown.refresh),
        ("[LCD DMA]", breakdown.lcd_dma),
        ("[idle]", breakdown.idle),
    ];
    let function = |(name, cycles): (&str, u64)| Function {
        name: name.to_owned(),
        kind: Kind::System,
        module: None,
        file: None,
        calls: 0,
        self_cycles: cycles,
        inclusive_cycles: cycles,
    };
    parts.into_iter().filter(|&(_, cycles)| cycles > 0).map(function).collect()
}

fn stacks(calls: &Calls, callees: &[Callee]) -> Vec<Stack> {
    let busy = calls.nodes.iter().filter(|node| node.self_cycles > 0);
    let stacks = busy.map(|node| {
        let chain = std::iter::successors(Some(node), |node| Some(&calls.nodes[node.parent?]));
        let mut functions: Vec<_> = chain.map(|node| callees[node.function].name.clone()).collect();
        functions.reverse();
        Stack { functions, cycles: node.self_cycles }
    });
    stacks.collect()
}
