//! Icons: strokes on a grid of 16.

use leptos::prelude::*;

pub const ALERT: &str = "M8 2 1.5 13.5h13zM8 6.5v3M8 11.6v.1";
pub const APPS: &str = "M2.5 2.5h4.5v4.5H2.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5H2.5zM9 9h4.5v4.5H9z";
pub const BOLT: &str = "M9 1.8 3.2 9h4.3L7 14.2 12.8 7H8.5z";
pub const BOOK: &str = "M8 4c-1-1-2.8-1.2-6-1.2v9.6c3.2 0 5 .2 6 1.2 1-1 2.8-1.2 6-1.2V2.8C10.8 2.8 9 3 8 4zM8 4v9.6";
pub const CHECK: &str = "m3.5 8.5 3 3 6-7";
pub const CLOCK: &str = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 5v3.2l2 1.3";
pub const COPY: &str = "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1";
pub const CROSS: &str = "m4 4 8 8M12 4l-8 8";
pub const DROP: &str = "M8 1.8S3.6 6.6 3.6 9.8a4.4 4.4 0 0 0 8.8 0C12.4 6.6 8 1.8 8 1.8z";
pub const ENDPOINT: &str = "M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0zM8 11.5V14";
pub const INFO: &str = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 7.5V11M8 5.2v.1";
pub const KEY: &str = "M7.5 8.5a3 3 0 1 0 .1.1zM7.5 8.5 13.5 2.5M11.3 4.7l2 2";
pub const LIST: &str = "M6 4h8M6 8h8M6 12h8M2.5 4h.5M2.5 8h.5M2.5 12h.5";
pub const MINUS: &str = "M4 8h8";
pub const MORE: &str = "M3 7.7v.6M8 7.7v.6M13 7.7v.6";
pub const PEOPLE: &str = "M6 2.8a2.4 2.4 0 1 0 .1 0zM1.8 13.2c0-2.2 1.9-3.5 4.2-3.5s4.2 1.3 4.2 3.5M10.8 3a2.4 2.4 0 0 1 0 4.4M12.2 10c1.2.5 2 1.6 2 3.2";
pub const PULSE: &str = "M1.5 8h3l2-5 3 10 2-5h3";
pub const RECEIPT: &str = "M3.5 2h9v12l-2.25-1.3L8 14l-2.25-1.3L3.5 14zM6 5.5h4M6 8.5h4";
pub const STORE: &str =
    "M3 7.5v6h10v-6M2 6l1.2-3.5h9.6L14 6a2 2 0 0 1-4 0 2 2 0 0 1-4 0 2 2 0 0 1-4 0zM6.5 13.5v-3h3v3";
pub const SEARCH: &str = "M7 2.5a4.5 4.5 0 1 0 .1 0zM10.3 10.3 14 14";
pub const SEND: &str = "M14 2 2 6.8l4.8 2.4L9.2 14zM14 2 6.8 9.2";
pub const UP_DOWN: &str = "m5 6 3-3 3 3M5 10l3 3 3-3";

#[component]
pub fn Icon(shape: &'static str) -> impl IntoView {
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=shape />
        </svg>
    }
}
