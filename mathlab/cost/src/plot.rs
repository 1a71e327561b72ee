//! The plot of `docs/math-figures.md`: one row for each hot function, and a panel for each figure.

use anyhow::{Context, Result};
use gpuc_ulp::functions::{self, Tier};
use gpuc_ulp::results;

use crate::Row;

const TOP: f64 = 76.0;
const ROW_HEIGHT: f64 = 24.0;
const PANEL_WIDTH: f64 = 220.0;
/// For float, then for double.
const COLOURS: [&str; 2] = ["#0072b2", "#d55e00"];

struct Panel {
    title: &'static str,
    left: f64,
}

/// Each axis is logarithmic, and its ticks double from this one.
const FIRST_TICK: f64 = 0.25;
const TICKS: i32 = 5;
const PANELS: [Panel; 3] = [
    Panel {
        title: "Largest error, ulps",
        left: 80.0,
    },
    Panel {
        title: "PTX instructions over libdevice's",
        left: 340.0,
    },
    Panel {
        title: "SASS path over libdevice's",
        left: 600.0,
    },
];

fn text(x: f64, y: f64, anchor: &str, content: &str) -> String {
    format!("<text x=\"{x:.0}\" y=\"{y:.0}\" text-anchor=\"{anchor}\">{content}</text>\n")
}

fn line(from: (f64, f64), to: (f64, f64), colour: &str) -> String {
    format!(
        "<path d=\"M{:.0} {:.0}L{:.0} {:.0}\" stroke=\"{colour}\"/>\n",
        from.0, from.1, to.0, to.1
    )
}

fn dot(x: f64, y: f64, colour: &str, is_ours: bool) -> String {
    let fill = if is_ours { colour } else { "white" };
    format!("<circle cx=\"{x:.1}\" cy=\"{y:.0}\" r=\"3.5\" fill=\"{fill}\" stroke=\"{colour}\"/>\n")
}

impl Panel {
    fn x(&self, value: f64) -> f64 {
        self.left + (value / FIRST_TICK).log2() * PANEL_WIDTH / f64::from(TICKS - 1)
    }

    fn axes(&self, bottom: f64) -> String {
        let mut svg = text(
            self.left + PANEL_WIDTH / 2.0,
            TOP - 24.0,
            "middle",
            self.title,
        );
        for tick in (0..TICKS).map(|step| FIRST_TICK * 2f64.powi(step)) {
            let (x, colour) = (self.x(tick), if tick == 1.0 { "#444" } else { "#ddd" });
            svg += &line((x, TOP - 14.0), (x, bottom), colour);
            svg += &text(x, bottom + 16.0, "middle", &tick.to_string());
        }
        svg
    }

    /// A value beyond the axis stands at its end, with its number.
    fn mark(&self, value: f64, y: f64, colour: &str, is_ours: bool) -> String {
        let x = self.x(value).min(self.left + PANEL_WIDTH);
        let label = if x < self.x(value) {
            text(x + 6.0, y + 4.0, "start", &format!("{value:.1}"))
        } else {
            String::new()
        };
        dot(x, y, colour, is_ours) + &label
    }
}

pub fn svg(rows: &[Row]) -> Result<String> {
    let mut hot = functions::all();
    hot.retain(|function| function.tier == Tier::Hot);
    let bottom = TOP + (hot.len() / 2) as f64 * ROW_HEIGHT - 10.0;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 860 {}\" font-family=\"sans-serif\" \
         font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
        bottom + 28.0
    );
    let legend = [
        ("float", COLOURS[0], true),
        ("double", COLOURS[1], true),
        ("hollow: CUDA's documented error", "#444", false),
    ];
    for (x, (label, colour, is_ours)) in [84.0, 154.0, 234.0].into_iter().zip(legend) {
        svg += &(dot(x, 18.0, colour, is_ours) + &text(x + 9.0, 22.0, "start", label));
    }
    svg.extend(PANELS.iter().map(|panel| panel.axes(bottom)));
    for (index, function) in hot.iter().enumerate() {
        let (middle, format) = (
            TOP + (index / 2) as f64 * ROW_HEIGHT,
            usize::from(!function.is_single()),
        );
        let (y, colour) = (middle + [-4.0, 4.0][format], COLOURS[format]);
        if function.is_single() {
            svg += &text(66.0, middle + 4.0, "end", function.base);
            svg += &line(
                (20.0, middle + ROW_HEIGHT / 2.0),
                (820.0, middle + ROW_HEIGHT / 2.0),
                "#eee",
            );
        }
        let row = rows.iter().find(|row| row.name == function.name);
        let row =
            row.with_context(|| format!("bench/programs/math/cases.h lacks {}", function.name))?;
        let values = [
            results::load(&function.name)?.ulps,
            row.executed_ratio(),
            row.sass_ratio(),
        ];
        svg.extend(
            PANELS
                .iter()
                .zip(values)
                .map(|(panel, value)| panel.mark(value, y, colour, true)),
        );
        svg.extend(
            function
                .cuda_ulps
                .map(|ulps| PANELS[0].mark(ulps[format].into(), y, colour, false)),
        );
    }
    Ok(svg + "</svg>\n")
}
