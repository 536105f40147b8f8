//! Ticks, the calendar, sleeping and auto-off.

use emu_core::Address;

use crate::database::START_OF_2001;
use crate::edition::Version;
use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::ticks::TICKS_PER_SECOND;

routines! {
    TimGetTicks: |os: &mut Os| Ok(os.ticker.ticks),
    SysTicksPerSecond: |_: &mut Os| Ok(TICKS_PER_SECOND),
    TimGetSeconds: |os: &mut Os| Ok(seconds(os)),
    TimSetSeconds: set_seconds,
    TimSecondsToDateTime: seconds_to_date,
    TimDateTimeToSeconds: date_to_seconds,
    SysTaskDelay: delay,
    SysSetAutoOffTime: set_auto_off_time,
    EvtResetAutoOffTimer: reset_auto_off_timer,
}

const SECONDS_PER_DAY: u32 = 24 * 60 * 60;
const FIRST_YEAR: u32 = 1904;
/// 1904 began on a Friday; Sunday is 0.
const FIRST_WEEKDAY: u32 = 5;

/// Every run starts on the same date, so that none depends on the host's.
pub(super) fn seconds(os: &Os) -> u32 {
    let elapsed = os.machine.now().0 / u64::from(os.machine.config().clock.0);
    START_OF_2001.wrapping_add(elapsed as u32).wrapping_add(os.services.clock_adjustment)
}

fn set_seconds(os: &mut Os, now: u32) -> Outcome {
    let change = now.wrapping_sub(seconds(os));
    os.services.clock_adjustment = os.services.clock_adjustment.wrapping_add(change);
    Ok(())
}

/// Every fourth year is a leap year until the count of seconds wraps, in 2040.
fn month_lengths(year: u32) -> [u32; 12] {
    [31, 28 + u32::from(year.is_multiple_of(4)), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

fn days_before(year: u32) -> u32 {
    let years = year.saturating_sub(FIRST_YEAR);
    365 * years + years.div_ceil(4)
}

fn seconds_to_date(os: &mut Os, seconds: u32, out: Address) -> Outcome {
    let seconds = match os.version() {
        Version::V3_3 => seconds,
        // It goes no further than the start of the last day of 2031.
        Version::V3_5 => seconds.min((days_before(2032) - 1) * SECONDS_PER_DAY),
    };
    let days = seconds / SECONDS_PER_DAY;
    let year = FIRST_YEAR + 4 * days / (4 * 365 + 1);
    let (mut month, mut day) = (0, days - days_before(year));
    while day >= month_lengths(year)[month] {
        day -= month_lengths(year)[month];
        month += 1;
    }
    let time = [seconds % 60, seconds / 60 % 60, seconds / 3600 % 24];
    let date = [day + 1, month as u32 + 1, year, (days + FIRST_WEEKDAY) % 7];
    let mut fields = time.into_iter().chain(date).zip(0..);
    fields.try_for_each(|(field, index)| os.store(out + 2 * index, field as u16))
}

fn date_to_seconds(os: &mut Os, date: Address) -> Outcome<u32> {
    let field = |index: u32| os.load::<u16>(date + 2 * index).map(u32::from);
    let (year, month) = (field(5)?, field(4)?.saturating_sub(1) as usize);
    let months: u32 = month_lengths(year).iter().take(month).sum();
    let days = days_before(year) + months + field(3)?.saturating_sub(1);
    Ok(days
        .wrapping_mul(SECONDS_PER_DAY)
        .wrapping_add(3600 * field(2)? + 60 * field(1)? + field(0)?))
}

fn delay(os: &mut Os, ticks: i32) -> Outcome {
    if ticks <= 0 {
        return Err(Misuse::EndlessDelay(ticks).into());
    }
    os.ticker.sleep_for(ticks as u32);
    Ok(())
}

fn set_auto_off_time(os: &mut Os, seconds: u16) -> Outcome<u16> {
    Ok(std::mem::replace(&mut os.ticker.auto_off_seconds, seconds))
}

fn reset_auto_off_timer(os: &mut Os) -> Outcome {
    os.ticker.ticks_since_input = 0;
    Ok(())
}
