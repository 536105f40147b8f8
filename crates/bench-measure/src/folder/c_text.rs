//! What can be learnt from C without compiling it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use bench_io::files::with_line_feeds;

/// A source or a header, without its comments.
#[derive(Clone, Debug, Default)]
pub(super) struct CText(String);

/// An `#include`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Include {
    pub(super) name: String,
    /// Whether it stands inside an `#if`, other than the file's own guard.
    pub(super) is_conditional: bool,
}

impl CText {
    /// A file that cannot be read is empty here. The compiler will complain of it.
    pub(super) fn read(path: &Path) -> Self {
        let bytes = path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default();
        Self::new(&with_line_feeds(&String::from_utf8_lossy(&bytes)))
    }

    pub(super) fn new(text: &str) -> Self {
        let (mut kept, mut rest) = (String::new(), text.trim_start_matches('\u{FEFF}'));
        while let Some((before, after)) = rest.split_once('/') {
            kept.push_str(before);
            rest = if let Some(comment) = after.strip_prefix('*') {
                kept.push(' ');
                comment.split_once("*/").map_or("", |(_, after)| after)
            } else if after.starts_with('/') {
                &after[after.find('\n').unwrap_or(after.len())..]
            } else {
                kept.push('/');
                after
            };
        }
        Self(kept + rest)
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// Each directive's name, and the rest of its line.
    pub(super) fn directives(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().filter_map(|line| {
            let (name, rest) = split_word(line.trim_start().strip_prefix('#')?.trim_start());
            Some((name, rest.trim()))
        })
    }

    /// Each macro's name, and what follows it.
    pub(super) fn macros(&self) -> impl Iterator<Item = (&str, &str)> {
        self.directives().filter(|(name, _)| *name == "define").map(|(_, rest)| split_word(rest))
    }

    pub(super) fn includes(&self) -> Vec<Include> {
        let mut first = self.directives();
        let has_guard = matches!(
            (first.next(), first.next()),
            (Some(("ifndef", guard)), Some(("define", defined))) if split_word(defined).0 == guard
        );
        let (mut depth, mut found) = (-i32::from(has_guard), Vec::new());
        for (directive, rest) in self.directives() {
            match (directive, rest.strip_prefix(['"', '<'])) {
                ("if" | "ifdef" | "ifndef", _) => depth += 1,
                ("endif", _) => depth -= 1,
                ("include", Some(quoted)) => found.push(Include {
                    name: quoted.split(['"', '>']).next().unwrap_or_default().to_owned(),
                    is_conditional: depth > 0,
                }),
                _ => {}
            }
        }
        found
    }

    /// Whatever may name a file for the compiler or the assembler to read.
    pub(super) fn named_files(&self) -> Vec<String> {
        let computed = self.macros().map(|(_, value)| value.trim().trim_matches(['"', '<', '>']));
        let embedded = [".incbin", ".include"].into_iter().flat_map(|directive| {
            let quoted = self.0.split(directive).skip(1).filter_map(|rest| rest.split('"').nth(1));
            quoted.map(|name| name.trim_end_matches('\\'))
        });
        let others = computed.filter(|name| name.ends_with(".h")).chain(embedded);
        self.includes().into_iter().map(|it| it.name).chain(others.map(str::to_owned)).collect()
    }

    /// For each `function(...)`, what stands between the brackets, and what follows them.
    pub(super) fn uses<'a>(
        &'a self,
        function: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let starts = self.0.match_indices(function).map(|(start, _)| start);
        starts.filter(|&start| !self.0[..start].ends_with(is_in_word)).filter_map(move |start| {
            let rest = self.0[start + function.len()..].trim_start().strip_prefix('(')?;
            rest.split_once(')').map(|(inside, after)| (inside, after.trim_start()))
        })
    }

    pub(super) fn mentions(&self, function: &str) -> bool {
        self.uses(function).next().is_some()
    }

    pub(super) fn defines(&self, function: &str) -> bool {
        self.uses(function).any(|(_, after)| after.starts_with('{'))
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()))
}

/// What these files include, at any remove, and `folder` does not have.
pub(super) fn outside_includes(folder: &Path, files: &[PathBuf]) -> Vec<Include> {
    let mut pending: Vec<_> = files.iter().map(|file| (folder.join(file), false)).collect();
    let (mut seen, mut outside) = (BTreeSet::new(), Vec::new());
    while let Some((file, is_under_if)) = pending.pop() {
        if !seen.insert((file.canonicalize().ok(), is_under_if)) {
            continue;
        }
        for Include { name, is_conditional } in CText::read(&file).includes() {
            let is_conditional = is_conditional || is_under_if;
            let places = [file.with_file_name(&name), folder.join(&name)];
            match places.into_iter().find(|place| place.is_file()) {
                Some(header) => pending.push((header, is_conditional)),
                None => outside.push(Include { name, is_conditional }),
            }
        }
    }
    outside
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_include_under_a_guard_is_not_conditional() {
        let text = "\u{FEFF}// é\r\n#ifndef A_H\r\n# define A_H\r\n#include<a/b.h>\r\n/* \n#include \
                    \"c.h\" */\n#if X\n  #  include \"d.h\" // e.h\n#endif\n#endif";
        let found = CText::new(text).includes();
        let found: Vec<_> = found.iter().map(|it| (&*it.name, it.is_conditional)).collect();
        assert_eq!(found, [("a/b.h", false), ("d.h", true)]);
    }

    #[test]
    fn a_definition_is_told_from_a_call_and_from_a_longer_name() {
        let text = CText::new("int f (int a) /* */\n{ g(a / 2); }\nvoid my_h(void) {} // i()");
        assert!(text.defines("f") && text.mentions("g") && !text.defines("g"));
        assert!(!text.mentions("h") && !text.mentions("i"));
    }
}
