//! What the lists of history share: their filters, their pages, and their refusals.

use model::{CUSTOM_RANGE, Code, PAGE_SIZES, Problem, RANGES, TEST_EVENT_TYPE, TypeSummary};

use crate::{load::set_status, prelude::*};

/// A filter that lives in the URL under `name`.
pub fn filter(name: &'static str, label: &'static str, any: &str, mut options: Choices) -> AnyView {
    let value = Here::now().get(name).to_owned();
    options.insert(0, (String::new(), any.to_owned()));
    // A link can ask for what the list lacks, such as a type that has been archived.
    if !options.iter().any(|(known, _)| known.eq_ignore_ascii_case(&value)) {
        options.push((value.clone(), value.clone()));
    }
    view! { <Select name label options value /> }.into_any()
}

pub fn type_filter(types: &[TypeSummary], with_test: bool) -> AnyView {
    let names = types.iter().map(|known| known.name.as_str()).chain(with_test.then_some(TEST_EVENT_TYPE));
    filter("type", "Event type", "All types", choices(names.map(|name| (name, name))))
}

/// `children` are the list's own filters. The form holds no cursor, so any change returns to page one.
#[component]
pub fn Filters(children: Children) -> impl IntoView {
    let here = Here::now();
    let label = |days: u32| if days == 1 { "Last 24 hours".to_owned() } else { format!("Last {days} days") };
    let ranges = RANGES.iter().map(|(name, days)| (name.to_string(), label(*days)));
    let ranges = ranges.chain([(CUSTOM_RANGE.to_owned(), "Custom range".to_owned())]).collect();
    let sizes = PAGE_SIZES.map(|size| (size.to_string(), size.to_string())).to_vec();
    let range =
        if here.get("range").is_empty() && !here.get("from").is_empty() { CUSTOM_RANGE } else { here.get("range") }
            .to_owned();
    let [from, to, limit] = ["from", "to", "limit"].map(|name| here.get(name).to_owned());
    let clear = (!here.clone().without_dialog().query.is_empty())
        .then(|| view! { <a class="button quiet" href=here.path.clone()>"Clear"</a> });
    view! {
        <QueryForm action=here.path class="filters">
            {children()}
            <Select name="range" label="Time" options=ranges value=range />
            <div class="custom-range">
                <Input name="from" label="From (UTC)" kind="datetime-local" value=from />
                <Input name="to" label="To (UTC)" kind="datetime-local" value=to />
            </div>
            <Select name="limit" label="Rows" options=sizes value=limit />
            {submit("Apply", Look::Plain, &None)}
            {clear}
        </QueryForm>
    }
}

/// `next` is the value of the URL's `cursor` that leads on, if there is more.
pub fn pager(next: Option<String>) -> AnyView {
    let here = Here::now().without_dialog();
    let link = |cursor: String, label: &'static str| view! { <a class="button" href=here.clone().with("cursor", cursor).url()>{label}</a> };
    let first = (!here.get("cursor").is_empty()).then(|| link(String::new(), "Back to page one"));
    (first.is_some() || next.is_some())
        .then(|| view! { <nav class="actions end pager" aria-label="Pages">{first}{next.map(|next| link(next, "Next page"))}</nav> })
        .into_any()
}

/// In place of a list whose filters or cursor were refused.
pub fn refused_list(problem: Problem) -> AnyView {
    set_status(problem.code);
    let page_one = Here::now().without_dialog().with("cursor", "").url();
    let way_on = (problem.code == Code::Expired)
        .then(|| view! { " " <a href=page_one>"Go to page one, with the same filters"</a> });
    view! { <div role="alert"><Note tone=Tone::Warning>{problem.plainest()}{way_on}</Note></div> }.into_any()
}

/// The cursor of a list that is paged by id.
pub fn next_after<T, I: ToString>(page: &model::Page<T>, id: fn(&T) -> I) -> Option<String> {
    page.rows.last().filter(|_| page.has_more).map(|last| id(last).to_string())
}

/// Links that set `name` in the URL to one of a few values.
pub fn tabs<'a>(
    label: &'static str,
    name: &str,
    current: &str,
    options: impl Iterator<Item = (&'a str, &'a str)>,
) -> AnyView {
    let tab = |(value, text): (&str, &str)| {
        view! { <a href=Here::now().with(name, value).url() data-noscroll="" aria-current=(value == current).then_some("true")>{text.to_owned()}</a> }
    };
    view! { <nav class="segments" aria-label=label>{options.map(tab).collect_view()}</nav> }.into_any()
}
