//! Chooses an endpoint's event types: searchable, and grouped by prefix.

use model::{Names, TypeSummary, event_type::VALIDATION_REQUESTED};

use crate::prelude::*;

const FIELD: &str = "event_types[]";

fn prefix(known: &TypeSummary) -> Option<&str> {
    known.name.split_once('.').map(|(prefix, _)| prefix)
}

#[component]
pub fn TypePicker(types: Vec<TypeSummary>, scopes: Names, chosen: Names) -> impl IntoView {
    let chosen: Names = typed(FIELD).map_or(chosen, |values| ticked(&values));
    let search = RwSignal::new(String::new());
    let mut offered = Vec::new();
    let mut choice = |name: String, about: String, missing: Option<&String>, class: &'static str, words: String| {
        let (ticked, words) = (chosen.has(&name), words.to_lowercase());
        let about = missing.map_or(about, |scope| format!("Needs the {scope} scope, which this app does not hold."));
        offered.push(name.clone());
        view! {
            <label class=class hidden=move || search.with(|search| !words.contains(search.as_str()))>
                <input type="checkbox" name=FIELD value=name.clone() checked=ticked disabled=missing.is_some() && !ticked />
                <code>{name.clone()}</code>
                <span>{about}</span>
            </label>
        }
    };
    let words = |known: &TypeSummary| format!("{} {} ", known.name, known.description);
    let missing = |known: &TypeSummary| known.scope.clone().filter(|scope| !scopes.has(scope));

    let mut rows = vec![choice(
        "*".into(),
        "Every event that this app's scopes allow, new types too.".into(),
        None,
        "choice group",
        "* all".into(),
    )];
    for group in types.chunk_by(|a, b| prefix(a) == prefix(b)) {
        if let Some(prefix) = prefix(&group[0]) {
            let but = if group.iter().any(|known| known.name == VALIDATION_REQUESTED) {
                ", except the request to validate"
            } else {
                ""
            };
            let all_missing = missing(&group[0]).filter(|_| group.iter().all(|known| missing(known).is_some()));
            let about = format!("Every {prefix} event{but}.");
            rows.push(choice(
                format!("{prefix}.*"),
                about,
                all_missing.as_ref(),
                "choice group",
                group.iter().map(words).collect(),
            ));
        }
        for known in group {
            rows.push(choice(
                known.name.clone(),
                known.description.clone(),
                missing(known).as_ref(),
                "choice",
                words(known),
            ));
        }
    }
    // A pattern that was set through the API, such as `menu.sync.*`, survives an edit.
    let others = chosen.iter().filter(|name| !offered.contains(name)).map(|name| {
        view! { <label class="choice group"><input type="checkbox" name=FIELD value=name.clone() checked /><code>{name.clone()}</code></label> }
    });
    view! {
        <fieldset class="field picker" aria-describedby=notes_id(FIELD)>
            <legend>"Event types"</legend>
            {hidden(FIELD, "")}
            <input type="search" class="needs-script" placeholder="Search event types" aria-label="Search event types"
                aria-invalid=is_invalid(FIELD)
                on:input=move |event| search.set(event_target_value(&event).trim().to_lowercase())
                on:keydown=|event| if event.key() == "Enter" { event.prevent_default() } />
            <div class="choices">{others.collect_view()}{rows}<p class="no-match">"No event type matches."</p></div>
            {field_notes(FIELD, "")}
        </fieldset>
    }
}
