//! Finds the commit of a package or a checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What the program is made from, relative to the workspace.
const SOURCES: [&str; 5] = ["Cargo.toml", "Cargo.lock", "crates", "guest", "roms"];

#[derive(Debug, Default)]
pub(crate) struct Commit {
    pub(crate) hash: String,
    pub(crate) is_modified: bool,
    /// The paths whose change may change the answer.
    pub(crate) depends_on: Vec<PathBuf>,
}

/// `folder` is this crate's.
pub(crate) fn find(folder: &Path) -> Option<Commit> {
    let record = folder.join(".cargo_vcs_info.json");
    match fs::read_to_string(&record) {
        Ok(json) => of_package(&json, record),
        Err(_) => of_checkout(folder),
    }
}

/// Cargo writes the record, and two fields are not worth building a JSON parser for the host.
fn of_package(json: &str, record: PathBuf) -> Option<Commit> {
    let json: String = json.split_whitespace().collect();
    let (hash, _) = json.split_once("\"sha1\":\"")?.1.split_once('"')?;
    let is_modified = json.contains("\"dirty\":true");
    Some(Commit { hash: hash.into(), is_modified, depends_on: vec![record] })
}

fn of_checkout(folder: &Path) -> Option<Commit> {
    // A copy inside another project's repository must not take that project's commit.
    if git(folder, &["ls-files", "--full-name", "Cargo.toml"])? != "crates/bench-runner/Cargo.toml"
    {
        return None;
    }
    let root = folder.parent()?.parent()?;
    let hash = git(root, &["rev-parse", "HEAD"])?;
    let changes = git(root, &[&["status", "--porcelain", "--"], &SOURCES[..]].concat())?;

    let in_git = |name: &str| Some(root.join(git(root, &["rev-parse", "--git-path", name])?));
    let branch = in_git(&git(root, &["rev-parse", "--symbolic-full-name", "HEAD"])?)?;
    // A packed branch has no file until its next commit.
    let branch = if branch.exists() { branch } else { in_git("refs")? };
    let mut depends_on = vec![branch, in_git("HEAD")?, in_git("reftable")?];
    depends_on.extend(SOURCES.map(|source| root.join(source)));
    Some(Commit { hash, is_modified: !changes.is_empty(), depends_on })
}

fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    // A hook that runs Cargo sets these, perhaps for another repository.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output =
        git.current_dir(folder).arg("--no-optional-locks").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
