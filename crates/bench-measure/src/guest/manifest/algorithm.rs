//! The catalogue entry that a manifest's library would have: the options and answers left to it.

use std::collections::BTreeSet;

use bench_guest::catalogue::{Algorithm, Computes, Description, OptionSpec, Value, Variant};
use bench_io::text::suggestion;
use palmos_hle::Database;

use super::format::{Manifest, plain};
use crate::error::{ManifestError, Result};
use crate::guest::binding::{ALGORITHM_OPTION, Linkage};

pub(super) fn describe(
    manifest: &Manifest,
    name: &str,
    database: &Database,
    linkage: Linkage,
) -> Result<Algorithm, ManifestError> {
    let mut algorithm = general(manifest, name)?;
    algorithm.title = format!("{} from {}", algorithm.title, database.name);
    check_option_names(manifest)?;
    let block = algorithm.block_bytes;
    if manifest.piece_sizes().any(|piece| !u32::from(piece.get()).is_multiple_of(block)) {
        return Err(ManifestError::PartialBlock { algorithm: name.to_owned(), block });
    }

    let usual = algorithm.default_options();
    let mentioned = mentioned_options(manifest);
    let keeps = |option: &str| match option {
        "alignment" => true,
        "link" => linkage == Linkage::System,
        "key-bytes" => mentioned.contains("key-length") || mentioned.contains(option),
        "associated-bytes" => mentioned.contains("extra-length") || mentioned.contains(option),
        "bits" => mentioned.contains("operand-length") || mentioned.contains(option),
        _ => mentioned.contains(option),
    };
    algorithm.options.retain(|option, spec| keeps(option) || !spec.same_output);
    for (option, spec) in &mut algorithm.options {
        match manifest.values.get(option) {
            Some(table) => {
                restrict(spec, table.keys().filter_map(|word| spec.parse(word)).collect())
            }
            None if !keeps(option) => restrict(spec, vec![spec.default_value()]),
            None => {}
        }
    }
    algorithm.options.insert(ALGORITHM_OPTION.into(), choice_of_algorithm(manifest, name));

    let (specs, multiple) = (&algorithm.options, usize::from(manifest.length_multiple.get()));
    let allows =
        |option: &str, value: &Value| specs.get(option).is_none_or(|spec| spec.allows(value));
    // The catalogue's answers assume its own defaults, such as ECB, which the library may lack.
    let has_default = |(option, value): (&String, &Value)| {
        let is_length = matches!(&**option, "key-bytes" | "associated-bytes");
        is_length || specs.get(option).is_none_or(|spec| spec.same_output || spec.allows(value))
    };
    algorithm.answers.retain(|answer| {
        let mut assumed = usual.0.iter().filter(|(option, _)| !answer.set.0.contains_key(*option));
        (manifest.answers.contains(answer) || assumed.all(has_default))
            && answer.set.0.iter().all(|(option, value)| allows(option, value))
            && allows("key-bytes", &Value::Number(answer.key.len() as u32))
            && allows("associated-bytes", &Value::Number(answer.extra.len() as u32))
            && answer.input.len().is_multiple_of(multiple)
    });
    Ok(algorithm)
}

/// The algorithm with all its options, and the manifest's answers.
fn general(manifest: &Manifest, name: &str) -> Result<Algorithm, ManifestError> {
    let computes = manifest.shape.map_or_else(|| Computes::Like(name.to_owned()), Computes::Other);
    let mut description = Description::new(name, Variant::Original, computes);
    description.answers = manifest.answers.clone();
    Ok(description.algorithm()?)
}

fn choice_of_algorithm(manifest: &Manifest, chosen: &str) -> OptionSpec {
    let mut spec = OptionSpec::default();
    spec.help = "which of the library's algorithms to run".into();
    spec.values = manifest.algorithms.iter().cloned().map(Value::Word).collect();
    spec.default = Some(Value::Word(chosen.to_owned()));
    spec
}

/// Keeps the default if it is among `values`.
fn restrict(spec: &mut OptionSpec, values: Vec<Value>) {
    spec.default = Some(spec.default_value()).filter(|default| values.contains(default));
    (spec.values, spec.range) = (values, None);
}

/// The names that the calls depend on. An option that is not among them cannot be changed.
fn mentioned_options(manifest: &Manifest) -> BTreeSet<String> {
    let steps = || manifest.steps().map(|(.., step)| step);
    let arguments = steps().flat_map(|step| &step.arguments);
    let in_arguments = arguments.filter_map(|argument| argument.split_whitespace().nth(1));
    let in_conditions = steps().flat_map(|step| step.when.entries().map(|(option, _)| option));
    in_arguments.map(plain).chain(in_conditions).chain(manifest.values.keys().cloned()).collect()
}

/// Each option and value that the manifest names must belong to one of its algorithms.
fn check_option_names(manifest: &Manifest) -> Result<(), ManifestError> {
    let mut specs = vec![(ALGORITHM_OPTION.to_owned(), choice_of_algorithm(manifest, ""))];
    for name in &manifest.algorithms {
        specs.extend(general(manifest, name)?.options);
    }
    let tables = manifest.values.iter();
    let tables = tables.map(|(option, table)| (option.clone(), table.keys().cloned().collect()));
    for (option, values) in
        tables.chain(manifest.conditions().flat_map(|condition| condition.entries()))
    {
        let fitting: Vec<_> = specs.iter().filter(|(name, _)| *name == option).collect();
        let Some((_, first)) = fitting.first() else {
            let hint = suggestion(&option, specs.iter().map(|(name, _)| name.as_str()));
            return Err(ManifestError::UnknownOption { option, hint });
        };
        let is_known =
            |value: &&String| fitting.iter().any(|(_, spec)| spec.parse(value).is_some());
        let unknown = values.iter().find(|value| !is_known(value));
        if let Some(value) = unknown.map(String::as_str).or(values.is_empty().then_some("")) {
            let (value, choices) = (value.to_owned(), first.choices());
            return Err(ManifestError::BadOptionValue { option, value, choices });
        }
    }
    Ok(())
}
