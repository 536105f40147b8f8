//! A flame graph: each function a box as wide as its cycles, on top of its caller.
//!
//! It is plain SVG without scripts, so that it shows in a README or a paper.

use std::collections::BTreeMap;

use bench_io::text::number::grouped;
use bench_report::escape_markup;

use super::words::{one_line, share};
use crate::profile::model::{Kind, Profile, Stack};

const WIDTH: f64 = 1200.0;
const MARGIN: f64 = 10.0;
const HEADING: f64 = 56.0;
const ROW: f64 = 20.0;
/// Of a monospaced font at 12 pixels.
const CHARACTER: f64 = 7.3;
const NARROWEST: f64 = 0.1;

struct Frame<'a> {
    name: &'a str,
    depth: usize,
    start: u64,
    cycles: u64,
}

/// The profile as a flame graph in SVG.
pub fn flame_graph(profile: &Profile) -> String {
    let scale = (WIDTH - 2.0 * MARGIN) / profile.cycles.max(1) as f64;
    let mut frames = frames(&profile.stacks);
    frames.retain(|frame| frame.cycles as f64 * scale >= NARROWEST);
    let rows = frames.iter().map(|frame| frame.depth + 1).max().unwrap_or(0);
    let height = HEADING + ROW * rows as f64 + MARGIN;
    let kinds: BTreeMap<_, _> =
        profile.functions.iter().map(|function| (&*function.name, function.kind)).collect();

    let boxes = frames.iter().map(|frame| {
        let (x, width) = (MARGIN + frame.start as f64 * scale, frame.cycles as f64 * scale);
        let y = height - MARGIN - ROW * (frame.depth + 1) as f64;
        let (name, share) = (frame.name, share(frame.cycles, profile));
        format!(
            "<g><title>{}: {} cycles, {share}</title>\
             <rect x=\"{x:.2}\" y=\"{y}\" width=\"{width:.2}\" height=\"{ROW}\" fill=\"{}\" \
             stroke=\"white\" stroke-width=\"0.5\"/>\
             <text x=\"{:.2}\" y=\"{}\">{}</text></g>\n",
            escape(name),
            grouped(frame.cycles),
            colour(name, kinds[name]),
            x + 3.0,
            y + 14.0,
            escape(&label(name, &share, ((width - 6.0) / CHARACTER) as usize)),
        )
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" font-family=\"monospace\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <text x=\"{MARGIN}\" y=\"24\" font-size=\"16\">{}</text>\n\
         <text x=\"{MARGIN}\" y=\"43\" fill=\"#555\">{} cycles. Orange is the guest's code, blue \
         OS calls, grey the time that the system takes.</text>\n{}</svg>\n",
        escape(&profile.title),
        grouped(profile.cycles),
        boxes.collect::<String>()
    )
}

/// Merges what neighbouring stacks have in common. They are sorted, so that is all.
fn frames(stacks: &[Stack]) -> Vec<Frame<'_>> {
    let (mut ended, mut open, mut start) = (Vec::new(), Vec::<Frame>::new(), 0);
    for Stack { functions, cycles } in stacks {
        let shared =
            open.iter().zip(functions).take_while(|(frame, name)| frame.name == *name).count();
        ended.extend(open.drain(shared..));
        let new = functions.iter().enumerate().skip(shared);
        open.extend(new.map(|(depth, name)| Frame { name, depth, start, cycles: 0 }));
        open.iter_mut().for_each(|frame| frame.cycles += cycles);
        start += cycles;
    }
    ended.extend(open);
    ended
}

fn label(name: &str, share: &str, room: usize) -> String {
    match name.chars().count() {
        length if length + 1 + share.len() <= room => format!("{name} {share}"),
        length if length <= room => name.to_owned(),
        _ if room >= 4 => name.chars().take(room - 1).chain(['…']).collect(),
        _ => String::new(),
    }
}

/// A function has the same shade in every graph.
fn colour(name: &str, kind: Kind) -> String {
    let shade = name.bytes().fold(0, |hash, byte| (hash * 31 + u32::from(byte)) % 61);
    match kind {
        Kind::Code => format!("#F8{:02X}{:02X}", 150 + shade, 80 + shade / 2),
        Kind::OsCall => format!("#{:02X}C4F0", 120 + shade),
        Kind::System => "#CCCCCC".to_owned(),
    }
}

fn escape(text: &str) -> String {
    escape_markup(&one_line(text))
}
