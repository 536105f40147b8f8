//! Completes an algorithm's entry, and checks that it is consistent.

use std::collections::{BTreeMap, BTreeSet};

use super::{Algorithm, EntryError, Kind, OPTION_SLOTS, OptionSpec, Value, Variant};

/// Fills in what an entry leaves to its model, its family and its kind.
pub(super) fn complete(
    algorithm: &mut Algorithm,
    earlier: &[Algorithm],
    family_options: &BTreeMap<String, OptionSpec>,
) -> Result<(), EntryError> {
    let mut options = common_options(algorithm);
    options.extend(family_options.clone());
    if let Some(like) = &algorithm.like {
        let model = earlier.iter().find(|model| model.name == *like);
        let model = model.ok_or_else(|| EntryError::NoEarlierEntry(like.clone()))?;
        options.extend(model.options.clone());
        if algorithm.images.is_empty() {
            algorithm.images = model.images.clone();
        }
    }
    options.append(&mut algorithm.options);
    algorithm.options = options;
    if algorithm.kind == Kind::Block {
        algorithm.iv_bytes = algorithm.block_bytes;
    }

    for image in algorithm.images.iter_mut().filter(|image| image.name.is_empty()) {
        image.name = match image.variant {
            Variant::Paper => algorithm.name.clone(),
            variant => format!("{}-{variant}", algorithm.name),
        };
    }
    for answer in algorithm.answers.iter_mut().filter(|answer| answer.input.is_empty()) {
        answer.input = vec![0; answer.output.len()];
    }
    Ok(())
}

/// The options that the harness itself acts on.
pub(super) fn common_options(algorithm: &Algorithm) -> BTreeMap<String, OptionSpec> {
    let kind = algorithm.kind;
    let link = "call a system library through traps, or link it into the driver";
    let mut options = vec![("link", OptionSpec::words(link, &["library", "bundled"]))];
    if kind != Kind::Operation {
        options.push(("alignment", OptionSpec::words("the message's address", &["even", "odd"])));
    }
    if kind.is_cipher() {
        options.push(("direction", OptionSpec::words("what is timed", &["encrypt", "decrypt"])));
    }
    if kind == Kind::Block {
        options.extend(mode_options(8 * algorithm.block_bytes));
    }
    if kind == Kind::Aead {
        let help = "the length of the associated data".into();
        let spec = OptionSpec { help, range: Some([0, 16_384]), ..OptionSpec::default() };
        options.push(("associated-bytes", spec));
    }
    options.into_iter().map(|(name, spec)| (name.to_owned(), spec)).collect()
}

/// The slots and the order of the modes are those of `block/modes.h`.
fn mode_options(block_bits: u32) -> [(&'static str, OptionSpec); 2] {
    let help = "the mode of operation; ofb is ISO 10116's, ofb-fips is FIPS 81's";
    let modes = OptionSpec::words(help, &["ecb", "cbc", "cfb", "ofb", "ofb-fips"]);
    let narrower = [64, 32, 16, 8].into_iter().filter(|&bits| bits < block_bits);
    let widths = narrower.filter(|&bits| block_bits.is_multiple_of(bits));
    let feedback = OptionSpec {
        help: "the width of a step of cfb or ofb".into(),
        values: [block_bits].into_iter().chain(widths).map(Value::Number).collect(),
        slot: Some(14),
        ..OptionSpec::default()
    };
    let mode = OptionSpec { slot: Some(15), same_output: false, ..modes };
    [("mode", mode), ("feedback-bits", feedback)]
}

pub(super) fn check(algorithm: &Algorithm) -> Result<(), EntryError> {
    let mut slots = BTreeSet::new();
    for (name, spec) in &algorithm.options {
        if !spec.allows(&spec.default_value()) {
            return Err(EntryError::BadDefault(name.clone()));
        }
        if spec.slot.is_some_and(|slot| usize::from(slot) >= OPTION_SLOTS || !slots.insert(slot)) {
            return Err(EntryError::BadSlot(name.clone()));
        }
    }
    let conditions = algorithm.images.iter().map(|image| &image.when);
    let conditions = conditions.chain(algorithm.refusals.iter().map(|refusal| &refusal.when));
    let settings = algorithm.answers.iter().map(|answer| &answer.set);
    for (name, value) in conditions.chain(settings).flat_map(|options| &options.0) {
        if !algorithm.options.get(name).is_some_and(|spec| spec.allows(value)) {
            return Err(EntryError::UnknownSetting(name.clone(), value.clone()));
        }
    }
    if algorithm.images.is_empty() || algorithm.block_bytes == 0 {
        return Err(EntryError::Incomplete);
    }
    for image in algorithm.images.iter().filter(|image| image.variant == Variant::Paper) {
        if image.long_int || !image.flags.is_empty() {
            return Err(EntryError::OwnPaperFlags(image.name.clone()));
        }
    }
    let has_own = algorithm.distinct_variants().contains(&Variant::ConstantTime);
    for image in algorithm.images.iter().filter(|image| image.constant_time) {
        if image.variant != Variant::Tuned || has_own {
            return Err(EntryError::MisplacedConstantTime(image.name.clone()));
        }
    }
    for answer in &algorithm.answers {
        let ciphertext = if algorithm.kind.is_cipher() { answer.input.len() } else { 0 };
        if answer.output.len() != ciphertext || answer.output.len() + answer.result.len() == 0 {
            return Err(EntryError::BadTestVector(answer.source.clone()));
        }
    }
    Ok(())
}
