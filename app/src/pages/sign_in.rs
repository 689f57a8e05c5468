//! Signing in and out, and asking for a new password.

use crate::prelude::*;

#[server(SubmitSignIn, prefix = "/console", endpoint = "sign_in")]
async fn sign_in_with_password(email: String, password: String, #[server(default)] next: String) -> Answer<Done> {
    let visit = visit();
    visit.sign_in(visit.accounts.sign_in(&email, password, visit.client).await?).await?;
    Ok(Done::going(if paths::is_local(&next) { next } else { super::home::start_page(&visit).await? }))
}

#[server(prefix = "/console", endpoint = "sign_out")]
pub async fn sign_out(#[server(default)] next: String) -> Answer<Done> {
    visit().sign_out().await?;
    Ok(Done::going(if paths::is_local(&next) { &next } else { paths::SIGN_IN }))
}

#[server(prefix = "/console", endpoint = "request_reset")]
async fn request_reset(email: String) -> Answer<Done> {
    let visit = visit();
    visit.accounts.request_password_reset(&email, visit.client).await?;
    let done = Done::saying(
        "Check your e-mail",
        "If that address has an account, a link to reset its password is on its way.",
    );
    Ok(Done { goto: Some(paths::SIGN_IN.into()), ..done })
}

#[component]
pub fn SignIn() -> impl IntoView {
    view! {
        <Heading title="Sign in" about="Members are invited by their organization." />
        <Form action=SubmitSignIn::PATH>
            {hidden("next", Here::now().get("next"))}
            <Input name="email" label="E-mail" kind="email" autocomplete="username" />
            <Input name="password" label="Password" kind="password" autocomplete="current-password" />
            {submit("Sign in", Look::Primary, &None)}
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
