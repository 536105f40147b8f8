//! The project's own images: what `roms/` must hold, given `guest/`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::build::{BuildError, Builder, Recipe, Target};
use crate::catalogue::{Catalogue, Description, ImageEntry};
use crate::image::Image;

/// Folders of `guest/` that hold one application each.
const APPLICATION_FOLDERS: [&str; 2] = ["calibration", "driver"];

/// Folders of `guest/` in which each source file is an image of its own. A name that ends in
/// `_int16` gets a 16-bit `int`, and one in `_relocated` is built as a user's code with globals.
const SINGLE_FILE_FOLDERS: [(&str, Target); 6] = [
    ("applications", Target::Application),
    ("firmware", Target::Program),
    ("fixtures", Target::Library),
    ("glibs", Target::Program),
    ("kernels", Target::Program),
    ("programs", Target::Program),
];

/// The images that are yardsticks of the emulator, and so must not change with the tuned runtime: the
/// driver and the program behind the timing model's hash, and the kernels of the speed benchmark.
const PERIOD_RUNTIME: [&str; 3] = ["applications/", "kernels/", "programs/runtime"];

/// Why the built-in images cannot be listed.
#[derive(Debug, thiserror::Error)]
pub enum ListError {
    /// Two recipes have this name.
    #[error("two different images are {0}")]
    NameTaken(String),
    /// A folder of sources cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Every built-in image, sorted by its name in `bench-roms`. `guest` is the sources' folder.
pub fn recipes(guest: &Path, catalogue: &Catalogue) -> Result<Vec<(String, Recipe)>, ListError> {
    let mut all = Vec::new();
    for name in APPLICATION_FOLDERS {
        let recipe = Recipe::new(name, Target::Application, guest, sources_in(guest, name)?);
        all.push((format!("applications/{name}"), recipe));
    }

    for entry in catalogue.algorithms().flat_map(|algorithm| &algorithm.images) {
        all.push((entry.rom_name(), library(guest, entry)));
    }
    for (folder, target) in SINGLE_FILE_FOLDERS {
        for source in sources_in(guest, folder)? {
            let name = source.file_stem().unwrap_or_default().display().to_string();
            let is_relocated = name.ends_with("_relocated");
            let target = if is_relocated { Target::RelocatedLibrary } else { target };
            let mut recipe = Recipe::new(&name, target, guest, vec![source]);
            recipe.from_user = is_relocated;
            recipe.short_int |= name.ends_with("_int16");
            all.push((format!("{folder}/{name}"), recipe));
        }
    }
    for (name, recipe) in &mut all {
        recipe.period_runtime = PERIOD_RUNTIME.iter().any(|start| name.starts_with(start));
        // Its code must stay as released, or stored baselines would blame the timing model. It makes
        // no system call, so A5 is free.
        recipe.flags.extend((name == "programs/runtime").then(|| "-fcall-saved-a5".into()));
    }
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all.dedup();
    match all.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(ListError::NameTaken(pair[0].0.clone())),
        None => Ok(all),
    }
}

/// Builds one of [`recipes`]. A fixture's description lies beside its source.
pub fn build(builder: &Builder, recipe: &Recipe) -> Result<Image, BuildError> {
    let image = builder.build(recipe)?;
    let Some(source) = recipe.sources.first().filter(|path| path.starts_with("fixtures")) else {
        return Ok(image);
    };
    let text = fs::read_to_string(recipe.root.join(source).with_extension("toml"))?;
    builder.describe(&image, &Description::parse(&text)?)
}

fn library(guest: &Path, entry: &ImageEntry) -> Recipe {
    let sources = entry.sources.iter().map(PathBuf::from).collect();
    let defines = entry.defines.iter().map(|define| format!("-D{define}"));
    Recipe {
        variant: entry.variant,
        short_int: !entry.long_int,
        flags: defines.chain(entry.flags.iter().cloned()).collect(),
        ..Recipe::new(&entry.name, Target::Library, guest, sources)
    }
}

fn sources_in(guest: &Path, folder: &str) -> io::Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(guest.join(folder))? {
        let source = Path::new(folder).join(entry?.file_name());
        if source.extension().is_some_and(|extension| extension == "c" || extension == "S") {
            sources.push(source);
        }
    }
    sources.sort();
    Ok(sources)
}
