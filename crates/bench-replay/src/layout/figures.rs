//! A paper's figures, redrawn from the cells.

use bench_report::chart::{Axis, Chart, Series, Shape};

use crate::analysis::{Cell, Code, Measured};
use crate::paper::{Drawing, Figure, Selector, Unit};

/// Nothing, unless every cell that it draws has run; a scatter takes what there is.
pub(super) fn chart(figure: &Figure, cells: &[Cell]) -> Option<Chart> {
    let of_table = |id: &str| cells.iter().filter(|cell| cell.table == id).collect::<Vec<_>>();
    let axis = |label: String| Axis { label, logarithmic: figure.logarithmic };
    let (shape, series, label) = match &figure.drawing {
        Drawing::Bars { bars: groups } => bars(groups, cells)?,
        Drawing::Stacked { stacked } => {
            let cells = of_table(stacked);
            let rows = distinct(&cells, |cell| cell.row);
            let series =
                by_column(&cells, |row| Some(rows.iter().position(|known| *known == row)? as f64))?;
            let rows = rows.into_iter().map(str::to_owned).collect();
            (Shape::Stacked(rows), series, cells.first()?.unit.name())
        }
        Drawing::Lines { lines, x } => {
            let (cells, x) = (of_table(lines), Axis { label: x.clone(), logarithmic: true });
            (
                Shape::Lines(x),
                by_column(&cells, |row| row.parse().ok())?,
                cells.first()?.unit.name(),
            )
        }
        Drawing::Scatter { scatter } => {
            let cells = scatter.select(cells);
            let unit = cells.first()?.unit.name();
            let places: Vec<_> = (cells.into_iter())
                .filter_map(|cell| Some((cell.published_number()?, 1.0, cell)))
                .collect();
            let x = axis(format!("published, {unit}"));
            (Shape::Scatter(x), by_code(&places)?, format!("simulated, {unit}"))
        }
    };
    let is_numbered = figure.id.starts_with(|c: char| c.is_ascii_digit());
    let number = if is_numbered { format!("Figure {}. ", figure.id) } else { String::new() };
    let note = match shape {
        _ if series
            .iter()
            .all(|series| series.ranges.iter().all(|(least, most)| least == most)) =>
        {
            None
        }
        Shape::Stacked(_) => {
            Some("Error bars: the first share's uncertainty. The table has the rest.")
        }
        _ => Some("Error bars: the uncertainty from the compiler and the board."),
    };
    let (title, note) = (number + &figure.title, note.map(str::to_owned));
    Some(Chart { title, axis: axis(label), shape, series, note })
}

fn distinct(cells: &[&Cell], label: fn(&Cell) -> &'static str) -> Vec<&'static str> {
    let mut labels = Vec::new();
    for label in cells.iter().map(|cell| label(cell)) {
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    labels
}

fn by_column(cells: &[&Cell], place: impl Fn(&str) -> Option<f64>) -> Option<Vec<Series>> {
    let series = distinct(cells, |cell| cell.column).into_iter().map(|column| {
        let cells = cells.iter().filter(|cell| cell.column == column);
        let points = cells.map(|cell| point(place(cell.row)?, 1.0, &cell.found));
        Some(series(column, points.collect::<Option<_>>()?))
    });
    series.collect()
}

/// A point, and the ends of its error bar.
type Marked = ((f64, f64), (f64, f64));

fn point(place: f64, scale: f64, found: &Measured) -> Option<Marked> {
    let (figure, range) = (found.measured.as_ref()?.number()?, found.uncertainty?);
    Some(((place, scale * figure), (scale * range.least, scale * range.most)))
}

fn series(name: &str, marked: Vec<Marked>) -> Series {
    let (points, ranges) = marked.into_iter().unzip();
    Series { ranges, ..Series::new(name, points) }
}

/// Each cell comes with its place and with what its figure is multiplied by.
fn by_code(cells: &[(f64, f64, &Cell)]) -> Option<Vec<Series>> {
    let kinds =
        [(Code::Reconstruction, "our reconstructions"), (Code::Original, "the authors' binaries")];
    let all = kinds.into_iter().map(|(code, name)| {
        let points = cells.iter().filter_map(|&(place, scale, cell)| {
            let beside = cell.reconstruction.as_ref();
            point(place, scale, if cell.code == code { &cell.found } else { beside? })
        });
        series(name, points.collect())
    });
    let all: Vec<_> = all.filter(|series| !series.points.is_empty()).collect();
    (!all.is_empty()).then_some(all)
}

fn bars(groups: &[(String, Selector)], cells: &[Cell]) -> Option<(Shape, Vec<Series>, String)> {
    let (mut names, mut all) = (Vec::new(), Vec::<&Cell>::new());
    for (start, selector) in groups {
        // A label holds what tells the cells of its group apart.
        let group = Some(selector.select(cells)).filter(|group| !group.is_empty())?;
        let parts: [fn(&Cell) -> &'static str; 2] = [|cell| cell.row, |cell| cell.column];
        let parts: Vec<_> =
            parts.into_iter().filter(|part| distinct(&group, *part).len() > 1).collect();
        for cell in &group {
            let words = [start.as_str()].into_iter().chain(parts.iter().map(|part| part(cell)));
            names.push(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "));
        }
        all.extend(group);
    }
    // One column of Wong's Table 13 is in seconds.
    let unit = all.first()?.unit;
    let scale =
        |cell: &Cell| if cell.unit != unit && cell.unit == Unit::Seconds { 1000.0 } else { 1.0 };
    if !all.iter().all(|cell| cell.is_measured()) {
        return None;
    }
    let places: Vec<_> =
        (0..).zip(all).map(|(row, cell)| (f64::from(row), scale(cell), cell)).collect();
    let theirs = places
        .iter()
        .filter_map(|(row, scale, cell)| Some((*row, scale * cell.published_number()?)));
    let mut series =
        vec![Series { is_reference: true, ..Series::new("the paper", theirs.collect()) }];
    series.extend(by_code(&places)?);
    series.retain(|series| !series.points.is_empty());
    Some((Shape::Bars(names), series, unit.name()))
}
