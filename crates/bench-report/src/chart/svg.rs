//! A whole chart as an SVG file.

use super::canvas::{Canvas, LINE_HEIGHT, MARGIN, WIDTH, stroke, text_width};
use super::model::{Chart, Shape};
use super::{bars, lines};
use crate::markup::escape_markup;

impl Chart {
    /// The chart as an SVG file.
    pub fn svg(&self) -> String {
        let mut canvas = Canvas::default();
        let top = self.draw_heading(&mut canvas);
        let mut bottom = match &self.shape {
            Shape::Bars(categories) => bars::side_by_side(self, categories, &mut canvas, top),
            Shape::Stacked(categories) => bars::stacked(self, categories, &mut canvas, top),
            Shape::Lines(x) | Shape::Scatter(x) | Shape::Points(x) => {
                lines::draw(self, x, &mut canvas, top)
            }
        };
        for line in self.note.iter().flat_map(|note| textwrap::wrap(note, 76)) {
            canvas.text((MARGIN, bottom + 12.0), "font-size=\"11\" fill=\"#555\"", &line);
            bottom += LINE_HEIGHT;
        }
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chart::canvas::Point;
    use crate::chart::model::{Axis, Series};

    fn chart(shape: Shape, points: Vec<Point>) -> Chart {
        let axis = Axis { label: "B/s".into(), logarithmic: false };
        Chart {
            title: "a < b".into(),
            axis,
            shape,
            series: vec![Series::new("x", points)],
            note: None,
        }
    }

    #[test]
    fn bars_are_in_proportion_and_text_stays_text() {
        let shape = Shape::Bars(vec!["<b>".into(), "&".into()]);
        let svg = chart(shape, vec![(0.0, 10.0), (1.0, 40.0)]).svg();
        let bars = svg.lines().filter(|line| line.starts_with("<rect x"));
        let widths: Vec<f64> =
            bars.map(|bar| bar.split('"').nth(5).unwrap().parse().unwrap()).collect();
        assert!((widths[1] / widths[0] - 4.0).abs() < 0.01, "{widths:?}");
        assert!(svg.contains("a &lt; b") && svg.contains("&lt;b&gt;") && !svg.contains("<b>"));
    }

    #[test]
    fn an_error_bar_spans_its_range_and_the_axis_reaches_it() {
        let mut chart =
            chart(Shape::Bars(vec!["a".into(), "b".into()]), vec![(0.0, 40.0), (1.0, 9.0)]);
        chart.series[0].ranges = vec![(20.0, 80.0), (9.0, 9.0)];
        chart.note = Some("What the bars mean".into());
        let svg = chart.svg();
        let after = |start: &str| -> f64 {
            let rest = svg.split_once(start).unwrap().1;
            rest[..rest.find([',', '"']).unwrap()].parse().unwrap()
        };
        let (zero, least, most) = (after("<rect x=\""), after("d=\"M"), after("-3L"));
        assert!(((most - zero) / (least - zero) - 4.0).abs() < 0.01 && most < WIDTH, "{svg}");
        assert!(svg.matches("<path").count() == 1 && svg.contains("What the bars mean"));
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
