//! Draws each turn's prompt and cost, plain beside folded: as [`text`] for a terminal, or as [`svg`].

use std::fmt::Write;

use super::summary::Replayed;
use super::turns::Turn;

const SERIES: [&str; 2] = ["plain", "folded"];
const COLOURS: [&str; 2] = ["#8a8f98", "#1f6feb"];

struct Panel {
    title: &'static str,
    /// A turn's figure in each of [`SERIES`].
    values: fn(&Turn) -> [f64; 2],
}

const PANELS: [Panel; 2] = [
    Panel {
        title: "prompt",
        values: |turn| [turn.plain_tokens as f64, turn.folded_tokens as f64],
    },
    Panel {
        title: "cost",
        values: |turn| [turn.plain_cost, turn.folded_cost],
    },
];

fn highest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(1.0, f64::max)
}

/// A row of bars for each series. Where there are more turns than columns, a bar is their mean.
pub(super) fn text(conversation: &Replayed) -> String {
    const COLUMNS: usize = 64;
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let turns = &conversation.turns;
    let mut text = format!("turns 1 to {} of {}\n", turns.len(), conversation.name);
    for Panel { title, values } in PANELS {
        let means = |turns: &[Turn]| {
            [0, 1].map(|series| {
                turns.iter().map(|turn| values(turn)[series]).sum::<f64>() / turns.len() as f64
            })
        };
        let columns: Vec<[f64; 2]> = turns
            .chunks(turns.len().div_ceil(COLUMNS))
            .map(means)
            .collect();
        let top = highest(columns.iter().flatten().copied());
        for (series, name) in SERIES.into_iter().enumerate() {
            let bar = |column: &[f64; 2]| {
                BARS[(column[series] / top * (BARS.len() - 1) as f64).round() as usize]
            };
            let bars: String = columns.iter().map(bar).collect();
            let peak = highest(turns.iter().map(|turn| values(turn)[series]));
            let _ = writeln!(text, "{title:6} {name:6} {bars} up to {peak:.0}");
        }
    }
    text
}

const WIDTH: f64 = 760.0;
const LEFT: f64 = 70.0;
const PLOT_WIDTH: f64 = WIDTH - LEFT - 30.0;
const PLOT_HEIGHT: f64 = 180.0;
/// From the top of one plot to the top of the next.
const PANEL_HEIGHT: f64 = 260.0;

pub(super) fn svg(conversation: &Replayed) -> String {
    let name = conversation
        .name
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace(char::is_control, " ");
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="20" font-size="14" font-weight="bold">{name}</text>
"##,
        2.0 * PANEL_HEIGHT + 40.0
    );
    let captions = [
        "Tokens in each turn's prompt",
        "Cost of each turn, in plain input tokens, with the cache and recalls",
    ];
    for (place, (panel, caption)) in PANELS.iter().zip(captions).enumerate() {
        let _ = writeln!(
            svg,
            r#"<g transform="translate({LEFT} {})">"#,
            66.0 + PANEL_HEIGHT * place as f64
        );
        let _ = writeln!(svg, r#"<text y="-16">{caption}</text>"#);
        plot(&mut svg, panel, &conversation.turns);
        svg.push_str("</g>\n");
    }
    svg + "</svg>\n"
}

fn plot(svg: &mut String, panel: &Panel, turns: &[Turn]) {
    let peak = highest(turns.iter().flat_map(panel.values));
    let step = tick_step(peak);
    let ticks = (peak / step).ceil();
    let y = |value: f64| PLOT_HEIGHT * (1.0 - value / (ticks * step));
    let x = |turn: usize| PLOT_WIDTH * turn as f64 / turns.len() as f64;
    for value in (0..=ticks as usize).map(|tick| tick as f64 * step) {
        let _ = writeln!(
            svg,
            r##"<path d="M0 {:.1}h{PLOT_WIDTH}" stroke="#e3e5e8"/>"##,
            y(value)
        );
        let _ = writeln!(
            svg,
            r#"<text x="-8" y="{:.1}" text-anchor="end">{value}</text>"#,
            y(value) + 4.0
        );
    }
    let label = |svg: &mut String, x: f64, below: f64, words: &dyn std::fmt::Display| {
        let _ = writeln!(
            svg,
            r#"<text x="{x:.1}" y="{}" text-anchor="middle">{words}</text>"#,
            PLOT_HEIGHT + below
        );
    };
    for turn in (0..=turns.len()).step_by(tick_step(turns.len() as f64) as usize) {
        label(svg, x(turn), 18.0, &turn);
    }
    label(svg, PLOT_WIDTH / 2.0, 34.0, &"turn");
    for (series, (name, colour)) in SERIES.into_iter().zip(COLOURS).enumerate() {
        let point = |(at, turn): (usize, &Turn)| {
            format!("{:.1},{:.1}", x(at + 1), y((panel.values)(turn)[series]))
        };
        let points = turns
            .iter()
            .enumerate()
            .map(point)
            .collect::<Vec<_>>()
            .join(" ");
        let _ = writeln!(
            svg,
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#
        );
        let legend_x = PLOT_WIDTH - 150.0 + 80.0 * series as f64;
        let _ = writeln!(
            svg,
            r#"<path d="M{legend_x} -20h18" stroke="{colour}" stroke-width="3"/>"#
        );
        let _ = writeln!(
            svg,
            r#"<text x="{}" y="-16">{name}</text>"#,
            legend_x + 24.0
        );
    }
}

/// 1, 2 or 5 times a power of ten, so that about five steps reach `top`.
fn tick_step(top: f64) -> f64 {
    let least = (top / 6.0).max(1.0);
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}
