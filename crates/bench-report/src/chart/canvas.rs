//! The page that every chart is drawn on: its measures, its colours, and SVG's shapes.

use crate::markup::escape_markup;

pub(super) const WIDTH: f64 = 460.0;

pub(super) const MARGIN: f64 = 12.0;

pub(super) const LINE_HEIGHT: f64 = 17.0;

/// An upper estimate, as the reader's machine chooses the font.
const CHARACTER_WIDTH: f64 = 6.9;

/// Okabe and Ito's colours, which the colour-blind can tell apart, and two more.
pub(super) const COLOURS: [&str; 9] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#333333",
    "#bbbbbb",
];

/// What tells lines apart once the colours come round again.
const DASHES: [&str; 4] = ["none", "6 3", "1.5 2.5", "8 2 2 2"];

pub(super) const REFERENCE_COLOUR: &str = "#999999";

/// The attributes of a series' line.
pub(super) fn stroke(index: usize, colour: &str) -> String {
    let dashes = DASHES[index / COLOURS.len() % DASHES.len()];
    format!("stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\"")
}

pub(super) fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER_WIDTH
}

pub(super) type Point = (f64, f64);

pub(super) const CENTRED: &str = "text-anchor=\"middle\"";

pub(super) const FLUSH_RIGHT: &str = "text-anchor=\"end\"";

pub(super) const GRID: &str = "stroke=\"#ddd\"";

#[derive(Default)]
pub(super) struct Canvas(pub(super) String);

impl Canvas {
    /// `y` is the middle of the line.
    pub(super) fn text(&mut self, (x, y): Point, attributes: &str, text: &str) {
        let (y, text) = (y + 4.0, escape_markup(text));
        self.0 += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{text}</text>\n");
    }

    pub(super) fn rectangle(&mut self, (x, y): Point, (width, height): Point, colour: &str) {
        self.0 += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" \
             fill=\"{colour}\"/>\n"
        );
    }

    pub(super) fn dot(&mut self, (x, y): Point, colour: &str) {
        self.0 += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.2\" fill=\"{colour}\"/>\n");
    }

    /// A dot that shows `hint` under the pointer.
    pub(super) fn named_dot(&mut self, (x, y): Point, colour: &str, is_hollow: bool, hint: &str) {
        let (opacity, hint) = (if is_hollow { 0 } else { 1 }, escape_markup(hint));
        self.0 += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.4\" fill=\"{colour}\" \
             fill-opacity=\"{opacity}\" stroke=\"{colour}\" stroke-width=\"1.5\">\
             <title>{hint}</title></circle>\n"
        );
    }

    /// A level or upright line with a cap at each end.
    pub(super) fn error_bar(&mut self, from: Point, to: Point, colour: &str) {
        let cap = if from.1 == to.1 { "m0,-3v6m0,-3" } else { "m-2.5,0h5m-2.5,0" };
        self.0 += &format!(
            "<path d=\"M{:.1},{:.1}{cap}L{:.1},{:.1}{cap}\" fill=\"none\" stroke=\"{colour}\" \
             stroke-opacity=\"0.75\"/>\n",
            from.0, from.1, to.0, to.1
        );
    }

    pub(super) fn line(&mut self, points: &[Point], attributes: &str) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let points = points.join(" ");
        self.0 += &format!("<polyline points=\"{points}\" fill=\"none\" {attributes}/>\n");
    }
}
