//! Rebuilds `roms/` from `guest/`, or checks that it would not change.
//!
//! It is an example so that `cargo install` finds one program in the workspace.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use bench_guest::build::{BuildError, Builder, Recipe};
use bench_guest::catalogue::{Catalogue, CatalogueError};
use bench_guest::roms::ListError;
use rayon::prelude::*;

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("no image has such a name")]
    NoSuchImage,
    #[error("differs from its source; run `cargo roms`")]
    Stale,
    #[error("{} has no source", .0.display())]
    Stray(PathBuf),
    #[error("{0}: {1}")]
    InImage(String, Box<Problem>),
    #[error(transparent)]
    Catalogue(#[from] CatalogueError),
    #[error(transparent)]
    List(#[from] ListError),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Result<T> = std::result::Result<T, Problem>;

const USAGE: &str = "usage: cargo roms [--check] [NAME...]

Builds the images whose names contain a NAME, or all of them. Without a NAME, or with the
NAME sdk, it first builds the runtime's archives in guest/sdk/lib.
With --check, writes nothing, and fails if an image differs from the one in roms/.";

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|word| word.starts_with('-'));
    if flags.iter().any(|flag| flag != "--check") {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    }
    let problems = build(!flags.is_empty(), &names).unwrap_or_else(|error| vec![error]);
    problems.iter().for_each(|problem| eprintln!("error: {problem}"));
    ExitCode::from(u8::from(!problems.is_empty()))
}

/// Returns one problem for each image that has one.
fn build(check: bool, names: &[String]) -> Result<Vec<Problem>> {
    let guest = Path::new(env!("CARGO_MANIFEST_DIR"));
    let images = guest.with_file_name("roms").join("images");
    let file = |name: &str| images.join(format!("{name}.elf"));

    let mut recipes = bench_guest::roms::recipes(guest, &Catalogue::load()?)?;
    let with_sdk = names.is_empty() || names.iter().any(|name| name == "sdk");
    if !names.is_empty() {
        recipes.retain(|(image, _)| names.iter().any(|name| image.contains(name)));
        if recipes.is_empty() && !with_sdk {
            return Err(Problem::NoSuchImage);
        }
    }
    let mut builder = Builder::new()?;
    let mut problems = Vec::new();
    if with_sdk {
        for (name, bytes) in builder.rebuild_runtime()? {
            let problem = store(&guest.join("sdk/lib").join(name), &bytes, check).err();
            problems.extend(problem.map(|problem| Problem::InImage(name.into(), problem.into())));
        }
    }
    problems.par_extend(recipes.par_iter().filter_map(|(name, recipe)| {
        let problem = update(&builder, recipe, &file(name), check).err()?;
        Some(Problem::InImage(name.clone(), problem.into()))
    }));

    if names.is_empty() {
        for stray in files_under(&images)? {
            if recipes.iter().any(|(name, _)| file(name) == stray) {
                continue;
            } else if check {
                problems.push(Problem::Stray(stray));
            } else {
                fs::remove_file(stray)?;
            }
        }
    }
    println!("{} images, {} problems", recipes.len(), problems.len());
    Ok(problems)
}

fn update(builder: &Builder, recipe: &Recipe, file: &Path, check: bool) -> Result<()> {
    store(file, bench_guest::roms::build(builder, recipe)?.bytes(), check)
}

fn store(file: &Path, bytes: &[u8], check: bool) -> Result<()> {
    if fs::read(file).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    if check {
        return Err(Problem::Stale);
    }
    fs::create_dir_all(file.parent().expect("it lies in a folder"))?;
    let partial = file.with_extension("partial");
    fs::write(&partial, bytes)?;
    fs::rename(partial, file)?;
    println!("wrote {}", file.file_name().unwrap_or_default().display());
    Ok(())
}

fn files_under(images: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for folder in fs::read_dir(images)?.flatten().filter(|entry| entry.path().is_dir()) {
        files.extend(fs::read_dir(folder.path())?.flatten().map(|file| file.path()));
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "elf"));
    Ok(files)
}
