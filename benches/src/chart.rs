//! Draws the ratios as bars on a logarithmic scale, each with a mark at its target.

use std::fmt::Write;

use crate::Row;
use crate::table::places_for;

const ROW_HEIGHT: usize = 26;
/// Where the ratio 1 stands, and how wide a doubling is.
const PARITY: f64 = 450.0;
const DOUBLING: f64 = 44.0;
const TICKS: [(f64, &str); 6] = [
    (1.0 / 64.0, "1/64"),
    (1.0 / 16.0, "1/16"),
    (0.25, "1/4"),
    (1.0, "1"),
    (4.0, "4"),
    (16.0, "16"),
];

fn x(ratio: f64) -> f64 {
    (PARITY + DOUBLING * ratio.log2()).round()
}

/// The chart, as SVG.
pub fn chart(rows: &[Row]) -> String {
    let bars: Vec<(&Row, f64)> = rows
        .iter()
        .filter_map(|row| Some((row, row.aim?.1)))
        .collect();
    let bottom = 40 + ROW_HEIGHT * bars.len();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="22" font-weight="bold">The peer's time over ours. Further right is faster; a black mark is the target.</text>
"##,
        bottom + 26
    );
    for (ratio, label) in TICKS {
        let _ = writeln!(
            svg,
            r##"<path d="M{} 36V{bottom}" stroke="#ddd"/>"##,
            x(ratio)
        );
        let _ = writeln!(
            svg,
            r#"<text x="{}" y="{}" text-anchor="middle">{label}×</text>"#,
            x(ratio),
            bottom + 16
        );
    }
    for (index, (row, target)) in bars.into_iter().enumerate() {
        let y = 52 + ROW_HEIGHT * index;
        let ratio = row.ratio();
        let places = places_for(ratio);
        let colour = if ratio >= target {
            "#3b7dd8"
        } else {
            "#e0a030"
        };
        let _ = writeln!(svg, r#"<text x="12" y="{}">{}</text>"#, y + 4, row.name);
        let _ = writeln!(
            svg,
            r#"<path d="M{PARITY} {y}H{}" stroke="{colour}" stroke-width="16"/>"#,
            x(ratio)
        );
        let _ = writeln!(
            svg,
            r##"<path d="M{} {}v22" stroke="#000" stroke-width="2"/>"##,
            x(target),
            y - 11
        );
        let _ = writeln!(
            svg,
            r#"<text x="{}" y="{}">{ratio:.places$}×</text>"#,
            x(ratio.max(target).max(1.0)) + 8.0,
            y + 4
        );
    }
    svg + "</svg>\n"
}
