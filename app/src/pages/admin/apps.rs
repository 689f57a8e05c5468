//! Every app: its scopes, and its suspension.

use model::{App, AppId, AppStatus, Environment, Names, Organization, OrganizationId, Page, Workspace, scope};

use crate::prelude::*;

/// Each app with its organization's name.
#[server(prefix = "/console", endpoint = "load_all_apps", input = Json)]
async fn load_all_apps(params: Params) -> Answer<Page<(App, String)>> {
    let visit = visit();
    let (operator, name) = (visit.operator().await?, params.get("q").unwrap_or_default());
    let apps = visit.accounts.apps(&operator, params.filter("organization")?, name, params.paging()?).await?;
    Ok(visit.accounts.with_organization_names(&operator, apps, |app| app.organization_id).await?)
}

/// The app that a dialog is about, with the scopes that it can hold.
#[server(prefix = "/console", endpoint = "load_app", input = Json)]
async fn load_app(params: Params) -> Answer<(App, Names)> {
    let visit = visit();
    let app = visit.accounts.app(&visit.operator().await?, params.id("id")?).await?;
    Ok((app, visit.catalog.offered_scopes().await?))
}

#[server(prefix = "/console", endpoint = "create_app")]
async fn create_app(
    organization: OrganizationId,
    name: String,
    scopes: Vec<String>,
    #[server(default)] listed: bool,
) -> Answer<Done> {
    let visit = visit();
    let new = accounts::NewApp {
        organization_id: model::Reference::new(organization),
        external_id: None,
        name,
        scopes: ticked(&scopes),
        listed,
    };
    visit.accounts.create_app(&visit.operator().await?, new, &visit.catalog.known_scopes().await?).await?;
    Ok(Done {
        goto: Some("/admin/apps".into()),
        ..Done::saying("App created", "Its organization's members can open it now.")
    })
}

#[server(prefix = "/console", endpoint = "edit_app")]
async fn edit_app(id: AppId, name: String, scopes: Vec<String>, #[server(default)] listed: bool) -> Answer<Done> {
    let visit = visit();
    let change =
        accounts::AppChange { name: Some(name), scopes: Some(ticked(&scopes)), listed: Some(listed), status: None };
    visit.update_app(&visit.operator().await?, id, change).await?;
    Ok(Done::saying("App saved", "Its scopes apply to its existing keys at once."))
}

#[server(prefix = "/console", endpoint = "set_app_status")]
async fn set_app_status(id: AppId, status: AppStatus) -> Answer<Done> {
    let visit = visit();
    visit
        .update_app(&visit.operator().await?, id, accounts::AppChange { status: Some(status), ..Default::default() })
        .await?;
    Ok(match status {
        AppStatus::Suspended => Done::saying("App suspended", "Its events are still recorded, and nothing is sent."),
        AppStatus::Active => {
            Done::saying("Suspension lifted", "New events will be sent. What it missed is not sent by itself.")
        }
    })
}

#[component]
pub fn AllApps() -> impl IntoView {
    let open = |name: &str| {
        let about = |render| load(&["id"], load_app).show(render);
        Some(match name {
            "edit" => ("Edit app", Shape::Centred, about(edit_form)),
            "suspend" => ("Suspend this app?", Shape::Centred, about(suspend_form)),
            _ => return None,
        })
    };
    view! { {load(&["q", "organization", "cursor"], load_all_apps).show(page)} {dialogs(open)} }
}

fn page(page: Page<(App, String)>) -> AnyView {
    let next = next_after(&page, |(app, _)| app.id);
    let list = if page.rows.is_empty() {
        view! {
            <Empty icon=icons::APPS title="No apps to show" text="An app belongs to an organization, and is created from its row.">
                <a class="button" href="/admin/organizations">"Go to Organizations"</a>
            </Empty>
        }
        .into_any()
    } else {
        table("Apps", &["App", "Status", "Scopes", "_Actions"], page.rows.into_iter().map(row))
    };
    view! { <Heading title="Apps" about="Every partner's integration, and what it may do." /> {super::name_search()} {list} {pager(next)} }.into_any()
}

fn row((app, organization): (App, String)) -> AnyView {
    let button = |dialog, label| opener(&Here::now().dialog(dialog, app.id), submit(label, Look::Small, &None));
    let (status, switch) = match app.status {
        AppStatus::Active => (badge(Tone::Good, "Active"), button("suspend", "Suspend")),
        AppStatus::Suspended => {
            let fields: [(&str, &dyn std::fmt::Display); 2] = [("id", &app.id), ("status", &AppStatus::Active)];
            (
                badge(Tone::Bad, "Suspended"),
                action_button(SetAppStatus::PATH, &fields, submit("Lift suspension", Look::Small, &None)),
            )
        }
    };
    view! {
        <tr>
            <td class="lead"><strong>{app.name.clone()}</strong><p class="soft">{organization}</p>{id_chip(app.id)}{super::external_id(app.external_id.clone())}</td>
            <td>{status}</td>
            <td><div class="tags">{app.scopes.iter().map(tag).collect_view()}</div></td>
            <td class="row-actions"><div class="actions end"><a class="button small" href=paths::endpoints(Workspace { app_id: app.id, environment: Environment::Live })>"Open"</a>{button("edit", "Edit")}{switch}</div></td>
        </tr>
    }
    .into_any()
}

fn app_fields(name: String, held: Names, known: Names, listed: bool) -> AnyView {
    let can_be_listed = listed || known.has(scope::ORDERS_WRITE);
    let offered = known
        .iter()
        .chain(held.iter())
        .collect::<Names>()
        .iter()
        .map(|name| (name.clone(), scope::in_plain_words(name)))
        .collect();
    view! {
        <Input name="name" label="Name" value=name />
        {check_list("scopes[]", "Scopes", offered, held)}
        {can_be_listed.then(|| check_box("listed", "Merchants can choose this app by name", listed))}
    }
    .into_any()
}

pub fn create_form(organization: Organization, known: Names) -> AnyView {
    view! {
        <Form action=CreateApp::PATH>
            {hidden("organization", organization.id)}
            <p class="subject">{organization.name}</p>
            {app_fields(String::new(), [scope::WEBHOOKS_READ, scope::WEBHOOKS_WRITE].into_iter().collect(), known, false)}
            {confirm("Create app", Look::Primary, &None)}
        </Form>
    }
    .into_any()
}

fn edit_form((app, known): (App, Names)) -> AnyView {
    view! {
        <Form action=EditApp::PATH>
            {hidden("id", app.id)}
            {app_fields(app.name, app.scopes, known, app.listed)}
            {confirm("Save", Look::Primary, &None)}
        </Form>
    }
    .into_any()
}

fn suspend_form((app, _): (App, Names)) -> AnyView {
    view! {
        <Form action=SetAppStatus::PATH>
            {hidden("id", app.id)}
            {hidden("status", AppStatus::Suspended)}
            <p class="subject">{app.name}</p>
            <p>"Its pending deliveries end as failed, in both environments, and nothing more is sent. Its events are still recorded. Its members and keys can read and can disable endpoints, and nothing else."</p>
            {confirm("Suspend", Look::Danger, &None)}
        </Form>
    }
    .into_any()
}
