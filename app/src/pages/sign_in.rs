//! Signing in and out, and asking for a new password.

use crate::prelude::*;

#[server(SubmitSignIn, prefix = "/console", endpoint = "sign_in")]
async fn sign_in_with_password(email: String, password: String, #[server(default)] next: String) -> Answer<Done> {
    let visit = visit();
    visit.sign_in(visit.accounts.sign_in(&email, password, visit.client).await?).await?;
    Ok(Done::going(super::home::landing(&visit, &next).await?))
}

#[server(prefix = "/console", endpoint = "sign_out")]
pub async fn sign_out(#[server(default)] next: String) -> Answer<Done> {
    visit().sign_out().await?;
    Ok(Done::going(if model::is_local(&next) { &next } else { paths::SIGN_IN }))
}

#[server(prefix = "/console", endpoint = "request_reset")]
async fn request_reset(email: String) -> Answer<Done> {
    let visit = visit();
    visit.accounts.request_password_reset(&email, visit.client, visit.brand.login_url.is_some()).await?;
    let done = Done::saying(
        "Check your e-mail",
        "If that address has an account, a link to reset its password is on its way.",
    );
    Ok(Done { goto: Some(paths::SIGN_IN.into()), ..done })
}

#[component]
pub fn SignIn() -> impl IntoView {
    let brand: crate::Brand = expect_context();
    let own_login = brand.login_url.is_some().then(|| {
        let next = Some(Here::now().get("next").to_owned())
            .filter(|next| model::is_local(next) && !next.starts_with(paths::ADMIN));
        let label =
            brand.name.as_ref().map_or("Continue with your usual login".into(), |name| format!("Continue with {name}"));
        view! { <a class="button primary" rel="external" href=brand.way_in(&next.unwrap_or_default())>{label}</a><p class="aside">"Or, if you were given a password here:"</p> }
    });
    let (about, look) = if own_login.is_some() {
        ("Manage your webhooks.", Look::Plain)
    } else {
        ("Members are invited by their organization.", Look::Primary)
    };
    view! {
        <Heading title="Sign in" about />
        {own_login}
        <Form action=SubmitSignIn::PATH>
            {hidden("next", Here::now().get("next"))}
            <Input name="email" label="E-mail" kind="email" autocomplete="username" />
            <Input name="password" label="Password" kind="password" autocomplete="current-password" />
            {submit("Sign in", look, &None)}
        </Form>
        <p class="aside"><a href="/forgot-password">"Forgot your password?"</a></p>
    }
}

#[component]
pub fn ForgotPassword() -> impl IntoView {
    view! {
        <Heading title="Reset your password" about="You will get a link that is good once, for an hour." />
        <Form action=RequestReset::PATH>
            <Input name="email" label="E-mail" kind="email" autocomplete="username" />
            {submit("Send the link", Look::Primary, &None)}
        </Form>
        <p class="aside"><a href=paths::SIGN_IN>"Back to sign in"</a></p>
    }
}
