//! The files that a build reads, found without the compiler so that one which fails has them too.

use std::path::{Path, PathBuf};

use bench_guest::build::Language;
use bench_io::files;

use super::source::{Source, sources_in};
use super::vector_files;
use crate::folder::{Folder, add_included};

/// The flags whose value is a file or a folder, or a macro that may name a header.
const PATH_FLAGS: [&str; 8] =
    ["-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros", "-D", "@"];
const FOLDER_METADATA: [&str; 3] = ["META.yml", "checksumsmall", "architectures"];

impl Source {
    /// Keeps every output of this process from replacing one of its files.
    pub fn note_inputs(&self) {
        let (mut found, mut searched) = (Vec::new(), vec![self.locate(Path::new("."))]);
        for path in self.paths.iter().map(|path| self.locate(path)) {
            if let Ok(folder) = Folder::open(&path) {
                found.extend(folder.inputs().into_iter().filter(|file| is_part_of_folder(file)));
                found.extend(vector_files::near(&path).flatten());
            }
            match sources_in(&path) {
                Ok(names) => {
                    found.extend(names.iter().map(|name| path.join(name)));
                    searched.push(path);
                }
                Err(_) => found.push(path),
            }
        }
        let named: Vec<_> = paths_in(&self.flags).collect();
        searched.extend(named.iter().map(|name| self.locate(name)).filter(|path| path.is_dir()));
        for folder in &searched {
            found.extend(named.iter().map(|name| folder.join(name)));
        }
        add_included(&mut found, &searched);
        found.extend(self.answers.iter().map(|file| self.locate(file)));
        found.extend(self.compiler.iter().map(PathBuf::from));
        found.iter().filter(|path| path.is_file()).for_each(|path| files::note_input(path));
    }
}

/// An earlier run's output may lie in the folder too.
fn is_part_of_folder(file: &Path) -> bool {
    Language::of(file).is_some()
        || file.extension().is_some_and(|end| end == "h" || end.eq_ignore_ascii_case("rsp"))
        || FOLDER_METADATA.iter().any(|name| file.ends_with(name))
}

fn paths_in(flags: &[String]) -> impl Iterator<Item = &Path> {
    flags.iter().enumerate().filter_map(|(index, word)| {
        let (flag, joined) =
            PATH_FLAGS.iter().find_map(|&it| Some((it, word.strip_prefix(it)?)))?;
        let value = if joined.is_empty() { flags.get(index + 1)? } else { joined };
        if flag != "-D" {
            return Some(Path::new(value));
        }
        let header = value.split_once('=')?.1.trim_matches(['"', '<', '>']);
        header.ends_with(".h").then_some(Path::new(header))
    })
}
