//! Flags that have no effect beside certain others. Scripts have them, so they get only a warning.

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::arguments::is_program;

/// One warning for each flag that does nothing.
pub(super) fn warnings(program: &ArgMatches) -> Vec<String> {
    let Some((command, matches)) = program.subcommand() else { return Vec::new() };
    let given = Given(matches);
    let format = given.values("format").concat();
    let is_table = ["", "table", "text"].contains(&&*format);
    let is_data = ["json", "csv"].contains(&&*format);
    let has_steps = given.has("scripts") || given.has("gate") || given.has("rom");

    // `leakage` draws a program's secrets from it.
    let may_ignore_seed = ["profile", "trace", "debug"].contains(&command) && given.has("seed");

    let with_format = format!("with --format {format}");
    let rules: [(&[&str], bool, &str); 11] = [
        (&["limit"], given.has("update"), "with --update, which checks nothing"),
        (
            &["cache", "no_cache", "jobs", "engine"],
            given.has("merge"),
            "with --merge, which runs nothing",
        ),
        (&["format"], given.has("shard") && format != "json", "with --shard; give it to the merge"),
        (&["top"], given.has("shard"), "with --shard; give it to the merge"),
        (&["top"], command == "explore" && is_data && !given.has("out"), &with_format),
        (&["top"], command == "leakage" && !is_table, &with_format),
        (&["top", "by"], command == "profile" && !is_table, &with_format),
        (&["top"], !given.values("annotate").is_empty(), "when --annotate names its functions"),
        (&["step_limit"], !has_steps, "without --rom"),
        (&["size"], command == "survey" && given.times_no_message(), "on these operations"),
        (&["seed"], may_ignore_seed && given.names_only_programs(), "on a program"),
    ];
    let mut warnings = Vec::new();
    for (flags, _, circumstance) in rules.into_iter().filter(|&(_, applies, _)| applies) {
        let idle = flags.iter().filter(|flag| given.has(flag)).map(|flag| flag.replace('_', "-"));
        warnings.extend(idle.map(|flag| format!("--{flag} has no effect {circumstance}")));
    }
    warnings
}

struct Given<'a>(&'a ArgMatches);

impl Given<'_> {
    /// Whether the command has this flag, and it was typed.
    fn has(&self, id: &str) -> bool {
        self.0.ids().any(|known| known == id)
            && self.0.value_source(id) == Some(ValueSource::CommandLine)
    }

    /// Those that were typed, in lower case.
    fn values(&self, id: &str) -> Vec<String> {
        let typed = self.has(id).then(|| self.0.get_raw(id)).flatten().into_iter().flatten();
        typed.map(|value| value.to_string_lossy().trim().to_lowercase()).collect()
    }

    fn names_only_programs(&self) -> bool {
        let names = self.has("names").then(|| self.0.get_raw("names")).flatten();
        names.is_some_and(|mut names| names.all(|name| is_program(name.as_ref())))
    }

    fn times_no_message(&self) -> bool {
        let is_of_keys = |name: &String| ["keypair", "encaps", "decaps"].contains(&&**name);
        self.has("operation") && self.values("operation").iter().all(is_of_keys)
    }
}
