//! What a report says of this program and of the command that made it.

use bench_replay::analysis::Commit;

/// Nothing, if the sources came with no record of their commit.
pub(crate) fn commit() -> Option<Commit> {
    let (hash, modified) = (env!("BENCH_RUNNER_COMMIT"), env!("BENCH_RUNNER_MODIFIED"));
    (!hash.is_empty()).then(|| Commit { hash, modified: modified == "true" })
}

/// ` --name VALUE` for each value, quoted where a POSIX shell needs that.
pub(crate) fn flag(name: &str, values: impl IntoIterator<Item = impl ToString>) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./=,:+".contains(letter);
    let written = values.into_iter().map(|value| match value.to_string() {
        text if text.starts_with('-') => format!(" --{name}={}", quoted(&text)),
        text if !text.is_empty() && text.chars().all(is_plain) => format!(" --{name} {text}"),
        text => format!(" --{name} {}", quoted(&text)),
    });
    written.collect()
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_values_that_need_quotes_get_them() {
        assert_eq!(flag("x", ["a/b", "Jo's Palm", "-1"]), r" --x a/b --x 'Jo'\''s Palm' --x='-1'");
    }
}
