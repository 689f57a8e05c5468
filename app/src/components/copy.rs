//! Ids and code, with buttons that copy them.

use std::{fmt::Display, time::Duration};

use crate::prelude::*;

pub fn copy_button(text: String, what: &str) -> AnyView {
    let copied = RwSignal::new(false);
    let copy = move |_| {
        // The clipboard is absent from a page on plain HTTP, other than on localhost.
        if window().is_secure_context() {
            let _ = window().navigator().clipboard().write_text(&text);
            copied.set(true);
            set_timeout(move || _ = copied.try_set(false), Duration::from_millis(1500));
        } else {
            let _ = window().prompt_with_message_and_default("Copy this:", &text);
        }
    };
    view! {
        <button type="button" class="copy" aria-label=format!("Copy {what}") on:click=copy>
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
                <path d=move || if copied.get() { icons::CHECK } else { icons::COPY } />
            </svg>
        </button>
    }
    .into_any()
}

pub fn id_chip(id: impl Display) -> AnyView {
    let id = id.to_string();
    view! { <span class="id"><code>{id.clone()}</code>{copy_button(id.clone(), &id)}</span> }.into_any()
}

pub fn code_block(label: impl Into<String>, code: String) -> AnyView {
    let label = label.into();
    view! {
        <figure class="code">
            <figcaption>{label.clone()}{copy_button(code.clone(), &label)}</figcaption>
            <pre tabindex="0"><code>{code}</code></pre>
        </figure>
    }
    .into_any()
}
