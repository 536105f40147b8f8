//! From a manifest's steps to the driver's calls.

use bench_guest::catalogue::{Algorithm, Kind, Options, Value, Variant};
use bench_io::text::suggestion;
use bench_oracle::Inputs;

use super::format::{Manifest, RESULT, Step, plain};
use crate::error::{CallError, ManifestError, Result};
use crate::guest::binding::{
    ALGORITHM_OPTION, Argument, Call, Linkage, Phase, Request, Returns, Section, Slot,
};

/// The driver has a `TRAP` for each of these.
const LAST_SYSTEM_FUNCTION: u16 = 127;

const SLOTS: [(&str, Slot); 6] = [
    ("key", Slot::Key),
    ("iv", Slot::Iv),
    ("extra", Slot::Extra),
    ("message", Slot::Message),
    ("output", Slot::Output),
    ("result", Slot::Result),
];

/// The calls whose conditions hold.
pub(super) fn select(
    manifest: &Manifest,
    request: &Request,
    linkage: Linkage,
) -> Result<Vec<Call>, ManifestError> {
    let reader = Reader { manifest, request, linkage };
    let options = &request.inputs.options;
    let steps = manifest.steps().filter(|(.., step)| step.when.holds(options));
    let mut calls = steps.map(|step| reader.call(step)).collect::<Result<Vec<_>, _>>()?;
    if request.message_bytes == 0 {
        calls.iter_mut().filter(|call| call.gives_result()).for_each(call_once_with_nothing);
    }

    let timed = |slot| calls.iter().any(|call| call.section == Section::Timed && call.takes(slot));
    let is_operation = request.algorithm.kind == Kind::Operation;
    let has_result = calls.iter().filter(|call| call.gives_result()).any(|call| {
        call.section == Section::Timed || is_operation && call.section == Section::AfterSample
    });
    let wanted = [
        ("message", !is_operation && !timed(Slot::Message)),
        ("result", request.algorithm.result_bytes > 0 && !has_result),
    ];
    match wanted.into_iter().find(|&(_, is_missing)| is_missing) {
        Some((buffer, _)) => Err(ManifestError::UnusedBuffer { buffer, options: options.clone() }),
        None => Ok(calls),
    }
}

/// An empty message has no pieces, but it has a result.
fn call_once_with_nothing(call: &mut Call) {
    for argument in &mut call.arguments {
        match argument {
            Argument::PieceWord => *argument = Argument::Word(0),
            Argument::PieceLong => *argument = Argument::Long(0),
            _ => {}
        }
    }
}

/// Reads every step that this algorithm can reach, whatever its other options.
pub(super) fn check(
    manifest: &Manifest,
    algorithm: &Algorithm,
    linkage: Linkage,
) -> Result<(), ManifestError> {
    if let Some((name, _)) = SLOTS.iter().find(|(name, _)| manifest.buffers.contains_key(*name)) {
        return Err(ManifestError::ReservedBuffer(name));
    }
    let inputs = Inputs { options: algorithm.default_options(), ..Inputs::default() };
    let request =
        Request { algorithm, variant: Variant::Original, inputs: &inputs, message_bytes: 0 };
    let reader = Reader { manifest, request: &request, linkage };
    let is_for_others = |step: &Step| {
        let mut entries = step.when.entries();
        entries
            .any(|(option, values)| option == ALGORITHM_OPTION && !values.contains(&algorithm.name))
    };
    let mut steps = manifest.steps().filter(|(.., step)| !is_for_others(step));
    steps.try_for_each(|step| reader.call(step).map(drop))?;
    select(manifest, &request, linkage).map(drop)
}

struct Reader<'a> {
    manifest: &'a Manifest,
    request: &'a Request<'a>,
    linkage: Linkage,
}

