//! The cycles of functions, and the names by which two runs' functions are paired.

use std::collections::{BTreeMap, BTreeSet};

/// The cycles that a function or an OS call takes itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionCycles {
    pub name: String,
    /// Its source file, which tells static functions of one name apart.
    pub file: Option<String>,
    pub cycles: u64,
}

/// A name for each function of two runs, which is the same for those that correspond: `mix`, or
/// `mix (b.c)` if either run has that name in several files.
pub fn paired_names(both: [&[FunctionCycles]; 2]) -> [Vec<String>; 2] {
    let mut files = BTreeMap::<&str, [BTreeSet<&str>; 2]>::new();
    for (side, functions) in both.into_iter().enumerate() {
        for FunctionCycles { name, file, .. } in functions {
            files.entry(name).or_default()[side].extend(file.as_deref());
        }
    }
    let name = |FunctionCycles { name, file, .. }: &FunctionCycles| match (file, &files[&**name]) {
        (Some(file), sides) if sides.iter().any(|side| side.len() > 1) => {
            format!("{name} ({})", distinct_ending(file, sides))
        }
        _ => name.clone(),
    };
    both.map(|functions| functions.iter().map(name).collect())
}

/// The shortest end of `path` that fits at most one path on each side. Two versions of a program
/// often lie in different folders.
pub fn distinct_ending<'a>(path: &'a str, sides: &[BTreeSet<&str>; 2]) -> &'a str {
    let endings = path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]);
    let is_distinct = |ending: &&str| {
        let fits = |other: &&&str| std::path::Path::new(other).ends_with(ending);
        sides.iter().all(|side| side.iter().filter(fits).count() <= 1)
    };
    endings.into_iter().find(is_distinct).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_only_as_far_as_it_tells_functions_apart() {
        let run = |functions: &[(&str, &str)]| {
            let function = |&(name, file): &(&str, &str)| FunctionCycles {
                name: name.into(),
                file: Some(file.into()),
                cycles: 1,
            };
            functions.iter().map(function).collect::<Vec<_>>()
        };
        let old = run(&[("main", "old/main.c"), ("mix", "old/b.c"), ("f", "old/x/u.c")]);
        let new = run(&[
            ("main", "new/start.c"),
            ("mix", "new/a.c"),
            ("mix", "new/b.c"),
            ("f", "new/x/u.c"),
            ("f", "new/y/u.c"),
        ]);
        let [old, new] = paired_names([&old, &new]);
        assert_eq!(old, ["main", "mix (b.c)", "f (x/u.c)"]);
        assert_eq!(new, ["main", "mix (a.c)", "mix (b.c)", "f (x/u.c)", "f (y/u.c)"]);
    }
}
