//! Organizations, and the links that let people into them.

use accounts::{CreatedLink, Guest, Invitee, NewOrganization};
use model::{Invitation, LinkId, LinkKind, Member, MemberObject, Organization, OrganizationId};

use crate::api::prelude::*;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_organization, list_organizations))
        .routes(routes!(get_organization))
        .routes(routes!(list_members))
        .routes(routes!(remove_member))
        .routes(routes!(create_invitation, list_invitations))
        .routes(routes!(get_invitation))
        .routes(routes!(create_sign_in_link, list_sign_in_links))
        .routes(routes!(get_sign_in_link))
}

/// Create an organization
#[utoipa::path(post, path = "/organizations", tag = "Organizations", request_body = NewOrganization,
    responses((status = 201, description = "The organization", body = Organization)))]
async fn create_organization(
    State(core): State<Core>,
    Platform(operator): Platform,
    Body(new): Body<NewOrganization>,
) -> Result<Created<Organization>> {
    Ok(Created(core.accounts.create_organization(&operator, new).await?))
}

/// List organizations
#[utoipa::path(get, path = "/organizations", tag = "Organizations", params(Page),
    responses((status = 200, description = "Newest first", body = List<Organization>)))]
async fn list_organizations(
    State(core): State<Core>,
    Platform(operator): Platform,
    Params(page): Params<Page>,
) -> Result<List<Organization>> {
    Ok(core.accounts.organizations(&operator, "", page.resolved_paging(&core).await?).await?.into())
}

/// Read an organization
#[utoipa::path(get, path = "/organizations/{id}", tag = "Organizations", params(("id" = OrganizationId, Path)),
    responses((status = 200, description = "The organization", body = Organization)))]
async fn get_organization(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrganizationId>,
) -> Result<Json<Organization>> {
    Ok(Json(core.accounts.organization(&operator, id).await?))
}

/// List an organization's members
#[utoipa::path(get, path = "/organizations/{id}/members", tag = "Organizations", params(("id" = OrganizationId, Path), Page),
    responses((status = 200, description = "Newest account first", body = List<Member>)))]
async fn list_members(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrganizationId>,
    Params(page): Params<Page>,
) -> Result<List<Member>> {
    Ok(core.accounts.members_of(&operator, id, page.paging()?).await?.into())
}

/// Remove a member
///
/// Their sessions no longer open the organization, and the links that were made for them end.
#[utoipa::path(delete, path = "/organizations/{id}/members/{email}", tag = "Organizations",
    params(("id" = OrganizationId, Path), ("email" = String, Path)), responses((status = 200, description = "They are gone", body = Deleted)))]
async fn remove_member(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path((id, email)): Path<(OrganizationId, String)>,
) -> Result<Json<Deleted>> {
    Ok(Deleted::new(MemberObject::Tag, core.accounts.remove_member(&operator, id, &email).await?))
}

/// Invite a member
///
/// No mail is sent: pass the URL on. It is good once, for 7 days.
#[utoipa::path(post, path = "/organizations/{id}/invitations", tag = "Organizations", params(("id" = OrganizationId, Path)),
    request_body = Invitee, responses((status = 201, description = "The invitation", body = CreatedLink)))]
async fn create_invitation(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrganizationId>,
    Body(invitee): Body<Invitee>,
) -> Result<Created<CreatedLink>> {
    Ok(Created(core.accounts.create_invitation(&operator, id, invitee).await?))
}

/// List open invitations
#[utoipa::path(get, path = "/organizations/{id}/invitations", tag = "Organizations", params(("id" = OrganizationId, Path), Page),
    responses((status = 200, description = "Newest first, without their URLs", body = List<Invitation>)))]
async fn list_invitations(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrganizationId>,
    Params(page): Params<Page>,
) -> Result<List<Invitation>> {
    Ok(core.accounts.links_of(&operator, id, LinkKind::Invitation, page.paging()?).await?.into())
}

/// Make a sign-in link
///
/// For platforms with a login of their own. The URL is good once, for 10 minutes. It makes that
/// person a member and signs them in, to this organization only.
#[utoipa::path(post, path = "/organizations/{id}/sign_in_links", tag = "Organizations", params(("id" = OrganizationId, Path)),
    request_body = Guest, responses((status = 201, description = "The link", body = CreatedLink)))]
async fn create_sign_in_link(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrganizationId>,
    Body(guest): Body<Guest>,
) -> Result<Created<CreatedLink>> {
    Ok(Created(core.accounts.create_sign_in_link(&operator, id, guest).await?))
}

/// List open sign-in links
#[utoipa::path(get, path = "/organizations/{id}/sign_in_links", tag = "Organizations", params(("id" = OrganizationId, Path), Page),
    responses((status = 200, description = "Newest first, without their URLs", body = List<Invitation>)))]
async fn list_sign_in_links(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path(id): Path<OrganizationId>,
    Params(page): Params<Page>,
) -> Result<List<Invitation>> {
    Ok(core.accounts.links_of(&operator, id, LinkKind::SignIn, page.paging()?).await?.into())
}

/// Read an open invitation
#[utoipa::path(get, path = "/organizations/{id}/invitations/{link}", tag = "Organizations",
    params(("id" = OrganizationId, Path), ("link" = LinkId, Path)), responses((status = 200, description = "Without its URL", body = Invitation)))]
async fn get_invitation(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path((id, link)): Path<(OrganizationId, LinkId)>,
) -> Result<Json<Invitation>> {
    Ok(Json(core.accounts.link_of(&operator, id, LinkKind::Invitation, link).await?))
}

/// Read an open sign-in link
#[utoipa::path(get, path = "/organizations/{id}/sign_in_links/{link}", tag = "Organizations",
    params(("id" = OrganizationId, Path), ("link" = LinkId, Path)), responses((status = 200, description = "Without its URL", body = Invitation)))]
async fn get_sign_in_link(
    State(core): State<Core>,
    Platform(operator): Platform,
    Path((id, link)): Path<(OrganizationId, LinkId)>,
) -> Result<Json<Invitation>> {
    Ok(Json(core.accounts.link_of(&operator, id, LinkKind::SignIn, link).await?))
}
