//! Names on the command line that are entries of a gate.

use std::path::{Path, PathBuf};

use bench_gate::check::{Case, Gate};
use bench_io::text::note;
use bench_measure::guest::find_algorithm;

use crate::cli::error::Result;

/// What a name stands for if its entry has several devices or sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Take {
    All,
    /// For a command that looks into one run.
    First,
}

/// The cases that `names` stand for in the gate file at `path`.
pub(super) fn cases(path: &Path, names: &[PathBuf], take: Take) -> Result<Vec<Case>> {
    let gate = Gate::open(Some(path))?;
    let names: Vec<_> = names.iter().map(|name| name.display().to_string()).collect();
    for name in names.iter().filter(|name| find_algorithm(name).is_ok() && gate.lists(name)) {
        note(&format!(
            "note: '{name}' is both an entry of {} and a built-in guest; the entry was taken",
            path.display()
        ));
    }
    if take == Take::All {
        return Ok(gate.named(&names)?.into_cases()?);
    }
    let mut firsts = Vec::new();
    for name in names.chunks(1) {
        let cases = gate.named(name)?.into_cases()?;
        if let [first, second, ..] = &cases[..] {
            note(&format!(
                "note: '{}' stands for {} results, and '{}' was taken; name another in full, such as '{}'",
                name[0],
                cases.len(),
                first.name()?,
                second.name()?
            ));
        }
        firsts.extend(cases.into_iter().next());
    }
    Ok(firsts)
}

/// Without `--gate`, says which of `names` the gate file in this folder lists too.
pub(super) fn note_entries_passed_over(names: &[PathBuf]) {
    let file = Gate::DEFAULT_FILE;
    // A damaged gate file is for `check` to report.
    let Some(gate) =
        Path::new(file).is_file().then(|| Gate::read(Some(file.as_ref())).ok()).flatten()
    else {
        return;
    };
    for path in names {
        let name = path.display().to_string();
        let situation = match find_algorithm(&name) {
            Ok(_) => {
                format!("both a built-in guest and an entry of {file}; the built-in was taken")
            }
            Err(_) if path.exists() => continue,
            Err(_) => format!("an entry of {file}"),
        };
        if gate.lists(&name) {
            note(&format!("note: '{name}' is {situation}. For the entry, add --gate {file}"));
        }
    }
}
