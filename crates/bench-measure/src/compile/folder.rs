//! Builds a SUPERCOP, PQClean or NIST folder, and checks it against the answers that come with it.

use std::path::{Path, PathBuf};

use bench_guest::build::{BuildError, Builder, Recipe, Target};
use bench_guest::catalogue::{
    Algorithm, Computes, Description, FolderRecord, Interface, Kind, Lengths, Shape,
};
use bench_guest::image::Image;
use bench_io::files;
use bench_oracle::folder::{SEED_BYTES, nist};

use super::source::{Compiled, PartialShape, Source};
use super::vector_files;
use crate::error::{Error, FileProblem, Result, SourceError};
use crate::folder::{Answers, Folder, missing_intrinsics};
use crate::guest::Guest;
use crate::request::{Benchmark, Job};
use crate::run::{Expected, verify};

/// No memory of ours could hold longer operands.
const MOST_OPERAND_BYTES: u64 = 64 << 20;

impl Source {
    /// `given` is the folder, as it stands among the paths. `recipe` has all other sources.
    pub(super) fn build_folder(
        &self,
        given: &Path,
        mut recipe: Recipe,
        like: Option<&Algorithm>,
    ) -> Result<Compiled> {
        let (located, kind) = (self.locate(given), like.map(|it| it.kind).or(self.lengths.kind));
        let folder = Folder::open_as(&located, kind)?;
        self.check_request(folder.interface(), kind)?;
        if let Some(reason) = folder.other_processor() {
            return Err(Error::file(&located, FileProblem::OtherProcessor(reason)));
        }
        let Answers { nistkat, checksum, drbg } = folder.answers()?;

        let builder = Builder::new().map_err(Error::run)?;
        let scratch = builder.scratch_folder().map_err(Error::run)?;
        let plan = folder.plan(given, &scratch)?;
        recipe.target = Target::RelocatedLibrary;
        recipe.allows_duplicates = folder.is_in_supercop();
        recipe.flags.splice(0..0, plan.code_flags);
        recipe.flags.push(format!("-DSTACK_BYTES={}", self.stack_bytes.unwrap_or(0)));
        (recipe.folder_flags, recipe.parts) = (Some(plan.own_flags), plan.parts);
        let bare = builder.build(&recipe).map_err(|error| explain(error, &located))?;

        let lengths =
            lengths(&bare).ok_or_else(|| Error::file(&located, FileProblem::BadLengths))?;
        let record = FolderRecord::new(folder.interface(), lengths, drbg);
        let computes = match like {
            Some(algorithm) => Computes::Like(algorithm.name.clone()),
            None => Computes::Other(
                shape(&record).ok_or_else(|| Error::file(&located, FileProblem::BadLengths))?,
            ),
        };
        let describe = |record: FolderRecord| {
            let description = Description::new(&recipe.name, recipe.variant, computes.clone());
            builder.describe(&bare, &description.of_folder(record)).map_err(Error::run)
        };
        let mut benchmark = Benchmark::new(Guest::from_image(describe(record.clone())?)?);
        benchmark.platform.max_cycles = self.max_cycles;
        let mut expected = Expected { nistkat, checksum, ..Expected::default() };
        self.read_answer_file(&folder, &located, &benchmark.guest.algorithm, &mut expected)?;
        let record = verify(&Job::new(&benchmark)?, &record, &expected)?;
        self.finish(describe(record)?, &builder, &recipe)
    }

    fn check_request(&self, interface: Interface, kind: Option<Kind>) -> Result<(), SourceError> {
        let described = interface.kind();
        let lengths = PartialShape { kind: None, ..self.lengths };
        match kind {
            _ if described == Kind::Operation && self.like.is_some() => {
                Err(SourceError::NotForScheme { interface, flag: "--like" })
            }
            _ if described == Kind::Operation && self.check_on_host => {
                Err(SourceError::NotForScheme { interface, flag: "--check-on-host" })
            }
            Some(wanted) if wanted != described => {
                Err(SourceError::OtherKind { described, wanted })
            }
            _ if lengths != PartialShape::default() => Err(SourceError::LengthsWithApi),
            _ if interface == Interface::Scalarmult && self.answers.is_some() => {
                Err(SourceError::AnswersForScalarmult)
            }
            _ => Ok(()),
        }
    }

    fn read_answer_file(
        &self,
        folder: &Folder,
        located: &Path,
        algorithm: &Algorithm,
        expected: &mut Expected,
    ) -> Result<()> {
        let lengths = algorithm.folder.as_ref().map(|it| it.lengths).unwrap_or_default();
        let file: Option<PathBuf> = match (&self.answers, folder.interface()) {
            (Some(file), _) => Some(self.locate(file)),
            (None, Interface::Kem | Interface::Sign) => folder.response_file(&lengths)?,
            (None, Interface::Scalarmult) => None,
            (None, _) => vector_files::find(located, algorithm.kind)?,
        };
        let Some(file) = file else { return Ok(()) };
        if folder.has_key_pairs() {
            let name = file.file_name().unwrap_or_default().display().to_string();
            let responses = nist::parse(&files::read_text(&file)?, &name, folder.interface());
            expected.responses = Some((name, responses.map_err(|it| Error::file(&file, it))?));
        } else {
            let (source, vectors) = vector_files::read_all(&file, algorithm)?;
            let words = format!("known answers from {source}");
            expected.vectors = (!vectors.is_empty()).then_some((words, vectors));
        }
        Ok(())
    }
}

/// Intrinsics behind an `#if` show only when the compiler misses their header.
fn explain(error: BuildError, folder: &Path) -> Error {
    match &error {
        BuildError::Tool(text) => missing_intrinsics(text),
        _ => None,
    }
    .map_or_else(|| Error::run(error), |it| Error::file(folder, FileProblem::OtherProcessor(it)))
}

fn lengths(image: &Image) -> Option<Lengths> {
    image.folder_lengths().filter(|lengths| lengths.total() <= MOST_OPERAND_BYTES)
}

/// What the driver is given. A scheme's operands do not pass through it.
fn shape(record: &FolderRecord) -> Option<Shape> {
    let Lengths { key, nonce, result, .. } = record.lengths;
    let lengths = match record.interface {
        Interface::Kem | Interface::Sign => [SEED_BYTES as u32, 0, 0],
        Interface::Scalarmult => [key, 0, 0],
        _ => [key, nonce, result],
    };
    let [key, nonce, result] = lengths.map(|length| u16::try_from(length).ok());
    Some(Shape::new(record.interface.kind(), key?, nonce?, result?))
}
