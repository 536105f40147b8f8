//! The section that says what made a report.

use bench_report::document::{Block, Finding};

use crate::analysis::{Program, Provenance};

/// Without `with_guests` it is a few lines, as a terminal wants.
pub(super) fn section(provenance: &Provenance, with_guests: bool) -> Vec<Block> {
    let Provenance { command, commit, timing_model, guests, originals } = provenance;
    let commit = match commit {
        Some(commit) if commit.modified => format!("commit {}, with local changes", commit.hash),
        Some(commit) => format!("commit {}", commit.hash),
        None => "built from sources that name no commit".to_owned(),
    };
    let mut facts = vec![
        fact("Command", command.clone()),
        fact("Version", format!("bench-runner {}, {commit}", bench_io::VERSION)),
        fact("Timing model", timing_model.clone()),
    ];
    let mut compilers: Vec<_> = guests.iter().map(|guest| &*guest.compiler).collect();
    compilers.sort_unstable();
    compilers.dedup();
    let usual = usual_flags(guests);
    if !guests.is_empty() {
        facts.extend([fact("Compiler", compilers.join(", ")), fact("Flags", usual.join(" "))]);
    }
    facts.extend(originals.iter().map(|file| fact(file.file, format!("SHA-256 {}", file.sha256))));

    let mut blocks = vec![
        Block::Section("How to reproduce this report".into(), "reproduce"),
        Block::Findings(facts),
    ];
    if with_guests && !guests.is_empty() {
        blocks.push(Block::Subsection("The SHA-256 of each guest".into()));
        blocks.push(Block::Findings(guests.iter().map(|image| guest(image, &usual)).collect()));
    } else if !guests.is_empty() {
        let text = "The JSON, HTML, Markdown and LaTeX formats give each guest's hash and flags.";
        blocks.push(Block::Paragraph(text.into()));
    }
    blocks
}

fn fact(label: &str, text: String) -> Finding {
    Finding { label: label.into(), text, ..Finding::default() }
}

/// Those that over half of the guests have, in their order.
fn usual_flags(guests: &[Program]) -> Vec<&str> {
    let mut usual = Vec::new();
    for flag in guests.iter().flat_map(|guest| guest.flags.split(' ')) {
        let users = guests.iter().filter(|guest| guest.flags.split(' ').any(|own| own == flag));
        if !usual.contains(&flag) && 2 * users.count() > guests.len() {
            usual.push(flag);
        }
    }
    usual
}

fn guest(program: &Program, usual: &[&str]) -> Finding {
    let own: Vec<_> = program.flags.split(' ').collect();
    let difference = |lead: &str, these: &[&str], others: &[&str]| {
        let flags: Vec<_> = these.iter().filter(|flag| !others.contains(flag)).copied().collect();
        (!flags.is_empty()).then(|| format!("{lead} {}", flags.join(" ")))
    };
    let details = [difference("Also with", &own, usual), difference("Without", usual, &own)];
    let names: Vec<_> = program.benchmarks.iter().map(String::as_str).collect();
    let details = details.into_iter().flatten().collect();
    Finding { details, ..fact(&names.join(", "), program.sha256.clone()) }
}
