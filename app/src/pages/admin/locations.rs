//! Every location: creating them, and changing their status.

use model::{Environment, Location, LocationId, LocationStatus, Organization, OrganizationId, Page};

use crate::{pages::locations::location_badge, prelude::*};

/// Each with its organization's name.
#[server(prefix = "/console", endpoint = "load_all_locations", input = Json)]
async fn load_all_locations(params: Params) -> Answer<Page<(Location, String)>> {
    let visit = visit();
    let operator = visit.operator().await?;
    let locations = visit.accounts.locations(&operator, params.get("q").unwrap_or_default(), params.paging()?).await?;
    Ok(visit.accounts.with_organization_names(&operator, locations, |location| location.organization_id).await?)
}

#[server(prefix = "/console", endpoint = "create_location")]
async fn create_location(organization: OrganizationId, name: String, environment: Environment) -> Answer<Done> {
    let visit = visit();
    visit
        .create_location(
            &visit.operator().await?,
            orders::NewLocation {
                organization_id: model::Reference::new(organization),
                external_id: None,
                name,
                environment,
            },
        )
        .await?;
    Ok(Done {
        goto: Some("/admin/locations".into()),
        ..Done::saying("Location created", "Its organization's members can grant apps to it now.")
    })
}

#[server(prefix = "/console", endpoint = "edit_location")]
async fn edit_location(id: LocationId, name: String, status: LocationStatus) -> Answer<Done> {
    let visit = visit();
    visit
        .update_location(
            &visit.operator().await?,
            id,
            orders::LocationChange { name: Some(name), status: Some(status) },
        )
        .await?;
    Ok(Done::saying("Location saved", "Its connected app is told of a change of status."))
}

#[component]
pub fn AllLocations() -> impl IntoView {
    let list = || load(&["q", "cursor"], load_all_locations);
    let open = |name: &str| {
        (name == "edit")
            .then(|| ("Edit location", Shape::Centred, load(&["q", "cursor"], load_all_locations).show(edit_form)))
    };
    view! { {list().show(page)} {dialogs(open)} }
}

fn page(page: Page<(Location, String)>) -> AnyView {
    let next = next_after(&page, |(location, _)| location.id);
    let list = if page.rows.is_empty() {
        view! {
            <Empty icon=icons::STORE title="No locations to show" text="A location belongs to an organization, and is created from its row.">
                <a class="button" href="/admin/organizations">"Go to Organizations"</a>
            </Empty>
        }
        .into_any()
    } else {
        table(
            "Locations",
            &["Location", "Status", "Environment", "Order receiver", "_Actions"],
            page.rows.into_iter().map(row),
        )
    };
    view! { <Heading title="Locations" about="Every merchant's stores." /> {super::name_search()} {list} {pager(next)} }
        .into_any()
}

fn row((location, organization): (Location, String)) -> AnyView {
    view! {
        <tr>
            <td class="lead"><strong>{location.name}</strong><p class="soft">{organization}</p>{id_chip(location.id)}</td>
            <td>{location_badge(location.status)}</td>
            <td>{tag(location.environment.label())}</td>
            <td data-label="Order receiver">{location.connected_app_id.map_or_else(nothing, id_chip)}</td>
            <td class="row-actions">{opener(&Here::now().dialog("edit", location.id), submit("Edit", Look::Small, &None))}</td>
        </tr>
    }
    .into_any()
}

pub fn create_form(organization: Organization) -> AnyView {
    let options = choices(Environment::ALL.iter().map(|environment| (environment.as_str(), environment.label())));
    view! {
        <Form action=CreateLocation::PATH>
            {hidden("organization", organization.id)}
            <p class="subject">{organization.name}</p>
            <Input name="name" label="Name" />
            <Select name="environment" label="Environment" options hint="It cannot be changed later." />
            {confirm("Create location", Look::Primary, &None)}
        </Form>
    }
    .into_any()
}

fn edit_form(page: Page<(Location, String)>) -> AnyView {
    with_subject(page.rows.into_iter().find(|(location, _)| is_subject(location.id)), |(location, _)| {
        let options = choices([("active", "Active"), ("paused", "Paused"), ("inactive", "Inactive")]);
        view! {
            <Form action=EditLocation::PATH>
                {hidden("id", location.id)}
                <Input name="name" label="Name" value=location.name />
                <Select name="status" label="Status" options value=location.status.as_str() hint="Only an active location takes new orders." />
                {confirm("Save", Look::Primary, &None)}
            </Form>
        }
        .into_any()
    })
}
