//! Connected apps: which apps see a location, and which one takes its orders.

use model::{AppId, AppStatus, ConnectedApp, Flow, LocationId, Names, Stewardship, scope};

use super::settings::{Settings, load_location_settings};
use crate::prelude::*;

/// What a merchant is asked to consent to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Consent {
    steward: Stewardship,
    app: AppId,
    name: String,
    scopes: Names,
}

#[server(prefix = "/console", endpoint = "load_consent", input = Json)]
async fn load_consent(params: Params) -> Answer<Option<Consent>> {
    let visit = visit();
    let steward = visit.steward(params.id("location")?).await?;
    let Ok(id) = params.id("id") else { return Ok(None) };
    let app = delivery::allowed(visit.accounts.app_to_grant(&steward, id).await)?;
    Ok(app.map(|model::App { id, name, scopes, .. }| Consent {
        steward: Stewardship::clone(&steward),
        app: id,
        name,
        scopes,
    }))
}

/// Grants exactly the scopes that were shown, whatever the app has gained since.
#[server(prefix = "/console", endpoint = "grant_app")]
async fn grant_app(location: LocationId, app: AppId, #[server(default)] consented: String) -> Answer<Done> {
    let visit = visit();
    visit.grant(&visit.steward(location).await?, app, Some(consented.split_whitespace().collect())).await?;
    Ok(Done::saying("Access granted", "The app can see this location now."))
}

#[server(prefix = "/console", endpoint = "choose_receiver")]
async fn choose_receiver(location: LocationId, app: Option<AppId>) -> Answer<Done> {
    let visit = visit();
    visit.choose_receiver(&visit.steward(location).await?, app).await?;
    Ok(Done::saying(
        "Order receiver changed",
        if app.is_some() { "New orders go to this app." } else { "New orders are refused until an app takes them." },
    ))
}

#[server(prefix = "/console", endpoint = "revoke_app")]
async fn revoke_app(location: LocationId, app: AppId) -> Answer<Done> {
    let visit = visit();
    visit.revoke(&visit.steward(location).await?, app).await?;
    Ok(Done::saying("Access revoked", "The app can see nothing of this location any more."))
}

/// An app's scopes over its own webhooks say nothing about the location.
fn in_plain_words(scopes: &Names) -> AnyView {
    let about_location =
        scopes.iter().filter(|name| ![scope::WEBHOOKS_READ, scope::WEBHOOKS_WRITE].contains(&name.as_str()));
    let lines = ["Hear about this location".to_owned()]
        .into_iter()
        .chain(about_location.map(|name| scope::in_plain_words(name)));
    view! { <ul class="permissions">{lines.map(|line| view! { <li><Icon shape=icons::CHECK />{line}</li> }).collect_view()}</ul> }.into_any()
}

pub fn section(settings: &Settings) -> AnyView {
    let grant = opener(&Here::now().dialog("grant", ""), submit("Grant an app", Look::Primary, &settings.barred()));
    let list = if settings.apps.is_empty() {
        view! { <Empty icon=icons::APPS title="No apps are connected" text="Grant an app to let it see this location. Then choose one to take the orders." /> }.into_any()
    } else {
        view! { <ul class="cards">{settings.apps.iter().map(|app| card(settings, app)).collect_view()}</ul> }.into_any()
    };
    let unheard = (!settings.apps.is_empty() && settings.steward.location.connected_app_id.is_none()).then(
        || view! { <Note tone=Tone::Warning>"No app takes this location's orders, so new ones are refused."</Note> },
    );
    view! { <Section title="Connected apps" about="Each app sees only what you have agreed to. One at a time takes the orders." action=grant>{unheard}{list}</Section> }.into_any()
}

fn card(settings: &Settings, app: &ConnectedApp) -> AnyView {
    let (barred, takes_orders) = (settings.barred(), settings.steward.location.connected_app_id == Some(app.id));
    let button = |dialog, label| opener(&Here::now().dialog(dialog, app.id), submit(label, Look::Small, &barred));
    let flow = match (app.status, app.flow) {
        (AppStatus::Suspended, _) => badge(Tone::Bad, "Suspended by the platform"),
        (_, Flow::Failing) => badge(Tone::Bad, "Deliveries are failing"),
        (_, Flow::GettingThrough) => badge(Tone::Good, "Deliveries are getting through"),
        (_, Flow::NothingSent) => badge(Tone::Plain, "Nothing sent lately"),
    };
    view! {
        <li class="card padded">
            <h3>{app.name.clone()}</h3>
            <div class="tags">{takes_orders.then(|| badge(Tone::Good, "Takes the orders"))}{flow}</div>
            {(takes_orders && !app.hears_of_orders).then(deaf_warning)}
            {in_plain_words(&app.scopes)}
            <div class="actions">
                {if takes_orders { button("clear", "Stop sending orders") } else { button("receiver", "Make order receiver") }}
                {app.wants_more.then(|| button("consent", "Review new permissions"))}
                {button("revoke", "Revoke")}
            </div>
        </li>
    }
    .into_any()
}

