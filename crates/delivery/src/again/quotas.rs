//! The quotas on sending by hand.

use accounts::{
    Access, Result,
    quota::{self, MINUTE, Quota},
};
use db::Tx;
use model::limits::{API_SENDS_A_MINUTE, APP_SENDS_A_MINUTE, MEMBER_SENDS_A_MINUTE};

use crate::Core;

/// In the console these are counted apart; through the API they share one quota.
#[derive(Clone, Copy)]
pub enum Sends {
    Tests,
    Replays,
}

impl Core {
    pub(crate) async fn spend_quota(&self, tx: &mut Tx, access: &Access, sends: Sends) -> Result<()> {
        let what = match sends {
            Sends::Tests => "tests",
            Sends::Replays => "retries",
        };
        let quota = |whose: String, most: usize, rule: String| Quota {
            name: format!("{whose} {} {}", access.app.id, access.environment),
            most,
            window: MINUTE,
            rule: format!("{rule} Nothing was sent."),
        };
        let quotas = match access.actor().user_id {
            Some(member) => vec![
                quota(
                    what.to_owned(),
                    APP_SENDS_A_MINUTE,
                    format!("An app can send {APP_SENDS_A_MINUTE} {what} a minute."),
                ),
                quota(
                    format!("{what} {member}"),
                    MEMBER_SENDS_A_MINUTE,
                    format!("You can send {MEMBER_SENDS_A_MINUTE} {what} a minute."),
                ),
            ],
            None => {
                let rule = format!("An app can make {API_SENDS_A_MINUTE} tests, checks and replays a minute.");
                vec![quota("api".to_owned(), API_SENDS_A_MINUTE, rule)]
            }
        };
        quota::spend(tx, self.clock.now(), &quotas).await
    }
}
