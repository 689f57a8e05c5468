//! `/links/{token}`: says what a link will do. Only a press spends it, so a link preview cannot.

use model::{LinkKind, LinkPreview};

use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct LinkPage {
    token: String,
    link: LinkPreview,
    /// The address of the account in use, if the link adds to it.
    into_account: Option<String>,
}

#[server(prefix = "/console", endpoint = "load_link", input = Json)]
async fn load_link(params: Params) -> Answer<LinkPage> {
    let (visit, token): (_, String) = (visit(), params.id("token")?);
    let link = visit.accounts.preview_link(&token).await?;
    let joining = visit.visitor().await?.filter(|person| person.is_joined_by(link.kind));
    Ok(LinkPage { link, token, into_account: joining.map(|person| person.email().to_owned()) })
}

#[server(prefix = "/console", endpoint = "redeem_link")]
async fn redeem_link(
    token: String,
    #[server(default)] email: String,
    #[server(default)] password: String,
) -> Answer<Done> {
    let visit = visit();
    let person = visit.visitor().await?;
    let (identity, next) =
        visit.accounts.redeem_link(&token, person.as_ref(), accounts::Credentials { email, password }).await?;
    visit.sign_in(identity).await?;
    Ok(Done::going(super::home::landing(&visit, &next.unwrap_or_default()).await?))
}

#[component]
pub fn FollowLink() -> impl IntoView {
    load(&[], load_link).show(page)
}

fn page(LinkPage { token, link, into_account }: LinkPage) -> AnyView {
    let (email, organization) = (link.email.unwrap_or_default(), link.organization.unwrap_or_default());
    let role = link.role.map_or("", model::Role::as_str);
    let (title, about, button) = match link.kind {
        LinkKind::SignIn => (format!("Open {organization}"), format!("You will be signed in as {email}."), "Continue"),
        LinkKind::Invitation => (
            format!("Join {organization}"),
            format!("{email} is invited, with the role of {role}."),
            "Accept invitation",
        ),
        LinkKind::PasswordReset => {
            ("Choose a new password".into(), format!("For {email}. Its other sessions will end."), "Set password")
        }
        LinkKind::Operator => (
            "Become an operator".into(),
            "Operators manage organizations, apps, event types and keys.".into(),
            "Create operator",
        ),
    };
    let joins = matches!(link.kind, LinkKind::Invitation | LinkKind::Operator);
    let sign_in_first = Here::parse(paths::SIGN_IN).with("next", Here::now().path).url();
    if link.account_exists && into_account.is_none() {
        return view! {
            <Heading title about />
            <Note tone=Tone::Info>"This address has an account already. Sign in to accept with it."</Note>
            <a class="button primary" href=sign_in_first>"Sign in"</a>
        }
        .into_any();
    }
    let (new_here, kind) = (into_account.is_none(), link.kind);
    view! {
        <Heading title about />
        <Form action=RedeemLink::PATH>
            {hidden("token", token)}
            {into_account.map(|account| view! { <Note tone=Tone::Info>"You are signed in as " <strong>{account}</strong> ", and that account will be used."</Note> })}
            {(new_here && kind == LinkKind::Operator).then(|| view! { <Input name="email" label="E-mail" kind="email" autocomplete="username" /> })}
            {(new_here && kind != LinkKind::SignIn).then(|| new_password("password", "Password"))}
            {submit(button, Look::Primary, &None)}
        </Form>
        {if new_here {
            joins.then(|| view! { <p class="aside">"Have an account? " <a href=sign_in_first>"Sign in first"</a></p> }).into_any()
        } else {
            let fields: [(&str, &dyn std::fmt::Display); 1] = [("next", &Here::now().path)];
            view! { <div class="aside">{action_button(super::sign_in::SignOut::PATH, &fields, submit("Sign out first", Look::Small, &None))}</div> }.into_any()
        }}
    }
    .into_any()
}
