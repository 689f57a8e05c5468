//! Times: relative in the page, and exact in the reader's own zone once the WASM knows it.

use std::time::Duration;

use chrono::{Datelike, Timelike};
use model::Time;

use crate::prelude::*;

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Clone, Copy)]
pub struct PageClock {
    /// The server's time, carried forward, so that a reader's wrong clock changes nothing.
    pub now: RwSignal<Time>,
    hydrated: RwSignal<bool>,
}

pub fn page_clock() -> PageClock {
    expect_context()
}

pub fn provide_clock() {
    #[cfg(feature = "ssr")]
    let server_time = || visit().accounts.clock.now().millis();
    #[cfg(not(feature = "ssr"))]
    let server_time = || 0;
    let rendered_at = Time::from_millis(SharedValue::<i64>::new(server_time).into_inner());
    let clock = PageClock { now: RwSignal::new(rendered_at), hydrated: RwSignal::new(false) };
    provide_context(clock);
    Effect::new(move || {
        let performance = js_sys::Reflect::get(&window(), &"performance".into()).unwrap_or_default();
        let loaded_at =
            js_sys::Reflect::get(&performance, &"timeOrigin".into()).ok().and_then(|origin| origin.as_f64());
        let loaded_at = loaded_at.unwrap_or_else(js_sys::Date::now);
        let tick = move || clock.now.set(rendered_at + Duration::from_millis((js_sys::Date::now() - loaded_at) as u64));
        tick();
        set_interval(tick, Duration::from_secs(1));
        clock.hydrated.set(true);
        if let Some(root) = document().document_element() {
            let _ = root.class_list().add_1("hydrated");
        }
    });
}

pub fn length_in_words(seconds: i64) -> String {
    match seconds {
        ..60 => format!("{seconds} s"),
        60..3600 => format!("{} min", seconds / 60),
        3600..172_800 => format!("{} h", seconds / 3600),
        _ => format!("{} days", (seconds + 43_200) / 86_400),
    }
}

impl PageClock {
    /// The date, the time of day and the zone.
    fn local(self, time: Time) -> (String, String, String) {
        let east = if self.hydrated.get() {
            -js_sys::Date::new(&(time.millis() as f64).into()).get_timezone_offset() as i64
        } else {
            0
        };
        let local = Time::from_millis(time.millis() + east * 60_000).utc();
        let sign = if east < 0 { '−' } else { '+' };
        let zone = match (east.abs() / 60, east.abs() % 60) {
            (0, 0) => "UTC".to_owned(),
            (hours, 0) => format!("UTC{sign}{hours}"),
            (hours, minutes) => format!("UTC{sign}{hours}:{minutes:02}"),
        };
        let date = format!("{} {}", MONTHS[local.month0() as usize], local.day());
        (date, format!("{:02}:{:02}", local.hour(), local.minute()), zone)
    }

    pub fn exact(self, time: Time) -> String {
        let (date, clock, zone) = self.local(time);
        format!("{date}, {clock}:{:02} {zone}", time.seconds() % 60)
    }

    pub fn to_the_minute(self, time: Time) -> String {
        let (date, clock, _) = self.local(time);
        format!("{date}, {clock}")
    }
}

/// A moment that has passed.
pub fn ago(time: Time) -> AnyView {
    relative(time, |seconds| if seconds < 5 { "just now".into() } else { format!("{} ago", length_in_words(seconds)) })
}

/// A moment that is to come, or is due.
pub fn due(time: Time) -> AnyView {
    relative(time, |seconds| if seconds >= 0 { "due now".into() } else { format!("in {}", length_in_words(-seconds)) })
}

fn relative(time: Time, words: fn(i64) -> String) -> AnyView {
    let clock = page_clock();
    let text = move || words(clock.now.get().seconds() - time.seconds());
    view! { <time title=move || clock.exact(time)>{text}</time> }.into_any()
}

/// Minutes and seconds until `deadline`.
pub fn time_left(deadline: Time) -> AnyView {
    let now = page_clock().now;
    let text = move || {
        let seconds = (deadline.seconds() - now.get().seconds()).max(0);
        format!("{}:{:02} left", seconds / 60, seconds % 60)
    };
    view! { <time role="timer">{text}</time> }.into_any()
}

pub fn exact(time: Time) -> AnyView {
    let clock = page_clock();
    view! { <time>{move || clock.exact(time)}</time> }.into_any()
}

/// Counts the seconds until a refused request may be made again. It never makes the request.
pub fn countdown(until: Time) -> AnyView {
    let now = page_clock().now;
    let text = move || match until.seconds() - now.get().seconds() {
        ..=0 => " You can try again now.".to_owned(),
        seconds => format!(" Try again in {seconds}\u{a0}s."),
    };
    view! { <span role="timer">{text}</span> }.into_any()
}
