//! What a chart shows.

use super::canvas::{COLOURS, REFERENCE_COLOUR};

/// Some series, and how to draw them.
#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    /// What is measured.
    pub axis: Axis,
    pub shape: Shape,
    pub series: Vec<Series>,
    /// Small print under the chart, such as what its error bars mean.
    pub note: Option<String>,
}

/// A direction of a chart.
#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    /// Values must then be above 0.
    pub logarithmic: bool,
}

/// How the series are drawn.
#[derive(Clone, Debug)]
pub enum Shape {
    /// The series side by side. A point's first number is the index of its category.
    Bars(Vec<String>),
    /// The series end to end.
    Stacked(Vec<String>),
    /// Joined points, over this axis.
    Lines(Axis),
    /// Loose points over this axis, and the line where both axes are equal.
    Scatter(Axis),
    /// Loose points over this axis, which measures something else than the chart's own.
    Points(Axis),
}

/// What sets one point apart from the others of its series.
#[derive(Clone, Debug)]
pub struct Mark {
    /// Shown under the pointer.
    pub hint: String,
    pub is_hollow: bool,
}

/// Points that share a colour and a name in the legend.
#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// The ends of an error bar for each point's second number, or none at all.
    pub ranges: Vec<(f64, f64)>,
    /// One for each point, or none at all.
    pub marks: Vec<Mark>,
    /// What the others are compared with, drawn in grey.
    pub is_reference: bool,
}

impl Series {
    /// A series in a colour of its own.
    pub fn new(name: &str, points: Vec<(f64, f64)>) -> Self {
        let (ranges, marks) = Default::default();
        Self { name: name.to_owned(), points, ranges, marks, is_reference: false }
    }

    /// The error bar of the point with this index, if it has any length.
    pub(super) fn range(&self, index: usize) -> Option<(f64, f64)> {
        self.ranges.get(index).copied().filter(|(least, most)| least < most)
    }
}

impl Chart {
    pub(super) fn coloured(&self) -> impl Iterator<Item = (&Series, &'static str)> {
        let mut colours = COLOURS.into_iter().cycle();
        self.series.iter().map(move |series| {
            let own = if series.is_reference { None } else { colours.next() };
            (series, own.unwrap_or(REFERENCE_COLOUR))
        })
    }

    /// All that the measured axis must reach.
    pub(super) fn values(&self) -> impl Iterator<Item = f64> + Clone {
        let ranges = self.series.iter().flat_map(|series| &series.ranges);
        self.points().map(|(_, value)| value).chain(ranges.flat_map(|&(least, most)| [least, most]))
    }

    pub(super) fn points(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.series.iter().flat_map(|series| series.points.iter().copied())
    }
}

impl Axis {
    pub(super) fn caption(&self) -> String {
        format!("{}{}", self.label, if self.logarithmic { " (log scale)" } else { "" })
    }
}
