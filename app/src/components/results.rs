//! Shows what came of the last form: a notice, a refusal, or a dialog with its details.

use std::time::Duration;

use model::{Code, Problem, Time};

use crate::{
    pages::{endpoints::check::check_report, events::review::retry_result},
    posted::{SHOWS_ERRORS, last_posted},
    prelude::*,
};

pub fn refusal_text(problem: Problem, at: Time) -> AnyView {
    let wait = problem.retry_after.filter(|_| problem.code == Code::RateLimited);
    view! { {problem.message} {wait.map(|seconds| countdown(at + Duration::from_secs(seconds.into())))} }.into_any()
}

#[component]
pub fn Results() -> impl IntoView {
    let posted = last_posted();
    let notice = move || {
        let last = posted.get()?;
        let (tone, title, text) = match last.result {
            Ok(Done { notice, .. }) => notice.map(|notice| (notice.tone, notice.title, notice.text.into_any()))?,
            Err(_) if last.has_field(SHOWS_ERRORS) => return None,
            Err(problem) => {
                let is_unsure = problem.code == Code::Unavailable;
                let title = if is_unsure { "That may not have gone through" } else { "That did not go through" };
                (Tone::Warning, title.to_owned(), refusal_text(problem, last.at))
            }
        };
        let (class, shape) = tone.style();
        Some(view! {
            <div class=format!("notice {class}")>
                <Icon shape />
                <div><strong>{title}</strong><p>{text}</p></div>
                <a class="icon-button" href=last.shown_at aria-label="Dismiss" data-noscroll="" on:click=move |_| posted.set(None)>
                    <Icon shape=icons::CROSS />
                </a>
            </div>
        })
    };
    let detail = move || {
        let last = posted.get()?;
        let (title, content) = match last.result.ok()?.detail {
            Detail::Nothing => return None,
            Detail::Secret(secret) => (secret.title.clone(), reveal(secret)),
            Detail::Retried(retried) => ("Retry sent".to_owned(), retry_result(retried)),
            Detail::Checked(result) => ("Handler check".to_owned(), check_report(result)),
        };
        let close = last.shown_at;
        Some(view! {
            <Dialog title close=close.clone()>
                {content}
                <div class="actions end">
                    <a class="button primary" href=close data-noscroll="" on:click=move |_| posted.set(None)>"Done"</a>
                </div>
            </Dialog>
        })
    };
    view! { <div class="notices" role="status">{notice}</div> {detail} }
}

fn reveal(secret: OneTimeSecret) -> AnyView {
    view! {
        <Note tone=Tone::Warning>{secret.text}</Note>
        {code_block(secret.label, secret.secret)}
        {secret.beside.into_iter().map(|(label, value)| code_block(label, value)).collect_view()}
    }
    .into_any()
}
