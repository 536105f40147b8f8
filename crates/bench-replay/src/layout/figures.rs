//! A paper's figures, redrawn from the cells.

use bench_report::chart::{Axis, Chart, Series, Shape};

use crate::analysis::{Cell, Code};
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
            let x = axis(format!("published, {unit}"));
            (Shape::Scatter(x), by_code(&cells)?, format!("simulated, {unit}"))
        }
    };
    let is_numbered = figure.id.starts_with(|c: char| c.is_ascii_digit());
    let number = if is_numbered { format!("Figure {}. ", figure.id) } else { String::new() };
    Some(Chart { title: number + &figure.title, axis: axis(label), shape, series })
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
        let points = cells.map(|cell| place(cell.row).zip(cell.measured_number()));
        Some(Series::new(column, points.collect::<Option<_>>()?))
    });
    series.collect()
}

fn by_code(cells: &[&Cell]) -> Option<Vec<Series>> {
    let kinds =
        [(Code::Reconstruction, "our reconstructions"), (Code::Original, "the authors' binaries")];
    let series = kinds.into_iter().map(|(code, name)| {
        let cells = cells.iter().filter(|cell| cell.code == code);
        Series::new(
            name,
            cells.filter_map(|cell| cell.published_number().zip(cell.measured_number())).collect(),
        )
    });
    let series: Vec<_> = series.filter(|series| !series.points.is_empty()).collect();
    (!series.is_empty()).then_some(series)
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
            let words = words.chain((cell.code == Code::Original).then_some("(original)"));
            names.push(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "));
        }
        all.extend(group);
    }
    // One column of Wong's Table 13 is in seconds.
    let unit = all.first()?.unit;
    let scale =
        |cell: &Cell| if cell.unit != unit && cell.unit == Unit::Seconds { 1000.0 } else { 1.0 };
    let points = |figure: fn(&Cell) -> Option<f64>| {
        (0..)
            .zip(&all)
            .map(move |(index, cell)| Some((f64::from(index), figure(cell)? * scale(cell))))
    };
    let theirs = Series::new("the paper", points(Cell::published_number).flatten().collect());
    let ours = Series::new("ours", points(Cell::measured_number).collect::<Option<_>>()?);
    let mut series = vec![Series { is_reference: true, ..theirs }, ours];
    series.retain(|series| !series.points.is_empty());
    Some((Shape::Bars(names), series, unit.name()))
}
