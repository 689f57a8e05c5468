//! The parts of a page: its heading, tables, lists of facts and empty states.

use model::{Problem, Right, Standing};

use crate::prelude::*;

/// The server writes a title into the page as it is, so there it must be escaped. The browser sets it as text.
fn page_title(title: &str) -> AnyView {
    let text = if cfg!(feature = "ssr") { escaped(title) } else { title.to_owned() };
    view! { <leptos_meta::Title text /> }.into_any()
}

/// For the two places where Leptos does not escape text: a title, and a textarea.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `children` are the page's main actions.
#[component]
pub fn Heading(
    #[prop(into)] title: String,
    #[prop(into)] about: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        {page_title(&title)}
        <div class="heading">
            <div>
                <h1>{title}</h1>
                <p>{about}</p>
            </div>
            <div class="actions">{children.map(|children| children())}</div>
        </div>
    }
}

#[component]
pub fn Section(
    #[prop(into)] title: String,
    #[prop(optional, into)] about: String,
    #[prop(optional)] action: Option<AnyView>,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="section">
            <div class="heading">
                <div><h2>{title}</h2>{(!about.is_empty()).then(|| view! { <p>{about}</p> })}</div>
                {action}
            </div>
            {children()}
        </section>
    }
}

/// A column named with `#` first holds numbers; one with `_` first has its name hidden.
pub fn table(
    label: &'static str,
    columns: &'static [&'static str],
    rows: impl IntoIterator<Item = AnyView>,
) -> AnyView {
    let heading = |name: &&'static str| {
        let text = view! { <span class:hidden=name.starts_with('_')>{name.trim_start_matches(['#', '_'])}</span> };
        view! { <th scope="col" class:number=name.starts_with('#')>{text}</th> }
    };
    view! {
        <div class="table">
            <table aria-label=label>
                <thead><tr>{columns.iter().map(heading).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// Names with their values. One whose value is `None` is left out.
pub fn facts(facts: impl IntoIterator<Item = (&'static str, Option<AnyView>)>) -> AnyView {
    let fact =
        |(name, value): (&'static str, Option<AnyView>)| Some(view! { <div><dt>{name}</dt><dd>{value?}</dd></div> });
    view! { <dl class="facts">{facts.into_iter().filter_map(fact).collect_view()}</dl> }.into_any()
}

/// Teaches the next step, which `children` offer.
#[component]
pub fn Empty(
    icon: &'static str,
    title: &'static str,
    #[prop(into)] text: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty boxed">
            <span class="empty-icon"><Icon shape=icon /></span>
            <h2>{title}</h2>
            <p>{text}</p>
            {children.map(|children| children())}
        </div>
    }
}

/// Why a control cannot be used, if it cannot.
pub type Barred = Option<String>;

pub fn barred(standing: &Standing, right: Right) -> Barred {
    standing.require(right).err().map(|Problem { message, .. }| message)
}

/// Says once, where everyone can read it, why the page's controls are off.
pub fn why_barred(barred: &Barred) -> AnyView {
    barred.clone().map(|why| view! { <Note tone=Tone::Info>{why}</Note> }).into_any()
}

/// `1,234`.
pub fn number(count: i64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1000), count % 1000),
    }
}

/// `1 endpoint`, `2 endpoints`.
pub fn counted(count: i64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

pub fn nothing() -> AnyView {
    view! { <span class="faint">"—"</span> }.into_any()
}
