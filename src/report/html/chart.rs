//! The bar chart of an audit's verdicts over time.

use jiff::ToSpan;
use jiff::civil::Date;
use maud::{Markup, html};

use super::card::css_class;
use crate::report::outline::Level;

const MOST_BARS: usize = 40;
/// These are the layers of a bar, from its foot upwards.
const LEGEND: [(Level, &str); 4] = [
    (Level::Good, "driven"),
    (Level::Bad, "undriven, no-tests or error"),
    (Level::Unsure, "inconclusive"),
    (Level::Neutral, "no-production-hunks"),
];

pub struct DatedVerdict {
    pub day: Date,
    pub level: Level,
}

struct TimeAxis {
    /// This says how long a bar lasts, such as `week`.
    period: &'static str,
    bars: Vec<ChartBar>,
}

struct ChartBar {
    first_day: Date,
    /// Each commit of the period adds its level.
    levels: Vec<Level>,
}

/// Returns `None` if there are no verdicts, or if they are spread over too many decades.
pub fn render(verdicts: &[DatedVerdict]) -> Option<Markup> {
    let first = verdicts.iter().map(|verdict| verdict.day).min()?;
    let last = verdicts.iter().map(|verdict| verdict.day).max()?;
    let TimeAxis { period, mut bars } = finest_axis(first, last)?;
    for verdict in verdicts {
        let bar = bars.iter_mut().rfind(|bar| bar.first_day <= verdict.day)?;
        bar.levels.push(verdict.level);
    }
    let tallest = bars.iter().map(|bar| bar.levels.len()).max()?;
    Some(html! {
        figure {
            .axis { span { (tallest) " commits" } }
            .chart {
                @for bar in &bars { (bar.render(period, tallest)) }
            }
            .axis {
                span { (first) }
                span { "one bar for each " (period) }
                span { (last) }
            }
            figcaption {
                @for (level, name) in LEGEND {
                    span { i.fill.(css_class(level)) {} (name) }
                }
            }
        }
    })
}

/// Returns empty bars of the shortest period that covers these days without too many bars.
fn finest_axis(first: Date, last: Date) -> Option<TimeAxis> {
    let periods = [
        ("day", first, 1.day()),
        ("week", first, 1.week()),
        ("month", first.first_of_month(), 1.month()),
        ("quarter", first.first_of_month(), 3.months()),
        ("year", first.first_of_year(), 1.year()),
        ("decade", first.first_of_year(), 10.years()),
    ];
    for (period, start, length) in periods {
        let first_days = start.series(length).take_while(|day| *day <= last);
        let bars: Vec<ChartBar> = first_days.take(MOST_BARS + 1).map(ChartBar::new).collect();
        if bars.len() <= MOST_BARS {
            return Some(TimeAxis { period, bars });
        }
    }
    None
}

impl ChartBar {
    fn new(first_day: Date) -> Self {
        Self {
            first_day,
            levels: Vec::new(),
        }
    }

    fn commits_at(&self, wanted: Level) -> usize {
        self.levels.iter().filter(|&&level| level == wanted).count()
    }

    fn render(&self, period: &str, tallest: usize) -> Markup {
        let counts = LEGEND.map(|(level, name)| format!("{} {name}", self.commits_at(level)));
        let description = format!("{period} from {}: {}", self.first_day, counts.join("; "));
        html! {
            .bar role="img" aria-label=(description) title=(description) {
                @for (level, _) in LEGEND {
                    @let commits = self.commits_at(level);
                    @if commits > 0 {
                        @let percent = 100.0 * commits as f64 / tallest as f64;
                        .fill.(css_class(level)) style=(format!("height:{percent:.1}%")) {}
                    }
                }
            }
        }
    }
}
