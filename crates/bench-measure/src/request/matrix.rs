//! Every combination of some lists of values, any of which may be empty.

use mc68ez328::{Config, Device};

use super::values::Clock;

/// Each device at each clock. Either list may be empty.
pub fn machines(devices: &[Device], clocks: &[Clock]) -> Vec<Config> {
    let pairs =
        or_unset(devices).flat_map(|device| or_unset(clocks).map(move |clock| (device, clock)));
    let machines = pairs.map(|(device, clock)| {
        let mut machine =
            Config::new(device.or(clock.map(|clock| clock.device)).unwrap_or_default());
        machine.clock = clock.map_or(machine.clock, |clock| clock.hertz);
        machine
    });
    machines.collect()
}

/// How many ways there are to take one value from each of some lists, or none from an empty one.
pub fn combinations(lengths: impl IntoIterator<Item = usize>) -> usize {
    lengths.into_iter().fold(1, |count, length| count.saturating_mul(length.max(1)))
}

/// Each value of a list or, if it has none, one `None`.
pub fn or_unset<T: Copy>(values: &[T]) -> impl Iterator<Item = Option<T>> {
    values.iter().copied().map(Some).chain(values.is_empty().then_some(None))
}
