//! Replaying in the console: a preview first, then a confirmation of exactly what it showed.

use std::{collections::HashMap, time::Duration};

use accounts::{Access, Result, quota, random_token};
use model::{
    Code, EndpointId, EndpointReplay, EndpointReview, EventId, Problem, Review, Right, Time,
    limits::{REPLAY_ENDPOINTS, REPLAY_TARGETS},
};
use sha2::{Digest, Sha256};

use super::replay::{ReplayTarget, replay_targets};
use crate::Webhooks;

const TOKEN_LIFETIME: Duration = Duration::from_mins(15);

/// What makes it good once, when it was issued, and a digest of the targets.
type Token = (String, i64, Vec<u8>);

fn binding(access: &Access, event: EventId) -> impl serde::Serialize + use<> {
    ("replay", access.actor().user_id, access.workspace(), event)
}

fn digest(targets: &[ReplayTarget]) -> Result<Vec<u8>> {
    let shown: Vec<_> =
        targets.iter().map(|one| (one.target.endpoint.id, &one.target.endpoint.url, one.skipped)).collect();
    Ok(Sha256::digest(serde_json::to_vec(&shown)?)[..16].to_vec())
}

/// A replay that is too wide is refused whole, never cut short.
fn refusal(targets: &[ReplayTarget]) -> Option<String> {
    let (all, eligible) = (targets.len(), targets.iter().filter(|one| one.skipped.is_none()).count());
    let elsewhere = "Nothing was sent. Replay it through the API, or use Recover on each endpoint that lacks it.";
    if all > REPLAY_TARGETS {
        Some(format!("This event has {all} targets, and a preview holds at most {REPLAY_TARGETS}. {elsewhere}"))
    } else if eligible > REPLAY_ENDPOINTS {
        Some(format!(
            "{eligible} endpoints are eligible, and a retry here goes to at most {REPLAY_ENDPOINTS}. {elsewhere}"
        ))
    } else {
        (eligible == 0).then(|| "No endpoint is eligible, so there is nothing to retry.".to_owned())
    }
}

impl Webhooks {
    pub async fn review_event(&self, access: &Access, id: EventId) -> Result<Review> {
        access.require(Right::READ)?;
        let event = self.visible_event(self.db.conn(), access, id).await?;
        let targets = replay_targets(self.db.conn(), &event, self.clock.now()).await?;
        let confirmation = match refusal(&targets) {
            _ if event.is_erased() => Err(crate::ledger::erased().message),
            Some(why) => Err(why),
            None => {
                let token: Token = (random_token(""), self.clock.now().millis(), digest(&targets)?);
                Ok(self.accounts.vault.sign(&binding(access, id), &token)?)
            }
        };
        let listed: HashMap<EndpointId, _> = targets.iter().map(|one| (one.target.endpoint.id, one.skipped)).collect();
        let (mut targets, mut others): (Vec<EndpointReview>, Vec<_>) =
            self.fates(&event).await?.into_iter().partition(|endpoint| listed.contains_key(&endpoint.id));
        targets.iter_mut().for_each(|endpoint| endpoint.skipped = listed[&endpoint.id]);
        if targets.len() > REPLAY_TARGETS {
            targets.clear();
        }
        targets.sort_by_key(|endpoint| endpoint.skipped.is_some());
        others.retain(|endpoint| {
            !matches!(endpoint.fate, model::Fate::Sent { status: model::DeliveryStatus::Succeeded, .. })
        });
        Ok(Review { event: event.metadata(), targets, others, confirmation })
    }

    /// Answers each target's URL and outcome. Every refusal leaves the token and the quota unspent.
    pub async fn confirm_replay(
        &self,
        access: &Access,
        id: EventId,
        token: &str,
    ) -> Result<Vec<(String, EndpointReplay)>> {
        let (mut tx, event, targets) = self.begin_replay(access, id).await?;
        let now = self.clock.now();
        let token: Option<Token> = self.accounts.vault.verify(&binding(access, id), token);
        let Some((once, _, previewed)) =
            token.filter(|(_, issued, _)| now.since(Time::from_millis(*issued)) <= TOKEN_LIFETIME)
        else {
            return Err(Problem::new(
                Code::Expired,
                "That preview has expired, so nothing was sent. Look at the new one, and confirm again.",
            )
            .into());
        };
        if !quota::spend_once(&mut tx, now, &once, 2 * TOKEN_LIFETIME).await? {
            let message =
                "This retry was confirmed already, and is not sent twice. The page shows where each endpoint stands.";
            return Err(Problem::new(Code::Conflict, message).into());
        }
        if previewed != digest(&targets)? {
            let message = "The targets have changed since the preview, so nothing was sent. Look at the new one, and confirm again.";
            return Err(Problem::new(Code::Conflict, message).into());
        }
        let urls: Vec<String> = targets.iter().map(|one| one.target.endpoint.url.clone()).collect();
        Ok(urls.into_iter().zip(self.finish_replay(tx, access, event, targets).await?.results).collect())
    }
}
