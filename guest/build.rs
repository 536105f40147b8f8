//! Embeds the SDK and the catalogue, so that adding a file needs no edit.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo"));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("set by cargo"));
    for folder in ["sdk", "catalogue"] {
        println!("cargo::rerun-if-changed={folder}");
        let mut rows = Vec::new();
        list(&root.join(folder), "", &mut rows)?;
        rows.sort();
        fs::write(out.join(format!("{folder}.rs")), format!("&[{}]", rows.join(",")))?;
    }
    Ok(())
}

fn list(folder: &Path, prefix: &str, rows: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        if path.is_dir() {
            list(&path, &format!("{name}/"), rows)?;
        } else if is_text(&name) {
            rows.push(format!("({name:?}, include_str!({path:?}))"));
        }
    }
    Ok(())
}

/// C++'s headers have no extension.
fn is_text(name: &str) -> bool {
    [".h", ".c", ".S", ".ld", ".toml"].iter().any(|kind| name.ends_with(kind))
        || name.starts_with("include/") && !name.contains(['.', '~'])
}
