//! Tells the program which commit it is built from. Only this crate is rebuilt when that changes.

mod commit;

use std::env;
use std::path::PathBuf;

fn main() {
    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it"));
    let commit = commit::find(&folder).unwrap_or_default();
    println!("cargo::rustc-env=BENCH_RUNNER_COMMIT={}", commit.hash);
    println!("cargo::rustc-env=BENCH_RUNNER_MODIFIED={}", commit.is_modified);
    println!("cargo::rerun-if-changed=build");
    // Cargo would rerun this in every build for a path that does not exist.
    for path in commit.depends_on.iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}
