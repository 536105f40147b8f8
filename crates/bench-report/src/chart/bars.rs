//! Horizontal bars, which leave room for long labels.

use bench_io::text::number::significant;

use super::canvas::{CENTRED, Canvas, FLUSH_RIGHT, GRID, LINE_HEIGHT, MARGIN, WIDTH, text_width};
use super::model::Chart;
use super::scale::{Scale, tick_label};

const BAR: f64 = 13.0;
const STACKED_BAR: f64 = 24.0;
const GAP: f64 = 9.0;
const ERROR_BAR_COLOUR: &str = "#000";

/// On a logarithmic scale a length means nothing, so a dot stands for each bar.
pub(super) fn side_by_side(chart: &Chart, names: &[String], canvas: &mut Canvas, top: f64) -> f64 {
    let values = chart.values();
    let room = values.clone().map(|value| text_width(&significant(value))).fold(0.0, f64::max);
    let rows = Rows { names, top, height: BAR * chart.series.len() as f64 };
    let scale = rows.lay(Scale::new(values, chart.axis.logarithmic), room);
    let bottom = rows.draw_frame(chart, &scale, canvas);
    for (index, (series, colour)) in chart.coloured().enumerate() {
        for (point, &(row, value)) in series.points.iter().enumerate() {
            let (left, mut right) = (scale.place(0.0), scale.place(value));
            let y = rows.top_of(row) + BAR * index as f64;
            if chart.axis.logarithmic {
                canvas.dot((right, y + BAR / 2.0), colour);
            } else {
                canvas.rectangle((left, y), (right - left, BAR - 1.0), colour);
            }
            if let Some((least, most)) = series.range(point) {
                let middle = y + BAR / 2.0;
                right = scale.place(most);
                canvas.error_bar((scale.place(least), middle), (right, middle), ERROR_BAR_COLOUR);
            }
            canvas.text((right + 6.0, y + BAR / 2.0), "font-size=\"11\"", &significant(value));
        }
    }
    bottom
}

pub(super) fn stacked(chart: &Chart, names: &[String], canvas: &mut Canvas, top: f64) -> f64 {
    let mut totals = vec![0.0; names.len()];
    chart.points().for_each(|(row, value)| totals[row as usize] += value);
    let rows = Rows { names, top, height: STACKED_BAR };
    let scale = rows.lay(Scale::new(totals.iter().copied(), false), 8.0);
    let bottom = rows.draw_frame(chart, &scale, canvas);
    totals.fill(0.0);
    for (series, colour) in chart.coloured() {
        for &(row, value) in &series.points {
            let (total, y) = (&mut totals[row as usize], rows.top_of(row));
            let (left, right) = (scale.place(*total), scale.place(*total + value));
            canvas.rectangle((left, y), (right - left, STACKED_BAR), colour);
            let label = format!("{value:.0}");
            if right - left > text_width(&label) + 4.0 {
                let ink = if is_dark(colour) { "#fff" } else { "#000" };
                let style = format!("{CENTRED} font-size=\"11\" fill=\"{ink}\"");
                canvas.text((f64::midpoint(left, right), y + STACKED_BAR / 2.0), &style, &label);
            }
            *total += value;
        }
    }
    // Only the first series starts at 0, so only its error bars can be read from the axis.
    for series in chart.series.iter().take(1) {
        for (point, &(row, _)) in series.points.iter().enumerate() {
            let Some((least, most)) = series.range(point) else { continue };
            let y = rows.top_of(row) + STACKED_BAR + 3.0;
            canvas.error_bar((scale.place(least), y), (scale.place(most), y), ERROR_BAR_COLOUR);
        }
    }
    bottom
}

/// Green carries most of a colour's brightness.
fn is_dark(colour: &str) -> bool {
    &colour[3..5] < "78"
}

struct Rows<'a> {
    names: &'a [String],
    top: f64,
    height: f64,
}

impl Rows<'_> {
    fn top_of(&self, row: f64) -> f64 {
        self.top + GAP / 2.0 + row * (self.height + GAP)
    }

    /// Puts a scale between the names and `room` for figures on the right.
    fn lay(&self, scale: Scale, room: f64) -> Scale {
        let widest = self.names.iter().map(|name| text_width(name)).fold(0.0, f64::max);
        scale.between(MARGIN + widest.min(WIDTH / 2.0) + 6.0, WIDTH - MARGIN - room)
    }

    /// The names, the grid and the axis. Returns where they end.
    fn draw_frame(&self, chart: &Chart, scale: &Scale, canvas: &mut Canvas) -> f64 {
        let bottom = self.top_of(self.names.len() as f64) - GAP / 2.0;
        let [left, right] = scale.ends().map(|end| scale.place(end));
        for &tick in &scale.ticks {
            let x = scale.place(tick);
            canvas.line(&[(x, self.top), (x, bottom)], GRID);
            canvas.text((x, bottom + 10.0), CENTRED, &tick_label(tick));
        }
        for (row, name) in self.names.iter().enumerate() {
            let y = self.top_of(row as f64);
            canvas.text((left - 6.0, y + self.height / 2.0), FLUSH_RIGHT, name);
            if chart.axis.logarithmic {
                let y = y + self.height + GAP / 2.0;
                canvas.line(&[(left, y), (right, y)], GRID);
            }
        }
        let y = bottom + 10.0 + LINE_HEIGHT;
        canvas.text((f64::midpoint(left, right), y), CENTRED, &chart.axis.caption());
        y + 6.0
    }
}
