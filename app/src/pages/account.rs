//! `/account`: changing one's password.

use crate::prelude::*;

/// The address, and why its password cannot be changed here, if it cannot.
#[server(prefix = "/console", endpoint = "load_account", input = Json)]
async fn load_account(params: Params) -> Answer<(String, Barred)> {
    let (person, _) = (visit().person().await?, params);
    Ok((person.email().to_owned(), person.require_whole_account().err().map(|problem| problem.message)))
}

#[server(prefix = "/console", endpoint = "change_password")]
async fn change_password(current_password: String, new_password: String) -> Answer<Done> {
    let visit = visit();
    let identity =
        visit.accounts.change_password(&visit.person().await?, current_password, new_password, visit.client).await?;
    visit.sign_in(identity).await?;
    Ok(Done { goto: Some(paths::APPS.into()), ..Done::saying("Password changed", "Your other sessions have ended.") })
}

#[component]
pub fn Account() -> impl IntoView {
    load(&[], load_account).show(|(email, barred)| {
        view! {
            <Heading title="Account" about=format!("Signed in as {email}.") />
            {why_barred(&barred)}
            <div class="card padded narrow">
                <h2>"Change password"</h2>
                <Form action=ChangePassword::PATH>
                    <Input name="current_password" label="Current password" kind="password" autocomplete="current-password" />
                    {new_password("new_password", "New password")}
                    <p class="soft">"Every other session of this account will end."</p>
                    <div class="actions">{submit("Change password", Look::Primary, &barred)}</div>
                </Form>
            </div>
        }
        .into_any()
    })
}
