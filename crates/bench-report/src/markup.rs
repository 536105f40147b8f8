//! Escaping for HTML, SVG and XML.

use bench_io::text::printable;

/// Text with only the characters that XML can hold, though not yet escaped.
pub fn markup_safe(text: &str) -> String {
    // XML forbids these two, even as references.
    printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

/// Text for HTML or SVG, in an element or an attribute.
pub fn escape_markup(text: &str) -> String {
    let text = markup_safe(text).replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
