//! Forms. Each is a plain HTML form; the WASM, when it is there, posts the very same fields.

use std::fmt::Display;

use leptos::{context::Provider, ev::SubmitEvent, task::spawn_local};
use model::{Code, Problem};
use web_sys::{FormData, HtmlFormElement, UrlSearchParams};

use super::dialog::InDialog;
use crate::{
    load::Reloads,
    posted::{Posted, SHOWS_ERRORS, THEN, last_posted},
    prelude::*,
};

/// As a browser sends them: with the name and value of the button that was pressed, if it has any.
fn encoded_fields(event: &SubmitEvent) -> String {
    let fields = FormData::new_with_form(&event_target(event)).and_then(|data| {
        let pressed =
            event.submitter().and_then(|button| button.get_attribute("name").zip(button.get_attribute("value")));
        pressed.map_or(Ok(()), |(name, value)| data.append_with_str(&name, &value))?;
        UrlSearchParams::new_with_str_sequence_sequence(&data)
    });
    fields.map(|fields| fields.to_string().into()).unwrap_or_default()
}

async fn post(action: &str, fields: &str) -> Result<Done<Detail>, Problem> {
    let exchange = async {
        let request = gloo_net::http::Request::post(action).header("content-type", "application/x-www-form-urlencoded");
        let response = request.body(fields).ok()?.send().await.ok()?;
        let json = response.text().await.ok()?;
        if response.ok() { serde_json::from_str(&json).map(Ok).ok() } else { serde_json::from_str(&json).map(Err).ok() }
    };
    let unknown =
        "No answer came, so the outcome is unknown. Look at the receiver and refresh the history before trying again.";
    exchange.await.unwrap_or_else(|| Err(Problem::new(Code::Unavailable, unknown)))
}

fn submit_handler(action: &'static str) -> impl Fn(SubmitEvent) {
    let (posted, Reloads(reloads), clock, go) = (last_posted(), expect_context(), page_clock(), paths::navigator());
    let location = leptos_router::hooks::use_location();
    move |event| {
        event.prevent_default();
        let form: HtmlFormElement = event_target(&event);
        // A second click, while the first is on its way, sends nothing.
        if form.has_attribute("aria-busy") {
            return;
        }
        let _ = form.set_attribute("aria-busy", "true");
        let (fields, go, location) = (encoded_fields(&event), go.clone(), location.clone());
        spawn_local(async move {
            let result = post(action, &fields).await;
            let _ = form.remove_attribute("aria-busy");
            let here =
                Here::parse(&format!("{}?{}", location.pathname.get_untracked(), location.search.get_untracked()))
                    .url();
            // What was typed survives a refusal of it, because nothing is loaded again.
            let stale = !result
                .as_ref()
                .is_err_and(|problem| !problem.field_errors.is_empty() || problem.code == Code::RateLimited);
            let answered = Posted::new(action.to_owned(), fields.as_bytes(), result, &here, clock.now.get_untracked());
            let next = answered.shown_at.clone();
            posted.set(Some(answered));
            if next != here {
                go(&next);
            }
            // Another page loads its own data.
            if stale && Here::parse(&next).path == Here::parse(&here).path {
                reloads.update(|count| *count += 1);
            }
            request_animation_frame(move || focus_first(&form, "[aria-invalid=true]"));
        });
    }
}

pub fn focus_first(inside: &web_sys::Element, selector: &str) {
    use leptos::wasm_bindgen::JsCast;
    if let Some(found) = inside.query_selector(selector).ok().flatten() {
        let _ = found.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}

pub fn hidden(name: impl Into<String>, value: impl Display) -> AnyView {
    view! { <input type="hidden" name=name.into() value=value.to_string() /> }.into_any()
}

/// Tells fields which form they are in.
#[derive(Clone, Copy)]
pub(super) struct InForm(pub &'static str);

/// A form that shows its own errors. In a dialog, its success closes that.
#[component]
pub fn Form(action: &'static str, children: Children) -> impl IntoView {
    let posted = last_posted();
    // An error that belongs to no field of the form stands at its top.
    let general = move || {
        let posted = posted.get().filter(|posted| posted.action == action && posted.has_field(SHOWS_ERRORS))?;
        let problem = posted.result.clone().err()?;
        let placed =
            !problem.field_errors.is_empty() && problem.field_errors.iter().all(|error| posted.has_field(&error.field));
        (!placed)
            .then(|| view! { <div role="alert"><Note tone=Tone::Bad>{refusal_text(problem, posted.at)}</Note></div> })
    };
    view! {
        <form class="form" method="post" action=action novalidate on:submit=submit_handler(action)>
            {general}
            {hidden(SHOWS_ERRORS, 1)}
            {use_context::<InDialog>().map(|_| hidden(THEN, Here::now().without_dialog().url()))}
            <Provider value=InForm(action)>{children()}</Provider>
        </form>
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Look {
    #[default]
    Plain,
    Primary,
    Danger,
    Small,
    MenuItem,
}

impl Look {
    pub fn class(self) -> &'static str {
        match self {
            Look::Plain => "button",
            Look::Primary => "button primary",
            Look::Danger => "button danger",
            Look::Small => "button small",
            Look::MenuItem => "menu-item",
        }
    }
}

pub fn submit(label: impl Into<String>, look: Look, barred: &Barred) -> AnyView {
    view! { <button type="submit" class=look.class() disabled=barred.is_some() title=barred.clone()>{label.into()}</button> }.into_any()
}

/// A form that is one button. Its result shows as a notice.
pub fn action_button(action: &'static str, fields: &[(&str, &dyn Display)], button: AnyView) -> AnyView {
    let fields = fields.iter().map(|(name, value)| hidden(*name, value)).collect_view();
    view! { <form class="inline" method="post" action=action on:submit=submit_handler(action)>{fields}{button}</form> }
        .into_any()
}

/// A form that only leads to another URL. It applies as soon as a list in it is changed.
#[component]
pub fn QueryForm(#[prop(into)] action: String, class: &'static str, children: Children) -> impl IntoView {
    use leptos::wasm_bindgen::JsCast;
    let (go, path) = (paths::navigator(), action.clone());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        go(&Here::parse(&format!("{path}?{}", encoded_fields(&event))).url());
    };
    let apply = |event: web_sys::Event| {
        let list = event.target().and_then(|target| target.dyn_into::<web_sys::HtmlSelectElement>().ok());
        let _ = list.and_then(|list| list.form()).map(|form| form.request_submit());
    };
    view! { <form class=class method="get" action=action on:submit=submit on:change=apply>{children()}</form> }
}

/// A button that leads to `url`, as one that opens a dialog does.
pub fn opener(url: &str, button: AnyView) -> AnyView {
    let Here { path, query } = Here::parse(url);
    view! {
        <QueryForm action=path class="inline">
            {query.into_iter().map(|(name, value)| hidden(name, value)).collect_view()}
            {button}
        </QueryForm>
    }
    .into_any()
}
