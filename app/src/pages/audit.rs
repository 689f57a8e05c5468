//! Who changed or sent what, by console or by key.

use model::{AuditEntry, Channel, Page};

use crate::{load::leave_for, prelude::*};

#[server(prefix = "/console", endpoint = "load_audit", input = Json)]
async fn load_audit(params: Params) -> Answer<Page<AuditEntry>> {
    let visit = visit();
    Ok(visit.accounts.audit_log(&visit.membership(params.id("organization")?).await?, params.paging()?).await?)
}

/// `/audit` alone means the log of the person's first organization.
#[server(prefix = "/console", endpoint = "load_own_audit", input = Json)]
async fn load_own_audit(params: Params) -> Answer<String> {
    let (visit, _) = (visit(), params);
    let first = visit.accounts.memberships(&visit.person().await?).await?.into_iter().next();
    Ok(paths::audit(first.ok_or_else(|| model::Problem::not_found("page"))?.organization.id))
}

#[component]
pub fn OwnAudit() -> impl IntoView {
    load(&[], load_own_audit).show(leave_for)
}

#[component]
pub fn Audit() -> impl IntoView {
    load(&["cursor"], load_audit)
        .show(|page| log("Audit log", "Who changed or sent what, in the console or with a key.", page))
}

pub fn log(title: &'static str, about: &'static str, page: Page<AuditEntry>) -> AnyView {
    let next = next_after(&page, |entry| entry.id);
    let list = if page.rows.is_empty() {
        view! { <Empty icon=icons::LIST title="Nothing yet" text="Each change and each send by hand is recorded here." /> }.into_any()
    } else {
        table("Audit log", &["What", "Who", "App", "When"], page.rows.into_iter().map(row))
    };
    view! { <Heading title about /> {list} {pager(next)} }.into_any()
}

fn row(entry: AuditEntry) -> AnyView {
    let channel = match entry.channel {
        Channel::Console => "In the console",
        Channel::AppKey => "With an API key",
        Channel::PlatformKey => "With a platform key",
        Channel::Command => "On the server",
    };
    let environment = entry.environment.map(|environment| view! { <p class="soft">{environment.label()}</p> });
    view! {
        <tr>
            <td class="lead"><strong>{entry.action.phrase()}</strong><p class="soft"><code>{entry.subject}</code></p></td>
            <td class="url">{entry.actor}<p class="soft">{channel}</p></td>
            <td class="url">{entry.app_name}{environment}</td>
            <td class="soft unbroken">{ago(entry.at)}</td>
        </tr>
    }
    .into_any()
}
