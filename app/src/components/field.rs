//! A form's fields. Each shows its own error, and keeps what was typed into it.

use super::form::InForm;
use crate::{
    posted::{Posted, last_posted, root},
    prelude::*,
};

fn refused_here<T>(
    action: Option<&str>,
    posted: &Option<Posted>,
    read: impl FnOnce(&Posted, &model::Problem) -> Option<T>,
) -> Option<T> {
    let posted = posted.as_ref().filter(|posted| Some(posted.action.as_str()) == action)?;
    read(posted, posted.result.as_ref().err()?)
}

/// What was given for `name` when this form was last refused.
pub fn typed(name: &str) -> Option<Vec<String>> {
    let action = use_context::<InForm>().map(|form| form.0);
    let values = |posted: &Posted, _: &_| {
        Some(posted.typed.iter().filter(|(typed, _)| typed == name).map(|(_, value)| value.clone()).collect())
    };
    last_posted().with_untracked(|posted| refused_here(action, posted, values))
}

fn typed_or(name: &str, value: String) -> String {
    typed(name).and_then(|mut values| values.pop()).unwrap_or(value)
}

/// The error for `name` in the form that this is called inside, followed as it changes.
pub fn field_error(name: &'static str) -> impl Fn() -> Option<String> + Copy + Send {
    let (action, posted) = (use_context::<InForm>().map(|form| form.0), last_posted());
    let message = move |_: &Posted, problem: &model::Problem| {
        let error = problem.field_errors.iter().find(|error| root(&error.field) == root(name))?;
        Some(error.message.clone())
    };
    move || posted.with(|posted| refused_here(action, posted, message))
}

pub fn is_invalid(name: &'static str) -> impl Fn() -> Option<&'static str> + Copy + Send {
    let error = field_error(name);
    move || error().map(|_| "true")
}

fn control_id(name: &str) -> String {
    format!("field-{}", root(name))
}

pub fn notes_id(name: &str) -> String {
    format!("about-{}", root(name))
}

fn error_line(message: String) -> AnyView {
    view! { <p class="error" role="alert"><Icon shape=icons::ALERT />{message}</p> }.into_any()
}

/// Whether something was typed into `name` when this form was last refused, and is not being sent back.
pub fn was_withheld(name: &str) -> bool {
    let action = use_context::<InForm>().map(|form| form.0);
    last_posted()
        .with_untracked(|posted| {
            refused_here(action, posted, |posted, _| posted.withheld.iter().any(|field| field == name).then_some(()))
        })
        .is_some()
}

/// The error and the hint under a control.
pub fn field_notes(name: &'static str, hint: &'static str) -> AnyView {
    let error = field_error(name);
    let error = move || error().map(error_line);
    view! { <div id=notes_id(name)>{error}{(!hint.is_empty()).then(|| view! { <p class="hint">{hint}</p> })}</div> }
        .into_any()
}

fn field(name: &'static str, label: &'static str, hint: &'static str, control: AnyView) -> AnyView {
    view! { <div class="field"><label for=control_id(name)>{label}</label>{control}{field_notes(name, hint)}</div> }
        .into_any()
}

#[component]
pub fn Input(
    name: &'static str,
    label: &'static str,
    #[prop(default = "text")] kind: &'static str,
    #[prop(optional, into)] value: String,
    #[prop(optional)] hint: &'static str,
    #[prop(optional)] placeholder: Option<&'static str>,
    #[prop(default = "off")] autocomplete: &'static str,
    /// An error that came with the page, for a field whose value is in the URL.
    #[prop(optional_no_strip)]
    refused: Option<String>,
) -> impl IntoView {
    let (posted_invalid, is_refused) = (is_invalid(name), refused.is_some());
    let invalid = move || posted_invalid().or(is_refused.then_some("true"));
    let input = view! { <input type=kind step=(kind == "datetime-local").then_some("1") id=control_id(name) name=name aria-describedby=notes_id(name) aria-invalid=invalid
    value=typed_or(name, value) placeholder=placeholder autocomplete=autocomplete spellcheck="false" /> };
    field(name, label, hint, (input, refused.map(error_line)).into_any())
}

#[component]
pub fn TextArea(
    name: &'static str,
    label: &'static str,
    #[prop(optional, into)] value: String,
    #[prop(optional)] hint: &'static str,
    #[prop(default = 2)] rows: u32,
    #[prop(optional)] code: bool,
) -> impl IntoView {
    let text = escaped(&typed_or(name, value));
    field(
        name,
        label,
        hint,
        view! { <textarea id=control_id(name) name=name aria-describedby=notes_id(name) aria-invalid=is_invalid(name)
        rows=rows class:mono=code spellcheck="false" inner_html=text></textarea> }
        .into_any(),
    )
}

/// Values with their labels.
pub type Choices = Vec<(String, String)>;

pub fn choices<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Choices {
    pairs.into_iter().map(|(value, label)| (value.to_owned(), label.to_owned())).collect()
}

#[component]
pub fn Select(
    name: &'static str,
    label: &'static str,
    options: Choices,
    #[prop(optional, into)] value: String,
    #[prop(optional)] hint: &'static str,
) -> impl IntoView {
    let chosen = typed_or(name, value);
    let option = |(value, label): (String, String)| {
        let selected = value.eq_ignore_ascii_case(&chosen);
        view! { <option value=value selected=selected prop:selected=selected>{label}</option> }
    };
    field(
        name,
        label,
        hint,
        view! { <select id=control_id(name) name=name aria-describedby=notes_id(name) aria-invalid=is_invalid(name)>
        {options.into_iter().map(option).collect_view()}</select> }
        .into_any(),
    )
}

pub fn new_password(name: &'static str, label: &'static str) -> AnyView {
    const _: () = assert!(*model::limits::PASSWORD_CHARS.start() == 8);
    view! { <Input name label kind="password" autocomplete="new-password" hint="At least 8 characters." /> }.into_any()
}

pub fn check_box(name: &'static str, label: &'static str, on: bool) -> AnyView {
    let on = typed(name).map_or(on, |values| !values.is_empty());
    view! { <label class="check"><input type="checkbox" name=name value="true" checked=on />{label}</label> }.into_any()
}

/// A list of boxes always sends one empty value, so that its field is there when none is ticked.
pub fn ticked(values: &[String]) -> model::Names {
    values.iter().filter(|name| !name.is_empty()).collect()
}

/// Boxes for names, each with what it means.
pub fn check_list(name: &'static str, legend: &'static str, offered: Choices, on: model::Names) -> AnyView {
    let on = typed(name).map_or(on, |values| ticked(&values));
    let choice = |(value, about): (String, String)| {
        view! { <label class="choice"><input type="checkbox" name=name value=value.clone() checked=on.has(&value) /><code>{value.clone()}</code><span>{about}</span></label> }
    };
    view! {
        <fieldset class="field" aria-describedby=notes_id(name)>
            <legend>{legend}</legend>
            {hidden(name, "")}
            <div class="choices">{offered.into_iter().map(choice).collect_view()}</div>
            {field_notes(name, "")}
        </fieldset>
    }
    .into_any()
}
