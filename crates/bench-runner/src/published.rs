//! The paper's figure for a run, where there is one.

use std::sync::LazyLock;

use mc68ez328::{Config, Device};
use serde::Deserialize;

use crate::Published;
use crate::job::Job;

const SIZES: [u32; 3] = [2 << 10, 50 << 10, 4 << 20];

#[derive(Deserialize)]
struct Rows {
    row: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Row {
    source: String,
    benchmark: String,
    palm_v: [f64; 3],
    palm_iiic: [f64; 3],
}

static ROWS: LazyLock<Rows> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/published.toml")).expect("the built-in table is sound")
});

pub(crate) fn figure_for(job: &Job) -> Option<Published> {
    let (algorithm, machine) = (&job.guest.algorithm, job.platform.settings.machine);
    if machine != Config::new(machine.device) || *job.options() != algorithm.default_options() {
        return None;
    }
    let row = ROWS.row.iter().find(|row| row.benchmark == algorithm.name)?;
    let size = SIZES.iter().position(|&size| size == job.message_bytes())?;
    let bytes_per_second = match machine.device {
        Device::PalmV => row.palm_v[size],
        Device::PalmIIIc => row.palm_iiic[size],
        _ => return None,
    };
    Some(Published { source: row.source.clone(), bytes_per_second })
}
