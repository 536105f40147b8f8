//! The host's side of `guest/calibration`: an application that tests the timing model on a real Palm.

use bench_guest::image::Image;
use mc68ez328::{Config, Device};
use palmos_hle::{Database, FourCc};

use crate::device::Platform;
use crate::driver::GLOBALS_SIZES;
use crate::error::{Error, RequestError, Result, RunError};
use crate::run::{NoMonitor, Program};

const CREATOR: FourCc = FourCc(*b"BRca");
/// Holds `Prediction` of `calibration.c`.
const PREDICTION: FourCc = FourCc(*b"Pred");

/// Three loops with the display on, then the same with it off.
type Ticks = [u16; 6];

/// The calibration's file, and what it does on the emulated device.
#[derive(Debug)]
pub struct Calibration {
    pub file_name: String,
    pub contents: Vec<u8>,
    /// The results that the application draws on the emulated device.
    pub screen: String,
}

impl Calibration {
    /// The application's name in the launcher.
    pub const APPLICATION: &str = "Calibrate";

    /// The prediction is what the application itself measures on the emulated device.
    pub fn new(platform: &Platform) -> Result<Self> {
        let machine = platform.settings.machine;
        let as_sold = Config::new(machine.device.board());
        if machine != as_sold || platform.what_if.is_some() {
            return Err(RequestError::CalibrationOfAlteredDevice.into());
        }
        let rehearsal = Self::predicting(Ticks::default(), platform)?;
        Self::predicting(measured_ticks(&rehearsal.screen)?, platform)
    }

    fn predicting(ticks: Ticks, platform: &Platform) -> Result<Self> {
        let device = platform.settings.machine.device;
        let file_name = format!("calibration-{device}.prc");
        let contents = application(device, ticks).to_bytes().map_err(Error::run)?;
        let program = Program::new(file_name.as_ref(), &contents)?;
        let drawn = program.execute(platform, &mut NoMonitor)?.output;
        // Each screen starts with the title, and the results are the last.
        let screen = drawn[drawn.rfind(&title(device)).unwrap_or(0)..].to_owned();
        Ok(Self { file_name, contents, screen })
    }
}

fn title(device: Device) -> String {
    format!("bench-runner {} for {device}", bench_io::VERSION)
}

fn application(device: Device, ticks: Ticks) -> Database {
    let image = bench_roms::get("applications/calibration").expect("it is built in");
    let code = Image::parse(image).expect("it is sound").code();
    let ticks = ticks.map(u16::to_be_bytes);
    let prediction = [ticks.as_flattened(), title(device).as_bytes(), &[0]].concat();
    Database::new(Calibration::APPLICATION, FourCc::APPLICATION, CREATOR)
        .with_resource(FourCc::CODE, 0, GLOBALS_SIZES)
        .with_resource(FourCc::CODE, 1, code)
        .with_resource(PREDICTION, 0, prediction)
}

/// A row of results is a loop's name, its measured ticks and its predicted ones.
fn measured_ticks(screen: &str) -> Result<Ticks> {
    let second_words = screen.lines().filter_map(|row| row.split_whitespace().nth(1));
    let ticks: Vec<u16> = second_words.filter_map(|word| word.parse().ok()).collect();
    let problem = || RunError::NoCalibrationResults { screen: screen.to_owned() }.into();
    ticks.try_into().map_err(|_| problem())
}
