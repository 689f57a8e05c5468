//! Organizations: creating them, and inviting their first owners.

use model::{Organization, OrganizationId, Page, Role};

use crate::{pages::members, prelude::*};

/// With whether they can be merchants.
#[server(prefix = "/console", endpoint = "load_organizations", input = Json)]
async fn load_organizations(params: Params) -> Answer<(Page<Organization>, bool)> {
    let (visit, name) = (visit(), params.get("q").unwrap_or_default());
    let page = visit.accounts.organizations(&visit.operator().await?, name, params.paging()?).await?;
    Ok((page, visit.catalog.has_orders().await?))
}

/// The organization that a dialog is about, with the scopes that an app can hold.
#[server(prefix = "/console", endpoint = "load_organization", input = Json)]
async fn load_organization(params: Params) -> Answer<(Organization, model::Names)> {
    let visit = visit();
    let organization = visit.accounts.organization(&visit.operator().await?, params.id("id")?).await?;
    Ok((organization, visit.catalog.offered_scopes().await?))
}

#[server(prefix = "/console", endpoint = "create_organization")]
async fn create_organization(name: String) -> Answer<Done> {
    let visit = visit();
    visit.accounts.create_organization(&visit.operator().await?, accounts::NewOrganization::named(&name)).await?;
    Ok(Done::saying("Organization created", "Next, give it an app and invite its owner."))
}

#[server(prefix = "/console", endpoint = "invite_to_organization")]
async fn invite_to_organization(
    organization: OrganizationId,
    email: String,
    role: Role,
) -> Answer<Done<OneTimeSecret>> {
    let (visit, invitee) = (visit(), accounts::Invitee { email, role });
    let link = visit.accounts.create_invitation(&visit.operator().await?, organization, invitee).await?;
    Ok(Done::showing(members::reveal_invitation(link.url)))
}

#[component]
pub fn Organizations() -> impl IntoView {
    let open = |name: &str| {
        let about = |render| load(&["id"], load_organization).show(render);
        Some(match name {
            "create" => ("Create an organization", Shape::Centred, create_form()),
            "invite" => (
                "Invite a member",
                Shape::Centred,
                about(|(to, _)| members::invite_form(InviteToOrganization::PATH, to.id, Role::Owner, None)),
            ),
            "app" => {
                ("Create an app", Shape::Centred, about(|(owner, scopes)| super::apps::create_form(owner, scopes)))
            }
            "location" => {
                ("Create a location", Shape::Centred, about(|(owner, _)| super::locations::create_form(owner)))
            }
            _ => return None,
        })
    };
    view! { {load(&["q", "cursor"], load_organizations).show(page)} {dialogs(open)} }
}

fn page((page, has_orders): (Page<Organization>, bool)) -> AnyView {
    let next = next_after(&page, |organization| organization.id);
    let list = if page.rows.is_empty() {
        view! { <Empty icon=icons::PEOPLE title="No organizations to show" text="An organization has members, and owns apps. Create one here, or through the platform API." /> }.into_any()
    } else {
        table(
            "Organizations",
            &["Organization", "Created", "_Actions"],
            page.rows.into_iter().map(|organization| row(organization, has_orders)),
        )
    };
    let create = opener(&Here::now().dialog("create", ""), submit("Create organization", Look::Primary, &None));
    view! { <Heading title="Organizations" about=if has_orders { "Partners and merchants." } else { "Your customers and partners." }>{create}</Heading> {super::name_search()} {list} {pager(next)} }.into_any()
}

fn row(organization: Organization, has_orders: bool) -> AnyView {
    let id = organization.id;
    let button = |dialog, label| opener(&Here::now().dialog(dialog, id), submit(label, Look::Small, &None));
    view! {
        <tr>
            <td class="lead"><a href=format!("/admin/apps?organization={id}")>{organization.name}</a><div>{id_chip(id)}</div>{super::external_id(organization.external_id)}</td>
            <td class="soft">{ago(organization.created_at)}</td>
            <td class="row-actions"><div class="actions end">{button("app", "Create app")}{has_orders.then(|| button("location", "Create location"))}{button("invite", "Invite member")}</div></td>
        </tr>
    }
    .into_any()
}

fn create_form() -> AnyView {
    view! {
        <Form action=CreateOrganization::PATH>
            <Input name="name" label="Name" />
            {confirm("Create organization", Look::Primary, &None)}
        </Form>
    }
    .into_any()
}
