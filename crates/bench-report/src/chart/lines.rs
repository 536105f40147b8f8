//! Points over two axes.

use super::canvas::{CENTRED, Canvas, FLUSH_RIGHT, GRID, LINE_HEIGHT, MARGIN, WIDTH, stroke};
use super::model::{Axis, Chart, Shape};
use super::scale::{Scale, tick_label};

const LEFT: f64 = 66.0;
const RIGHT: f64 = WIDTH - MARGIN - 12.0;
const HEIGHT: f64 = 230.0;

/// Returns where the drawing ends.
pub(super) fn draw(chart: &Chart, axis: &Axis, canvas: &mut Canvas, top: f64) -> f64 {
    let (xs, ys) = (chart.points().map(|point| point.0), chart.values());
    let (x, y) = match (&chart.shape, axis.logarithmic) {
        (Shape::Scatter(_), logarithmic) => {
            let both = xs.chain(ys);
            (Scale::new(both.clone(), logarithmic), Scale::new(both, logarithmic))
        }
        // Sizes in bits and bytes double.
        (_, true) => (Scale::powers_of(2.0, xs), Scale::new(ys, chart.axis.logarithmic)),
        (_, false) => (Scale::new(xs, false), Scale::new(ys, chart.axis.logarithmic)),
    };
    let bottom = top + HEIGHT;
    let (x, y) = (x.between(LEFT, RIGHT), y.between(bottom, top));

    for &tick in &x.ticks {
        canvas.line(&[(x.place(tick), top), (x.place(tick), bottom)], GRID);
        canvas.text((x.place(tick), bottom + 12.0), CENTRED, &tick_label(tick));
    }
    for &tick in &y.ticks {
        canvas.line(&[(LEFT, y.place(tick)), (RIGHT, y.place(tick))], GRID);
        canvas.text((LEFT - 7.0, y.place(tick)), FLUSH_RIGHT, &tick_label(tick));
    }
    let end = bottom + 12.0 + LINE_HEIGHT;
    canvas.text((f64::midpoint(LEFT, RIGHT), end), CENTRED, &axis.caption());
    let upright = format!("{CENTRED} transform=\"rotate(-90)\"");
    canvas.text((-f64::midpoint(top, bottom), MARGIN + 4.0), &upright, &chart.axis.caption());
    if let Shape::Scatter(_) = chart.shape {
        canvas.line(&[(LEFT, bottom), (RIGHT, top)], "stroke=\"#666\" stroke-dasharray=\"4 3\"");
    }

    for (index, (series, colour)) in chart.coloured().enumerate() {
        let points: Vec<_> =
            series.points.iter().map(|point| (x.place(point.0), y.place(point.1))).collect();
        if let Shape::Lines(_) = chart.shape {
            canvas.line(&points, &stroke(index, colour));
        }
        for (point, &(across, _)) in points.iter().enumerate() {
            if let Some((least, most)) = series.range(point) {
                canvas.error_bar((across, y.place(least)), (across, y.place(most)), colour);
            }
        }
        for (index, point) in points.into_iter().enumerate() {
            match series.marks.get(index) {
                Some(mark) => canvas.named_dot(point, colour, mark.is_hollow, &mark.hint),
                None => canvas.dot(point, colour),
            }
        }
    }
    end + 6.0
}
