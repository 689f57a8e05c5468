//! An organization's members and invitations.

use model::{Invitation, LinkId, Member, OrganizationId, Role, Seat, UserId};

use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct MembersPage {
    seat: Seat,
    me: Option<UserId>,
    members: Vec<Member>,
    invitations: Vec<Invitation>,
}

#[server(prefix = "/console", endpoint = "load_members", input = Json)]
async fn load_members(params: Params) -> Answer<MembersPage> {
    let visit = visit();
    let membership = visit.membership(params.id("organization")?).await?;
    let (members, invitations) =
        (visit.accounts.members(&membership).await?, visit.accounts.invitations(&membership).await?);
    Ok(MembersPage { seat: Seat::clone(&membership), me: membership.actor().user_id, members, invitations })
}

#[cfg(feature = "ssr")]
pub fn reveal_invitation(url: String) -> OneTimeSecret {
    OneTimeSecret {
        title: "Pass this invitation on".into(),
        text: "No e-mail was sent. Copy the link now: it is shown only this once, and is good once, for 7 days.".into(),
        label: "Invitation link".into(),
        secret: url,
        beside: Vec::new(),
    }
}

#[server(prefix = "/console", endpoint = "invite_member")]
async fn invite_member(organization: OrganizationId, email: String, role: Role) -> Answer<Done<Option<OneTimeSecret>>> {
    let visit = visit();
    let url = visit.accounts.invite(&visit.membership(organization).await?, accounts::Invitee { email, role }).await?;
    let notice = Done::saying("Invitation sent", "The link in the e-mail is good once, for 7 days.")
        .notice
        .filter(|_| url.is_none());
    Ok(Done { notice, ..Done::showing(url.map(reveal_invitation)) })
}

#[server(prefix = "/console", endpoint = "revoke_invitation")]
async fn revoke_invitation(organization: OrganizationId, id: LinkId) -> Answer<Done> {
    let visit = visit();
    visit.accounts.revoke_invitation(&visit.membership(organization).await?, id).await?;
    Ok(Done::saying("Invitation revoked", "Its link no longer works."))
}

#[server(prefix = "/console", endpoint = "change_role")]
async fn change_role(organization: OrganizationId, id: UserId, role: Role) -> Answer<Done> {
    let visit = visit();
    visit.accounts.set_role(&visit.membership(organization).await?, id, Some(role)).await?;
    Ok(Done::saying("Role changed", "It holds from their next click."))
}

#[server(prefix = "/console", endpoint = "remove_member")]
async fn remove_member(organization: OrganizationId, id: UserId) -> Answer<Done> {
    let visit = visit();
    let membership = visit.membership(organization).await?;
    visit.accounts.set_role(&membership, id, None).await?;
    let left = (membership.actor().user_id == Some(id)).then(|| paths::APPS.to_owned());
    Ok(Done { goto: left, ..Done::saying("Member removed", "Their access has ended.") })
}

#[component]
pub fn Members() -> impl IntoView {
    let open = |name: &str| {
        let about = |render| load(&[], load_members).show(render);
        Some(match name {
            "invite" => (
                "Invite a member",
                Shape::Centred,
                about(|page| {
                    invite_form(InviteMember::PATH, page.seat.organization.id, Role::Developer, not_owner(&page.seat))
                }),
            ),
            "role" => ("Change role", Shape::Centred, about(role_form)),
            "remove" => ("Remove this member?", Shape::Centred, about(remove_form)),
            _ => return None,
        })
    };
    view! { {load(&[], load_members).show(page)} {dialogs(open)} }
}

fn not_owner(seat: &Seat) -> Barred {
    seat.require_owner().err().map(|problem| problem.message)
}

fn role_label(role: Role) -> &'static str {
    match role {
        Role::Viewer => "Viewer",
        Role::Developer => "Developer",
        Role::Owner => "Owner",
    }
}

fn page(MembersPage { seat, me, members, invitations }: MembersPage) -> AnyView {
    let (organization, barred) = (seat.organization.id, not_owner(&seat));
    let member = |member: Member| {
        let button =
            |dialog, label| opener(&Here::now().dialog(dialog, member.id), submit(label, Look::Small, &barred));
        view! {
            <tr>
                <td class="lead">
                    <div class="tags"><strong>{member.email.clone()}</strong>{(me == Some(member.id)).then(|| tag("you"))}{(!member.verified).then(|| tag("address unverified"))}</div>
                </td>
                <td>{role_label(member.role)}</td>
                <td class="row-actions"><div class="actions end">{button("role", "Change role")}{button("remove", "Remove")}</div></td>
            </tr>
        }
        .into_any()
    };
    let invitation = |invitation: Invitation| {
        let revoke = action_button(
            RevokeInvitation::PATH,
            &[("organization", &organization), ("id", &invitation.id)],
            submit("Revoke", Look::Small, &barred),
        );
        view! {
            <tr>
                <td class="lead">{invitation.email}</td>
                <td>{role_label(invitation.role)}</td>
                <td class="soft" data-label="Expires">{due(invitation.expires_at)}</td>
                <td class="row-actions">{revoke}</td>
            </tr>
        }
        .into_any()
    };
    let invitations = (!invitations.is_empty()).then(|| {
        let list =
            table("Invitations", &["E-mail", "Role", "Expires", "_Actions"], invitations.into_iter().map(invitation));
        view! { <Section title="Open invitations">{list}</Section> }
    });
    let invite = opener(&Here::now().dialog("invite", ""), submit("Invite member", Look::Primary, &barred));
    view! {
        <Heading title="Members" about=format!("Who can open {}.", seat.organization.name)>{invite}</Heading>
        {why_barred(&barred)}
        {table("Members", &["E-mail", "Role", "_Actions"], members.into_iter().rev().map(member))}
        {invitations}
    }
    .into_any()
}

fn role_field(role: Role) -> AnyView {
    let options = choices(Role::ALL.iter().map(|role| (role.as_str(), role_label(*role))));
    let hint = "Viewers read. Developers also change and send. Owners also manage members.";
    view! { <Select name="role" label="Role" options value=role.as_str() hint /> }.into_any()
}

pub fn invite_form(action: &'static str, organization: OrganizationId, role: Role, barred: Barred) -> AnyView {
    view! {
        <Form action>
            {hidden("organization", organization)}
            <Input name="email" label="E-mail" kind="email" />
            {role_field(role)}
            {confirm("Invite", Look::Primary, &barred)}
        </Form>
    }
    .into_any()
}

fn member_form(page: MembersPage, action: &'static str, rest: fn(&Member, &Barred) -> AnyView) -> AnyView {
    with_subject(page.members.into_iter().find(|member| is_subject(member.id)), |member| {
        view! {
            <Form action>
                {hidden("organization", page.seat.organization.id)}
                {hidden("id", member.id)}
                <p class="subject">{member.email.clone()}</p>
                {rest(&member, &not_owner(&page.seat))}
            </Form>
        }
        .into_any()
    })
}

fn role_form(page: MembersPage) -> AnyView {
    member_form(page, ChangeRole::PATH, |member, barred| {
        view! { {role_field(member.role)} {confirm("Save", Look::Primary, barred)} }.into_any()
    })
}

fn remove_form(page: MembersPage) -> AnyView {
    member_form(page, RemoveMember::PATH, |_, barred| {
        view! {
            <p>"They lose access at once, and their open invitations end. API keys that they made keep working until you revoke them."</p>
            {confirm("Remove", Look::Danger, barred)}
        }
        .into_any()
    })
}
