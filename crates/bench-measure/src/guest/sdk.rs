//! Libraries that implement `guest.h`: the built-in ones, and those from `bench-runner build`.

use std::sync::Arc;

use bench_guest::catalogue::{Algorithm, Kind, OPTION_SLOTS, Options};
use bench_guest::image::Image;
use palmos_hle::{Database, FourCc};
use sha2::{Digest, Sha256};

use self::Argument::{Length, Long, PieceLong, Pointer, Reference, Word};
use super::binding::{
    Argument, Binding, Buffer, Call, Code, Linkage, Phase, Request, Section, Slot,
};
use crate::error::{RequestError, Result, RunError};

const CONTEXT: Argument = Pointer(Slot::Own(0));
const PARAMETERS: Argument = Pointer(Slot::Own(1));

/// The guest's functions, as numbered by the dispatch table in `library.S`.
const FUNCTIONS: [&str; 8] =
    ["prepare", "setup", "process", "operate", "finish", "report", "release", "process_whole"];
const FIRST_FUNCTION: u16 = 5;

/// Binds the built-in image that the variant and the options choose.
pub(super) fn bind_built_in(request: &Request) -> Result<Binding> {
    let Request { algorithm, variant, inputs, .. } = *request;
    let entry = algorithm.image(variant, &inputs.options).ok_or_else(|| RequestError::NoImage {
        guest: algorithm.name.clone(),
        variant,
        options: algorithm.changes(&inputs.options),
    })?;
    let bytes = bench_roms::get(&entry.rom_name());
    let bytes = bytes.ok_or_else(|| RunError::ImageNotBuilt(entry.name.clone()))?;
    let image = Image::parse(bytes).map_err(|error| RunError::GuestImage(error.into()))?;
    bind(&entry.name, Arc::new(image), request)
}

pub(super) fn bind(name: &str, image: Arc<Image>, request: &Request) -> Result<Binding> {
    let needs = image.needs().ok_or_else(|| RunError::NoStatedNeeds(name.to_owned()))?;
    let is_whole_aead =
        request.algorithm.kind == Kind::Aead && image.defines("guest_process_whole");
    if is_whole_aead && request.algorithm.folder.is_none() && request.inputs.options.decrypt() {
        return Err(RequestError::EncryptsOnly { guest: name.to_owned() }.into());
    }
    let bundled = request.inputs.options.word("link") == "bundled";
    Ok(Binding {
        linkage: if bundled { Linkage::Bundled } else { Linkage::System },
        calls: calls(&image, request),
        buffers: vec![Buffer::Zeroed(needs.context_bytes), Buffer::Record(parameters(request))],
        piece_bytes: None,
        keeps_message: is_whole_aead
            || request.algorithm.kind == Kind::Hash && image.is_of_folder(),
        stack_bytes: needs.stack_bytes,
        defect: None,
        code: Code {
            database: database(name, &image),
            sha256: hex::encode(Sha256::digest(image.bytes())),
            image: Some(image),
        },
    })
}

fn database(name: &str, image: &Image) -> Database {
    // Palm OS finds a library by its creator, so two exports must not share one.
    let hash = Sha256::digest(name);
    let creator = FourCc([b'B', b'A' + hash[0] % 26, b'a' + hash[1] % 26, b'a' + hash[2] % 26]);
    let database = Database::new(name, FourCc::LIBRARY, creator);
    let database = database.with_resource(FourCc::LIBRARY, 0, image.code());
    let add_table = |all: Database, (id, table)| all.with_resource(FourCc(*b"tabl"), id, table);
    image.resources().into_iter().fold(database, add_table)
}

/// `Parameters.option` in `guest.h`.
pub(crate) fn option_slots(algorithm: &Algorithm, options: &Options) -> [u32; OPTION_SLOTS] {
    let mut slots = [0; OPTION_SLOTS];
    for (name, value) in &options.0 {
        let spec = &algorithm.options[name];
        if let Some(slot) = spec.slot {
            slots[usize::from(slot)] = spec.encode(value);
        }
    }
    slots
}

/// `Parameters` in `guest.h`.
fn parameters(request: &Request) -> Vec<Argument> {
    let slots = option_slots(request.algorithm, &request.inputs.options);
    let texts = [Slot::Key, Slot::Iv, Slot::Extra].map(|slot| [Pointer(slot), Length(slot)]);
    let rest = [Word(request.inputs.options.decrypt().into()), Reference];
    texts.into_iter().flatten().chain(slots.map(Long)).chain(rest).collect()
}

/// The calls by which a folder's guest takes the host's orders, and carries out the timed one.
pub(crate) fn exchange_calls() -> Vec<Call> {
    let steps = [("prepare", Section::BeforeSample), ("operate", Section::Timed)];
    steps.map(|(function, section)| call(function, section, vec![CONTEXT, PARAMETERS])).into()
}

fn call(function: &str, section: Section, arguments: Vec<Argument>) -> Call {
    let index = FUNCTIONS.iter().take_while(|&&known| known != function).count();
    Call {
        name: format!("guest_{function}"),
        section,
        phase: if function == "setup" { Phase::Setup } else { Phase::Bulk },
        function: Some(FIRST_FUNCTION + index as u16),
        status_mask: 0xFFFF,
        arguments: [vec![Reference], arguments].concat(),
        returns: None,
    }
}

fn calls(image: &Image, request: &Request) -> Vec<Call> {
    let kind = request.algorithm.kind;
    let is_operation = kind == Kind::Operation;
    let (message, result) = (Pointer(Slot::Message), Pointer(Slot::Result));
    let output = if kind == Kind::Aead { Pointer(Slot::Output) } else { message };

    let calls = FUNCTIONS.into_iter().filter_map(|function| {
        let (section, arguments) = match function {
            "prepare" if request.algorithm.folder.is_some() && !is_operation => return None,
            "prepare" => (Section::BeforeSample, vec![CONTEXT, PARAMETERS]),
            "setup" => (Section::Timed, vec![CONTEXT, PARAMETERS]),
            "process" if !is_operation => (Section::Timed, vec![CONTEXT, message, PieceLong]),
            "operate" if is_operation => (Section::Timed, vec![CONTEXT, PARAMETERS]),
            "finish" if is_operation => (Section::AfterSample, vec![CONTEXT, result]),
            "finish" => (Section::Timed, vec![CONTEXT, result]),
            "report" => (Section::AfterSample, vec![CONTEXT, Pointer(Slot::Figures)]),
            "release" => (Section::AfterSample, vec![CONTEXT, PARAMETERS]),
            "process_whole" if !is_operation => {
                let length = Long(request.message_bytes);
                (Section::Timed, vec![PARAMETERS, message, length, output, result])
            }
            _ => return None,
        };
        image.defines(&format!("guest_{function}")).then(|| call(function, section, arguments))
    });
    calls.collect()
}
