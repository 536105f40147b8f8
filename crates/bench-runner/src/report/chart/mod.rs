//! Charts as SVG, narrow enough to read on a phone.

mod bars;
mod lines;
mod scale;

use super::escape_markup;

const WIDTH: f64 = 460.0;
const MARGIN: f64 = 12.0;
const LINE_HEIGHT: f64 = 17.0;
/// An upper estimate, as the reader's machine chooses the font.
const CHARACTER_WIDTH: f64 = 6.9;
/// Okabe and Ito's colours, which the colour-blind can tell apart, and two more.
const COLOURS: [&str; 9] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#333333",
    "#bbbbbb",
];
/// What tells lines apart once the colours come round again.
const DASHES: [&str; 4] = ["none", "6 3", "1.5 2.5", "8 2 2 2"];
const REFERENCE_COLOUR: &str = "#999999";

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub(crate) title: String,
    /// What is measured.
    pub(crate) axis: Axis,
    pub(crate) shape: Shape,
    pub(crate) series: Vec<Series>,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(crate) label: String,
    /// Values must then be above 0.
    pub(crate) logarithmic: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// The series side by side. A point's first number is the index of its category.
    Bars(Vec<String>),
    /// The series end to end.
    Stacked(Vec<String>),
    /// Joined points, over this axis.
    Lines(Axis),
    /// Loose points over this axis, and the line where both axes are equal.
    Scatter(Axis),
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<(f64, f64)>,
    /// What the others are compared with, drawn in grey.
    pub(crate) is_reference: bool,
}

impl Series {
    pub(crate) fn new(name: &str, points: Vec<(f64, f64)>) -> Self {
        Self { name: name.to_owned(), points, is_reference: false }
    }
}

impl Chart {
    pub(crate) fn svg(&self) -> String {
        let mut canvas = Canvas::default();
        let top = self.draw_heading(&mut canvas);
        let bottom = match &self.shape {
            Shape::Bars(categories) => bars::side_by_side(self, categories, &mut canvas, top),
            Shape::Stacked(categories) => bars::stacked(self, categories, &mut canvas, top),
            Shape::Lines(x) => lines::draw(self, x, true, &mut canvas, top),
            Shape::Scatter(x) => lines::draw(self, x, false, &mut canvas, top),
        };
        let height = (bottom + MARGIN).ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" \
             width=\"{WIDTH}\" height=\"{height}\" role=\"img\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#222\">\n\
             <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            escape_markup(&self.title),
            canvas.0
        )
    }

    /// The title and the legend. Returns where they end.
    fn draw_heading(&self, canvas: &mut Canvas) -> f64 {
        let mut y = MARGIN;
        for line in textwrap::wrap(&self.title, 58) {
            canvas.text((MARGIN, y + 6.0), "font-size=\"13\" font-weight=\"bold\"", &line);
            y += LINE_HEIGHT;
        }
        if self.series.len() < 2 {
            return y + 6.0;
        }
        let mut x = MARGIN;
        let has_lines = matches!(self.shape, Shape::Lines(_));
        let sample = if has_lines { 22.0 } else { 10.0 };
        for (index, (series, colour)) in self.coloured().enumerate() {
            let width = sample + 16.0 + text_width(&series.name);
            if x + width > WIDTH {
                (x, y) = (MARGIN, y + LINE_HEIGHT);
            }
            if has_lines {
                canvas.line(&[(x, y + 8.0), (x + sample, y + 8.0)], &stroke(index, colour));
            } else {
                canvas.rectangle((x, y + 3.0), (sample, sample), colour);
            }
            canvas.text((x + sample + 4.0, y + 8.0), "", &series.name);
            x += width;
        }
        y + LINE_HEIGHT + 8.0
    }

    fn coloured(&self) -> impl Iterator<Item = (&Series, &'static str)> {
        let mut colours = COLOURS.into_iter().cycle();
        self.series.iter().map(move |series| {
            let own = if series.is_reference { None } else { colours.next() };
            (series, own.unwrap_or(REFERENCE_COLOUR))
        })
    }

    fn points(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.series.iter().flat_map(|series| series.points.iter().copied())
    }
}

impl Axis {
    fn caption(&self) -> String {
        format!("{}{}", self.label, if self.logarithmic { " (log scale)" } else { "" })
    }
}

/// The attributes of a series' line.
fn stroke(index: usize, colour: &str) -> String {
    let dashes = DASHES[index / COLOURS.len() % DASHES.len()];
    format!("stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\"")
}

fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER_WIDTH
}

type Point = (f64, f64);

const CENTRED: &str = "text-anchor=\"middle\"";
const FLUSH_RIGHT: &str = "text-anchor=\"end\"";
const GRID: &str = "stroke=\"#ddd\"";

#[derive(Default)]
struct Canvas(String);

impl Canvas {
    /// `y` is the middle of the line.
    fn text(&mut self, (x, y): Point, attributes: &str, text: &str) {
        let (y, text) = (y + 4.0, escape_markup(text));
        self.0 += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{text}</text>\n");
    }

    fn rectangle(&mut self, (x, y): Point, (width, height): Point, colour: &str) {
        self.0 += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" \
             fill=\"{colour}\"/>\n"
        );
    }

    fn dot(&mut self, (x, y): Point, colour: &str) {
        self.0 += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.2\" fill=\"{colour}\"/>\n");
    }

    fn line(&mut self, points: &[Point], attributes: &str) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let points = points.join(" ");
        self.0 += &format!("<polyline points=\"{points}\" fill=\"none\" {attributes}/>\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chart(shape: Shape, points: Vec<Point>) -> Chart {
        let axis = Axis { label: "B/s".into(), logarithmic: false };
        Chart { title: "a < b".into(), axis, shape, series: vec![Series::new("x", points)] }
    }

    #[test]
    fn bars_are_in_proportion_and_text_stays_text() {
        let shape = Shape::Bars(vec!["<b>".into(), "&".into()]);
        let svg = chart(shape, vec![(0.0, 10.0), (1.0, 40.0)]).svg();
        let bars = svg.lines().filter(|line| line.starts_with("<rect x"));
        let widths: Vec<f64> =
            bars.map(|it| it.split('"').nth(5).unwrap().parse().unwrap()).collect();
        assert!((widths[1] / widths[0] - 4.0).abs() < 0.01, "{widths:?}");
        assert!(svg.contains("a &lt; b") && svg.contains("&lt;b&gt;") && !svg.contains("<b>"));
    }

    #[test]
    fn few_or_equal_points_still_have_a_place() {
        for points in [vec![], vec![(8.0, 0.0)], vec![(8.0, 5.0), (8.0, 5.0)]] {
            let x = Axis { label: "bytes".into(), logarithmic: true };
            let svg = chart(Shape::Lines(x), points).svg();
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        }
    }
}
