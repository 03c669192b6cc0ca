//! How many positions have each distance, as bars on a logarithmic scale.

use super::open_svg;
use crate::text::grouped;
use crate::{Value, Wdl};

/// In pixels: the plot, what surrounds it, and a whole panel.
const PLOT: [f64; 2] = [680.0, 220.0];
const LEFT: f64 = 60.0;
const TOP: f64 = 56.0;
const PANEL: [usize; 2] = [760, 324];
/// The scale starts this many powers of ten below 1, so that a single position still has a bar.
const HEADROOM: f64 = 0.3;
const WIN_COLOUR: &str = "#1d7052";
const LOSS_COLOUR: &str = "#d49a8c";

/// The positions of some tables by their value.
pub(crate) struct Chart {
    pub(crate) title: String,
    /// What the distances run up to.
    pub(crate) end: &'static str,
    /// By rising distance, and then the draws. None has no positions.
    pub(crate) bars: Vec<(Value, u64)>,
}

impl Chart {
    /// The length of the bar for this many positions, from 0 to 1.
    pub(crate) fn length(&self, positions: u64) -> f64 {
        ((positions as f64).log10() + HEADROOM) / (f64::from(self.decades()) + HEADROOM)
    }

    fn decades(&self) -> u32 {
        self.bars.iter().map(|&(_, positions)| positions.ilog10() + 1).max().unwrap_or(1)
    }

    fn panel(&self) -> Vec<String> {
        let ([width, height], bottom) = (PLOT, TOP + PLOT[1]);
        let longest = self.bars.iter().filter_map(|(value, _)| value.plies()).max().unwrap_or(0);
        let step = width / f64::from(longest + 1);
        let text = |x: f64, y: f64, anchor: &str, words: &str| {
            format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
        };
        let mut parts = vec![format!(
            r#"<text x="{LEFT}" y="22" font-size="15" font-weight="bold">{}</text>"#,
            self.title
        )];
        parts.extend(self.legend());
        for power in 0..=self.decades() {
            let y = bottom - height * self.length(10_u64.saturating_pow(power));
            parts.push(format!(r##"<path d="M{LEFT} {y:.1}h{width}" stroke="#d8dddc"/>"##));
            let unit = ["", "k", "M", "G", "T", "P", "E"][power as usize / 3];
            parts.push(text(LEFT - 8.0, y + 4.0, "end", &format!("{}{unit}", 10_u32.pow(power % 3))));
        }
        // Only in DTM is every distance that of wins alone or of losses alone.
        let has_pairs = self.bars.windows(2).any(|pair| pair[0].0.plies() == pair[1].0.plies());
        let thickness = 0.8 * step / if has_pairs { 2.0 } else { 1.0 };
        for &(value, positions) in &self.bars {
            let Some(plies) = value.plies() else { continue };
            let (result, length) = (Wdl::from(value), height * self.length(positions));
            let x = LEFT
                + step * (f64::from(plies) + 0.1)
                + if has_pairs && result == Wdl::Loss { thickness } else { 0.0 };
            let (y, fill) = (bottom - length, if result == Wdl::Win { WIN_COLOUR } else { LOSS_COLOUR });
            parts.push(format!(
                r#"<rect x="{x:.1}" y="{y:.1}" width="{thickness:.1}" height="{length:.1}" fill="{fill}"><title>{result} in {plies}: {}</title></rect>"#,
                grouped(positions)
            ));
        }
        let gap = [1, 2, 5, 10].into_iter().find(|&gap| longest <= 20 * gap).unwrap_or(20);
        for plies in (0..=longest).step_by(gap.into()) {
            let x = LEFT + step * (f64::from(plies) + 0.5);
            parts.push(text(x, bottom + 16.0, "middle", &plies.to_string()));
        }
        parts.push(text(LEFT + width / 2.0, bottom + 36.0, "middle", &format!("Plies to {}", self.end)));
        parts
    }

    fn legend(&self) -> [String; 3] {
        let entries = [
            (0.0, WIN_COLOUR, Wdl::Win, "wins"),
            (1.0, LOSS_COLOUR, Wdl::Loss, "losses"),
            (2.0, "none", Wdl::Draw, "draws, not shown"),
        ];
        entries.map(|(column, fill, result, words)| {
            let x = LEFT + 210.0 * column;
            let bars = self.bars.iter().filter(|&&(value, _)| Wdl::from(value) == result);
            format!(
                r#"<rect x="{x}" y="32" width="10" height="10" fill="{fill}"/><text x="{}" y="41">{} {words}</text>"#,
                x + 15.0,
                grouped(bars.map(|&(_, positions)| positions).sum::<u64>())
            )
        })
    }
}

/// One picture, with a panel for each chart.
pub(crate) fn chart_svg(charts: &[Chart]) -> String {
    let title = "Positions by their distance, for the side to move";
    let mut lines = vec![open_svg(PANEL[0], PANEL[1] * charts.len(), title)];
    for (row, chart) in charts.iter().enumerate() {
        lines.push(format!(r#"<g transform="translate(0 {})">"#, row * PANEL[1]));
        lines.extend(chart.panel());
        lines.push("</g>".into());
    }
    lines.join("\n") + "\n</svg>"
}
