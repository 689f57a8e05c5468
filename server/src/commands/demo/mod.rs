//! `spile demo`: the real server on a temporary database, with a partner and a merchant whose events and orders keep coming.

mod merchant;
mod partner;
mod receiver;

use accounts::{Guest, Operator};
use anyhow::{Result, ensure};
use model::{Environment, Role, Workspace};

use super::serve;
use crate::{
    node::listen_address,
    settings::{self, Setting, Settings},
};

/// Short enough to watch a delivery use up its attempts.
const RETRY_SCHEDULE: &str = "3s,10s,30s,1m,2m";

const IGNORED: [Setting; 8] = [
    settings::DATA_DIR,
    settings::DATABASE_URL,
    settings::SECRET_KEY,
    settings::PUBLIC_URL,
    settings::SMTP_URL,
    settings::CATALOG,
    settings::EGRESS_PROXY,
    settings::LOGIN_URL,
];

pub fn hide_if_ignored(flag: clap::Arg) -> clap::Arg {
    let is_ignored = IGNORED.iter().any(|setting| flag.get_id() == setting.name);
    flag.hide(is_ignored)
}

pub async fn run(mut settings: Settings) -> Result<()> {
    let told_to_stop = serve::told_to_stop()?;
    let folder = tempfile::Builder::new().prefix("spile-demo-").tempdir()?;
    confine(&mut settings, &folder.path().to_string_lossy())?;
    let node = serve::start(&settings).await?;
    let (accounts, operator) = (&node.webhooks.accounts, Operator::command_line());
    let partner = partner::Partner::set_up(&node.webhooks, folder.path()).await?;
    let merchant = merchant::Merchant::set_up(&node.webhooks, partner.app.id).await?;

    let deliveries = app::paths::deliveries(Workspace { app_id: partner.app.id, environment: Environment::Test });
    let guest = Guest { email: "partner@example.com".into(), role: Role::Owner, next: Some(deliveries) };
    let sign_in = accounts.create_sign_in_link(&operator, partner.app.organization_id, guest).await?.url;
    let guest = Guest { email: "merchant@example.com".into(), role: Role::Owner, next: None };
    let as_merchant = accounts.create_sign_in_link(&operator, merchant.location.organization_id, guest).await?.url;
    let admin = accounts.operator_link(&operator).await?;
    let platform_key = accounts.create_platform_key(&operator, Some("Demo")).await?.secret;
    let (url, app, app_key) = (&accounts.public_url, partner.app.id, &partner.key);
    println!(
        r#"
Spile's demo is running. Nothing in it is kept once you press Ctrl-C.

Open the partner's console (the link is good once, for 10 minutes):

  {sign_in}

Publish an event, and watch it arrive under Deliveries:

  curl {url}/platform/v1/events -H 'Authorization: Bearer {platform_key}' -d '{{"type":"order.paid","app_id":"{app}","environment":"test","data":{{"order_id":"ord_1001"}}}}'

Become the operator  {admin}
Be the merchant      {as_merchant}
API reference        {url}/docs
Platform key         {platform_key}
Sandbox key          {app_key}
"#
    );

    tokio::select! {
        () = told_to_stop => {}
        () = partner.keep_publishing() => {}
        ended = merchant.keep_trading() => ended?,
    }
    node.stop().await;
    Ok(())
}

/// Whatever the environment says, the demo touches no real database, sends no mail and listens on loopback.
fn confine(settings: &mut Settings, folder: &str) -> Result<()> {
    let address = listen_address(settings)?;
    ensure!(
        address.ip().is_loopback(),
        "{}: the demo listens on loopback only, such as 127.0.0.1:8080",
        settings::LISTEN.name
    );
    if settings.given(&settings::LISTEN).is_none() && std::net::TcpListener::bind(address).is_err() {
        settings.set(&settings::LISTEN, "127.0.0.1:0");
    }
    IGNORED.iter().for_each(|setting| settings.set(setting, ""));
    settings.set(&settings::DATA_DIR, folder);
    let exempt = settings.given(&settings::ALLOW_TARGETS).unwrap_or_default();
    settings.set(&settings::ALLOW_TARGETS, format!("127.0.0.0/8,::1/128,{exempt}"));
    for (setting, value) in [(settings::RETRY_SCHEDULE, RETRY_SCHEDULE), (settings::LOG, "warn,spile_gate=error")] {
        if settings.given(&setting).is_none() {
            settings.set(&setting, value);
        }
    }
    Ok(())
}
