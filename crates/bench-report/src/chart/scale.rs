//! From values to places on an axis.

/// A range of values with round ends, laid over a stretch of the canvas.
pub(super) struct Scale {
    /// The marked values, from one end to the other.
    pub(super) ticks: Vec<f64>,
    logarithmic: bool,
    pixels: (f64, f64),
}

impl Scale {
    /// A linear scale starts at 0. A logarithmic one is marked at powers of 10.
    pub(super) fn new(values: impl Iterator<Item = f64>, logarithmic: bool) -> Self {
        if logarithmic {
            return Self::powers_of(10.0, values);
        }
        let most = values.filter(|value| *value > 0.0).reduce(f64::max).unwrap_or(1.0);
        let magnitude = 10f64.powf((most / 5.0).log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|step| step * magnitude);
        // Shares that add up to 100 may overshoot by a rounding error.
        let count = |step: f64| (most / step - 1e-9).ceil();
        let step = steps.into_iter().find(|&step| count(step) <= 5.0).unwrap_or(10.0 * magnitude);
        let ticks = (0..=count(step) as u32).map(|index| f64::from(index) * step).collect();
        Self { ticks, logarithmic, pixels: (0.0, 1.0) }
    }

    pub(super) fn powers_of(base: f64, values: impl Iterator<Item = f64>) -> Self {
        let exponents = values.filter(|value| *value > 0.0).map(|value| value.log(base));
        let ends = exponents
            .map(|exponent| (exponent, exponent))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = ends.unwrap_or_default();
        let first = (least + 1e-9).floor() as i32;
        let span = ((most - 1e-9).ceil() as i32 - first).max(1).unsigned_abs();
        let step = span.div_ceil(7);
        let exponents = (0..=span.div_ceil(step)).map(|index| first + (index * step) as i32);
        let ticks = exponents.map(|exponent| base.powi(exponent)).collect();
        Self { ticks, logarithmic: true, pixels: (0.0, 1.0) }
    }

    pub(super) fn between(self, from: f64, to: f64) -> Self {
        Self { pixels: (from, to), ..self }
    }

    pub(super) fn ends(&self) -> [f64; 2] {
        [self.ticks[0], self.ticks[self.ticks.len() - 1]]
    }

    pub(super) fn place(&self, value: f64) -> f64 {
        let [first, last] = self.ends();
        let warp = |value: f64| if self.logarithmic { value.ln() } else { value };
        let share = (warp(value.max(first)) - warp(first)) / (warp(last) - warp(first));
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }
}

/// `0.01`, `512`, `20k`, `1M`, and `4K` for 4,096.
pub(super) fn tick_label(value: f64) -> String {
    let binary = [(f64::from(1 << 20), "M"), (1024.0, "K")];
    let is_binary = value.log2().fract() == 0.0;
    let units = if is_binary { &binary[..] } else { &[(1e9, "G"), (1e6, "M"), (1e3, "k")] };
    let (unit, suffix) =
        units.iter().copied().find(|(unit, _)| value >= *unit).unwrap_or((1.0, ""));
    let digits = format!("{:.6}", value / unit);
    format!("{}{suffix}", digits.trim_end_matches('0').trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale) -> String {
        scale.ticks.into_iter().map(tick_label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        assert_eq!(labels(Scale::new([71_980.0].into_iter(), false)), "0 20k 40k 60k 80k");
        assert_eq!(labels(Scale::new([0.07, 2.7].into_iter(), true)), "0.01 0.1 1 10");
        assert_eq!(labels(Scale::powers_of(2.0, [512.0, 4096.0].into_iter())), "512 1K 2K 4K");
    }
}