fn deaf_warning() -> AnyView {
    view! { <Note tone=Tone::Warning>"This app has no enabled endpoint for order.notification, or may not see orders. It will not hear of new orders, and they will time out."</Note> }.into_any()
}

pub fn open(name: &str) -> Option<(&'static str, Shape, AnyView)> {
    let about = |render| load(&[], load_location_settings).show(render);
    let (title, content) = match name {
        "grant" => ("Grant an app", about(choose_app)),
        "consent" => ("Allow this app?", load(&["id"], load_consent).show(consent)),
        "receiver" => ("Send orders to this app?", about(|settings| app_form(settings, ChooseReceiver::PATH, switch))),
        "clear" => ("Stop sending orders?", about(clear)),
        "revoke" => ("Revoke this app?", about(|settings| app_form(settings, RevokeApp::PATH, revoke))),
        _ => return None,
    };
    Some((title, Shape::Centred, content))
}

fn choose_app(settings: Settings) -> AnyView {
    let fresh = settings.listed.iter().filter(|(id, _)| !settings.apps.iter().any(|app| app.id == *id));
    let listed: Vec<AnyView> = fresh
        .map(|(id, name)| opener(&Here::now().dialog("consent", id), submit(name, Look::MenuItem, &None)))
        .collect();
    view! {
        {(!listed.is_empty()).then(|| view! { <h3>"Choose by name"</h3> <div class="choices">{listed}</div> })}
        <QueryForm action=Here::now().path class="form">
            {hidden("dialog", "consent")}
            <Input name="id" label="App id" placeholder="app_…" hint="An app that is not listed gives you its id. You will see what it asks for before anything is granted." />
            {confirm("Continue", Look::Primary, &settings.barred())}
        </QueryForm>
    }
    .into_any()
}

fn consent(consent: Option<Consent>) -> AnyView {
    let Some(Consent { steward, app, name, scopes }) = consent else {
        let back = Here::now().dialog("grant", "");
        return view! { <Note tone=Tone::Warning>"No app has that id. " <a href=back data-noscroll="">"Try another"</a></Note> }.into_any();
    };
    view! {
        <Form action=GrantApp::PATH>
            {hidden("location", steward.location.id)}
            {hidden("app", app)}
            {hidden("consented", scopes.join(" "))}
            <p><strong>{name}</strong> " will be able to do this at " <strong>{steward.location.name.clone()}</strong> ":"</p>
            {in_plain_words(&scopes)}
            <p class="soft">"Anything more will need your consent again. You can revoke it at any time."</p>
            {confirm("Grant access", Look::Primary, &steward.require_change().err().map(|problem| problem.message))}
        </Form>
    }
    .into_any()
}

fn app_form(settings: Settings, action: &'static str, rest: fn(&Settings, &ConnectedApp) -> AnyView) -> AnyView {
    with_subject(settings.apps.iter().find(|app| is_subject(app.id)).cloned(), |app| {
        view! { <Form action>{settings.location_field()}{hidden("app", app.id)}<p class="subject">{app.name.clone()}</p>{rest(&settings, &app)}</Form> }.into_any()
    })
}

fn switch(settings: &Settings, app: &ConnectedApp) -> AnyView {
    view! {
        {(!app.hears_of_orders).then(deaf_warning)}
        <p>"New orders go to this app from now on. Open orders stay with the app that received them."</p>
        {confirm("Make order receiver", Look::Primary, &settings.barred())}
    }
    .into_any()
}

fn clear(settings: Settings) -> AnyView {
    view! {
        <Form action=ChooseReceiver::PATH>
            {settings.location_field()}
            <p>"New orders are refused until you choose another app. Open orders stay with the app that received them, and it keeps its access."</p>
            {confirm("Stop sending orders", Look::Danger, &settings.barred())}
        </Form>
    }
    .into_any()
}

fn revoke(settings: &Settings, app: &ConnectedApp) -> AnyView {
    let open = match app.open_orders {
        0 => view! { <Note tone=Tone::Info>"This leaves 0 open orders."</Note> },
        count => {
            let at_least = if count == ConnectedApp::MOST_COUNTED { "at least " } else { "" };
            view! { <Note tone=Tone::Warning>{format!("This leaves {at_least}{}, which the app can then neither see nor finish.", counted(count, "open order"))}</Note> }
        }
    };
    let takes_orders = settings.steward.location.connected_app_id == Some(app.id);
    view! {
        {open}
        <p>"From this moment it can read nothing of this location, and is sent nothing more about it." {takes_orders.then_some(" New orders are refused until you choose another app.")}</p>
        {confirm("Revoke", Look::Danger, &settings.barred())}
    }
    .into_any()
}
