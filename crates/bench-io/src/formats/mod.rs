//! The TOML that people write, and the JSON that bench-runner writes and reads back.

pub mod json_file;
pub mod toml_file;
