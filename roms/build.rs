//! Lists the images, so that adding one needs no edit.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=images");
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo")).join("images");

    let mut images = Vec::new();
    for folder in fs::read_dir(root)?.flatten().filter(|entry| entry.path().is_dir()) {
        for file in fs::read_dir(folder.path())? {
            let file = file?;
            if let Some(stem) = file.file_name().to_string_lossy().strip_suffix(".elf") {
                images.push((format!("{}/{stem}", folder.file_name().display()), file.path()));
            }
        }
    }
    images.sort();

    let mut table = String::new();
    for (name, path) in images {
        writeln!(table, "({name:?}, include_bytes!({path:?})),").expect("a String takes any text");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("set by cargo"));
    fs::write(out.join("images.rs"), format!("&[{table}]"))
}