impl Reader<'_> {
    fn call(
        &self,
        (key, section, phase, step): (&'static str, Section, Phase, &Step),
    ) -> Result<Call, ManifestError> {
        let name = match (step.function, &step.store) {
            (Some(function), None) => format!("function {function} under `{key}`"),
            (None, Some(place)) => format!("the store to '{place}' under `{key}`"),
            _ => return Err(ManifestError::StepWithoutAction { key }),
        };
        let in_call = |problem| ManifestError::Call { call: name.clone(), problem };
        let arguments = self.arguments(step).map_err(in_call)?;
        let status_mask = step.status.map_or(0, |status| status as u16);
        let mut call = Call {
            name: name.clone(),
            section,
            phase,
            function: step.function,
            status_mask,
            arguments,
            returns: self.returns(step).map_err(in_call)?,
        };

        let has_message = call.function.is_some() && call.takes(Slot::Message);
        let is_whole =
            step.arguments.iter().any(|argument| plain(argument).ends_with("message-length"));
        if has_message && !is_whole && !call.is_piecewise() {
            if step.piece_bytes.or(self.manifest.piece_bytes).is_none() {
                return Err(ManifestError::MessageWithoutLength { call: call.name });
            }
            // The driver puts each piece's length somewhere. Behind the arguments it does no harm.
            call.arguments.push(Argument::PieceWord);
        }
        if has_message && section != Section::Timed {
            Err(in_call(CallError::UntimedMessage))
        } else if call.is_piecewise() && (!has_message || call.takes(Slot::Result)) {
            Err(in_call(CallError::MisplacedLength))
        } else if call.returns == Some(Returns::ResultLength) && !call.takes(Slot::Result) {
            Err(in_call(CallError::LengthWithoutResult))
        } else if call.carried_result().is_some() && call.returns != Some(Returns::Result) {
            Err(in_call(CallError::CarriedWithoutReturn))
        } else {
            Ok(call)
        }
    }

    fn returns(&self, step: &Step) -> Result<Option<Returns>, CallError> {
        let Some(name) = step.returns.as_deref().map(plain) else { return Ok(None) };
        if step.function.is_some() && name == RESULT {
            return match self.request.algorithm.result_bytes {
                1..=4 => Ok(Some(Returns::Result)),
                bytes => Err(CallError::ResultOutsideRegister { bytes }),
            };
        }
        if step.function.is_none() || name == "null" || self.pointer(&name).is_ok() {
            return Err(CallError::MisplacedReturn);
        }
        let pointer = self.manifest.returned_pointer(&name);
        Ok(Some(pointer.map_or(Returns::ResultLength, Returns::Pointer)))
    }

    fn arguments(&self, step: &Step) -> Result<Vec<Argument>, CallError> {
        let is_system = self.linkage == Linkage::System;
        let last = if is_system { LAST_SYSTEM_FUNCTION } else { i16::MAX as u16 };
        let mut arguments = match (step.function, &step.store) {
            (_, Some(place)) => vec![self.pointer(&plain(place))?],
            (Some(function), _) if (1..=last).contains(&function) => {
                is_system.then_some(Argument::Reference).into_iter().collect()
            }
            _ => return Err(CallError::FunctionNumber { last }),
        };
        for text in &step.arguments {
            arguments.extend(self.argument(&plain(text), step)?);
        }
        Ok(arguments)
    }

    fn argument(&self, text: &str, step: &Step) -> Result<Vec<Argument>, CallError> {
        let sized = |value, bits: u32| {
            let number = self.number(value)?;
            let fits = (-1 << (bits - 1)..1 << bits).contains(&number);
            fits.then_some(number)
                .ok_or_else(|| CallError::Overflow { number, argument: text.to_owned() })
        };
        Ok(vec![match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["null"] => Argument::Long(0),
            ["word", "length"] => Argument::PieceWord,
            ["long", "length"] => Argument::PieceLong,
            ["long", RESULT] => Argument::CarriedLong(step.initial_result),
            ["word", RESULT] => Argument::CarriedWord(step.initial_result as u16),
            // A byte lies at the even address of its word.
            ["byte", value] => Argument::Word((sized(value, 8)? << 8) as u16),
            ["word", value] => Argument::Word(sized(value, 16)? as u16),
            ["long", value] => Argument::Long(sized(value, 32)? as u32),
            ["double", value] => {
                let number: f64 =
                    value.parse().map_err(|_| CallError::NotANumber(value.to_owned()))?;
                let halves = [(number.to_bits() >> 32) as u32, number.to_bits() as u32];
                return Ok(halves.map(Argument::Long).into());
            }
            ["operand", number] => {
                self.operand(number).ok_or_else(|| CallError::NoSuchOperand(text.to_owned()))?
            }
            _ => match self.manifest.returned_pointer(text) {
                Some(index) => Argument::Returned(index),
                None => self.pointer(text)?,
            },
        }])
    }

    /// The width of each number in the key of a modular operation.
    fn operand_bytes(&self) -> Option<usize> {
        match self.request.inputs.options.0.get("bits")? {
            &Value::Number(bits) => Some(bits.div_ceil(8) as usize),
            _ => None,
        }
    }

    fn operand(&self, number: &str) -> Option<Argument> {
        let (width, key) = (self.operand_bytes()?, &self.request.inputs.key);
        let start = usize::from(number.parse::<u8>().ok()?.checked_sub(1)?) * width;
        // There is no key while the manifest is only being checked.
        let fits = key.is_empty() || start + width <= key.len();
        fits.then_some(Argument::Field(Slot::Key, start.try_into().ok()?))
    }

    /// `context` or `context+4`.
    fn pointer(&self, text: &str) -> Result<Argument, CallError> {
        let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
        let own = self.manifest.buffers.keys().enumerate();
        let known = SLOTS.into_iter().chain(own.map(|(index, name)| (&**name, Slot::Own(index))));
        let Some((_, slot)) = known.clone().find(|(known, _)| *known == name.trim()) else {
            let hint = suggestion(name, known.map(|(name, _)| name));
            return Err(CallError::UnknownBuffer { argument: text.to_owned(), hint });
        };
        let Request { algorithm, inputs, .. } = self.request;
        let size = match slot {
            Slot::Key => algorithm.key_length(&inputs.options),
            Slot::Iv => algorithm.iv_bytes,
            _ => self.manifest.buffers.get(name.trim()).map_or(1, |size| size.get().into()),
        };
        match integer(offset.trim()).and_then(|offset| u16::try_from(offset).ok()) {
            Some(0) => Ok(Argument::Pointer(slot)),
            Some(offset) if u32::from(offset) < size => Ok(Argument::Field(slot, offset)),
            _ => Err(CallError::OutsideBuffer(text.to_owned())),
        }
    }

    fn number(&self, name: &str) -> Result<i64, CallError> {
        let Inputs { key, iv, extra, options } = self.request.inputs;
        let lengths = [
            ("key-length", key.len()),
            ("iv-length", iv.len()),
            ("extra-length", extra.len()),
            ("message-length", self.request.message_bytes as usize),
        ];
        let operand = self.operand_bytes().map(|bytes| ("operand-length", bytes));
        let lengths: Vec<_> = lengths.into_iter().chain(operand).collect();
        let length = lengths.iter().find(|(known, _)| *known == name).map(|found| found.1 as i64);
        if let Some(number) = integer(name).or(length) {
            return Ok(number);
        }
        self.option(options, name)?.ok_or_else(|| {
            let known =
                lengths.iter().map(|known| known.0).chain(options.0.keys().map(String::as_str));
            CallError::UnknownValue { name: name.to_owned(), hint: suggestion(name, known) }
        })
    }

    fn option(&self, options: &Options, name: &str) -> Result<Option<i64>, CallError> {
        let Some(value) = options.0.get(name) else { return Ok(None) };
        match (
            self.manifest.values.get(name).and_then(|numbers| numbers.get(&value.to_string())),
            value,
        ) {
            (Some(&number), _) => Ok(Some(number)),
            (None, &Value::Number(number)) => Ok(Some(number.into())),
            (None, _) => {
                Err(CallError::UnmappedValue { option: name.to_owned(), value: value.clone() })
            }
        }
    }
}

fn integer(text: &str) -> Option<i64> {
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |digits| i64::from_str_radix(digits, 16))
        .ok()
}
