//! A profile, or the difference between two, as a table.

use bench_io::text::number::{change, counted, grouped};
use bench_report::columns;

use super::words::share;
use crate::profile::difference::{Change, Difference};
use crate::profile::model::{Kind, Profile};

/// What a table has a row for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Function,
    Line,
    Instruction,
    /// The mnemonic, of any size.
    Type,
}

/// A row's cycles, and the cells that follow its share.
type Row = (u64, Vec<String>);

/// The `top` rows of the guest's code, and then all other time.
pub fn table(profile: &Profile, view: View, top: usize) -> String {
    let (alignment, header, mut rows) = code_rows(profile, view);
    let name_column = alignment.find('l').unwrap_or_default();
    let named = |name: String, count: u64| {
        let count = if count > 0 { grouped(count) } else { String::new() };
        [vec![String::new(); name_column - 1], vec![count, name]].concat()
    };
    let rest = rows.split_off(top.min(rows.len()));
    if !rest.is_empty() {
        let name = format!("({}; --top shows more)", counted(rest.len() as u64, "other row"));
        rows.push((rest.iter().map(|(cycles, _)| cycles).sum(), named(name, 0)));
    }
    let outside_code = profile
        .outside_code()
        .map(|function| (function.self_cycles, named(function.name.clone(), function.calls)));
    let groups = [rows, outside_code.collect(), vec![(profile.cycles, named("total".into(), 0))]];

    let cells =
        |(cycles, rest): Row| [vec![grouped(cycles), share(cycles, profile)], rest].concat();
    let groups = groups.into_iter().filter(|rows| !rows.is_empty());
    let groups: Vec<Vec<_>> = groups.map(|rows| rows.into_iter().map(cells).collect()).collect();
    let header = header.iter().map(|&heading| heading.to_owned()).collect();
    let rows = [header].into_iter().chain(groups.join(&vec![String::new()]));
    format!("{}\n\n{}", profile.title, columns(&format!("rr{alignment}"), rows))
}

fn code_rows(profile: &Profile, view: View) -> (&'static str, &'static [&'static str], Vec<Row>) {
    match view {
        View::Function => {
            let code = profile.functions.iter().filter(|function| function.kind == Kind::Code);
            let rows = code.map(|function| {
                let (all, module) =
                    (function.inclusive_cycles, function.module.clone().unwrap_or_default());
                let counts = [grouped(all), share(all, profile), grouped(function.calls)];
                (
                    function.self_cycles,
                    counts.into_iter().chain([function.name.clone(), module]).collect(),
                )
            });
            ("rrrll", &["self", "", "inclusive", "", "calls", "function", "module"], rows.collect())
        }
        View::Line => {
            let rows = profile.lines.iter().map(|counted_line| {
                let line = counted_line.source.as_ref().map_or("?".into(), ToString::to_string);
                (
                    counted_line.cycles,
                    vec![grouped(counted_line.executions), line, counted_line.function.clone()],
                )
            });
            ("rll", &["cycles", "", "executed", "line", "function"], rows.collect())
        }
        View::Instruction => {
            let rows = profile.disassembly.iter().map(|instruction| {
                let line = instruction.source.as_ref().map(ToString::to_string).unwrap_or_default();
                (
                    instruction.cycles,
                    vec![
                        grouped(instruction.executions),
                        instruction.text.clone(),
                        instruction.place.clone(),
                        line,
                    ],
                )
            });
            let mut rows: Vec<_> = rows.collect();
            rows.sort_by_key(|&(cycles, _)| std::cmp::Reverse(cycles));
            ("rlll", &["cycles", "", "executed", "instruction", "place", "line"], rows)
        }
        View::Type => {
            let types = profile.types.iter();
            let rows = types.map(|group| {
                (group.cycles, vec![grouped(group.executions), group.mnemonic.clone()])
            });
            ("rl", &["cycles", "", "executed", "type"], rows.collect())
        }
    }
}

/// The `top` largest changes.
pub fn difference_table(difference: &Difference, view: View, top: usize) -> String {
    let (subject, changes) = match view {
        View::Function => ("function", &difference.functions),
        View::Line => ("line", &difference.lines),
        View::Instruction => ("instruction", &difference.instructions),
        View::Type => ("type", &difference.types),
    };
    let (shown, rest) =
        changes.split_at(top.min(changes.partition_point(|change| change.before != change.after)));
    let sum = |side: fn(&Change) -> u64| rest.iter().map(side).fold(0, u64::saturating_add);
    let others = (!rest.is_empty()).then(|| Change {
        name: format!("({})", counted(rest.len() as u64, "other row")),
        before: sum(|change| change.before),
        after: sum(|change| change.after),
    });
    let row = |&Change { ref name, before, after }: &Change| {
        let (sign, relative) = match (before, after) {
            _ if before == after => ("", String::new()),
            (0, _) => ("+", "new".into()),
            (_, 0) => ("-", "gone".into()),
            _ => (if after > before { "+" } else { "-" }, change(before as f64, after as f64)),
        };
        let step = format!("{sign}{}", grouped(after.abs_diff(before)));
        [grouped(before), grouped(after), step, relative, name.clone()]
    };
    let rows = [["before", "after", "change", "", subject].map(String::from)]
        .into_iter()
        .chain(shown.iter().chain(&others).map(row))
        .chain([Default::default(), row(&difference.total)]);
    let Difference { before, after, .. } = difference;
    format!("before: {before}\nafter:  {after}\n\n{}", columns("rrrrl", rows))
}
