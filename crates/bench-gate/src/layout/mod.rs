//! What `check` and `compare` show, to people and to CI systems.

mod changes;
mod ci;
mod junit;

pub use changes::{Layout, document};
pub use ci::{bencher, bencher_v1, github_action_benchmark};
pub use junit::junit;
