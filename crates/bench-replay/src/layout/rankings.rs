//! The fastest configurations of each stage, beside the paper's choice.

use std::num::NonZeroUsize;

use bench_io::text::number::{counted, duration, grouped};
use bench_report::document::{Block, Entry, Finding, Table};

use crate::analysis::{Point, Ranking};

pub(super) fn blocks(rankings: &[Ranking], top: NonZeroUsize) -> Vec<Block> {
    let tables = rankings.iter().map(|ranking| Block::Table(table(ranking, top)));
    let best = Block::Findings(rankings.iter().map(best).collect());
    tables.chain((!rankings.is_empty()).then_some(best)).collect()
}

/// One line for all stages.
pub(super) fn headline(rankings: &[Ranking]) -> Option<String> {
    let stages = rankings.iter().map(|ranking| {
        let (ours, theirs) = (&ranking.configurations[0], &ranking.published_best);
        Some(format!(
            "stage {}, {:.1} times the conventional speed ({}), and the paper's choice ranks {} of {}",
            ranking.stage,
            ours.speed_up,
            match ranking.stability.stable_places {
                0 => "not first with every seed",
                _ => "first with every seed",
            },
            theirs.rank?,
            ranking.configurations.len()
        ))
    });
    let stages = stages.collect::<Option<Vec<_>>>().filter(|stages| !stages.is_empty())?;
    Some(format!("The best for a DragonBall: {}.", stages.join("; ")))
}

fn stability(ranking: &Ranking) -> String {
    let (seeds, leaders) = (ranking.stability.seeds, ranking.stability.leaders);
    let found = match ranking.stability.stable_places {
        0 => "the first place changes".to_owned(),
        places if places == leaders => "their order is stable".to_owned(),
        1 => "the first place is stable, and the second is not".to_owned(),
        places => format!("the first {places} places are stable, and the next is not"),
    };
    format!("With {seeds} seeds for the fastest {leaders}, {found}.")
}

fn best(ranking: &Ranking) -> Finding {
    let describe = |point: &Point| {
        let options =
            ranking.parameters.iter().map(|name| format!("{name}={}", point.options[name]));
        format!("{} ({})", options.collect::<Vec<_>>().join(" "), duration(point.seconds))
    };
    Finding {
        label: format!("Stage {}", ranking.stage),
        text: format!("Best for a DragonBall: {}", describe(&ranking.configurations[0])),
        details: vec![
            stability(ranking),
            format!("The paper's, for an Xtensa: {}", describe(&ranking.published_best)),
        ],
        ..Finding::default()
    }
}

fn table(ranking: &Ranking, top: NonZeroUsize) -> Table {
    let Ranking { stage, device, configurations, parameters, .. } = ranking;
    let line = |point: &Point, role: &str| {
        let rank = point.rank.map(|rank| rank.to_string()).unwrap_or_default();
        let rank = Entry { marks: role.into(), ..Entry::new(rank) };
        let options = parameters.iter().map(|name| point.options[name].clone());
        let speed_up = format!("{:.2}", point.speed_up);
        let by_seed: Vec<_> = point.rank_by_seed.iter().map(ToString::to_string).collect();
        let figures = [grouped(point.cycles), duration(point.seconds), speed_up, by_seed.join(" ")];
        let line = [rank].into_iter().chain(options.chain(figures).map(Entry::new));
        line.collect::<Vec<_>>()
    };
    let fastest = configurations.iter().take(top.get()).map(|point| line(point, ""));
    let others = vec![line(&ranking.published_best, "a"), line(&ranking.conventional, "b")];
    let header =
        ["rank"].iter().chain(parameters).chain(&["cycles", "time", "speed-up", "rank by seed"]);
    let note = |marks: &str, text: &str| Entry { marks: marks.into(), ..Entry::new(text) };
    let mut notes = vec![
        note(
            "a",
            "The paper's best for an Xtensa. It names no order of bits; this is left to right.",
        ),
        note("b", "The conventional configuration, which the speed-ups are against."),
    ];
    if *stage != 2 {
        notes.push(note(
            "",
            "CRT here needs factors that no client has: explore --set crt=none leaves it out.",
        ));
    }
    let count = counted(configurations.len() as u64, "configuration");
    Table {
        caption: format!("Stage {stage}: the fastest of {count} on {device}"),
        label_columns: 1 + parameters.len(),
        header: header.copied().map(Entry::new).collect(),
        groups: vec![fastest.collect(), others],
        notes,
    }
}
