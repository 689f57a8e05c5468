//! Small charts, drawn as SVG. Each has its figures in words beside it.

use std::fmt::Write;

use model::{Chart, Counts, limits::HOUR};

use crate::prelude::*;

const HEIGHT: f32 = 100.0;

/// One path for each layer of a row of stacked bars. Bars are 10 apart, and any count can be seen.
fn stacked<const N: usize>(bars: &[[i64; N]], gap: u32, least: f32) -> [String; N] {
    let tallest = bars.iter().map(|bar| bar.iter().sum::<i64>()).max().unwrap_or(0).max(1) as f32;
    let mut layers = [const { String::new() }; N];
    for (place, bar) in bars.iter().enumerate() {
        let mut floor = HEIGHT;
        for (layer, count) in layers.iter_mut().zip(bar).filter(|(_, count)| **count > 0) {
            let height = (*count as f32 / tallest * (HEIGHT - least)).max(least);
            let (left, width, height) = (place as u32 * 10 + gap, 10 - 2 * gap, height.round());
            let _ = write!(layer, "M{left} {}h{width}v-{}h-{width}z", floor as i32, height as i32);
            floor -= height;
        }
    }
    layers
}

/// Attempts by the hour: how many there were, and how many of them failed.
pub fn sparkline(hours: &[(i64, i64)]) -> AnyView {
    let bars: Vec<[i64; 2]> = hours.iter().map(|(attempts, failed)| [*failed, attempts - failed]).collect();
    let [failed, succeeded] = stacked(&bars, 1, 10.0);
    let (attempts, failures) = hours.iter().fold((0, 0), |sum, hour| (sum.0 + hour.0, sum.1 + hour.1));
    let label = format!("{} in 24 hours, {} failed", counted(attempts, "attempt"), number(failures));
    view! {
        <svg class="sparkline" viewBox="0 0 240 100" preserveAspectRatio="none" role="img" aria-label=label>
            <path class="bad" d=failed />
            <path class="good" d=succeeded />
        </svg>
    }
    .into_any()
}

pub fn outcome_chart(chart: Chart) -> AnyView {
    let clock = page_clock();
    let bars: Vec<[i64; 3]> = chart.bars.iter().map(|bar| [bar.failed, bar.pending, bar.succeeded]).collect();
    let [failed, pending, succeeded] = stacked(&bars, 1, 2.0);
    let mut all = Counts::default();
    chart.bars.iter().for_each(|bar| all += *bar);
    // The counts trail the rows by a moment, and a chart of nothing would contradict them.
    if all.succeeded + all.pending + all.failed == 0 {
        return ().into_any();
    }
    let start_of = move |place: usize| chart.start + HOUR * chart.hours_a_bar * place as u32;
    let total = |class: &'static str, name: &'static str, count: i64| view! { <div class=class><dt>{name}</dt><dd>{number(count)}</dd></div> };
    let tip = |(place, [failed, pending, succeeded]): (usize, [i64; 3])| {
        let counts = format!("{} delivered, {} pending, {} failed", number(succeeded), number(pending), number(failed));
        view! { <span title=move || format!("From {}: {counts}", clock.to_the_minute(start_of(place)))></span> }
    };
    let tick = |place: usize| view! { <span>{move || clock.to_the_minute(start_of(place))}</span> };
    let step = if chart.hours_a_bar == 1 { "hour".to_owned() } else { format!("{} hours", chart.hours_a_bar) };
    let peak = bars.iter().map(|bar| bar.iter().sum::<i64>()).max().unwrap_or(0);
    view! {
        <figure class="chart" aria-label="Outcomes over the range">
            <div class="chart-head">
                <dl>
                    {total("good", "Delivered", all.succeeded)}
                    {total("waiting", "Pending", all.pending)}
                    {total("bad", "Failed", all.failed)}
                </dl>
                <p>{format!("A bar for each {step}; the tallest is {}", number(peak))}</p>
            </div>
            <div class="chart-plot" aria-hidden="true">
                <svg viewBox=format!("0 0 {} 100", bars.len() * 10) preserveAspectRatio="none">
                    <path class="bad" d=failed />
                    <path class="waiting" d=pending />
                    <path class="good" d=succeeded />
                </svg>
                <div class="chart-tips">{bars.iter().copied().enumerate().map(tip).collect_view()}</div>
            </div>
            <div class="chart-axis">{tick(0)}{tick(bars.len() / 2)}{tick(bars.len().saturating_sub(1))}</div>
        </figure>
    }
    .into_any()
}
