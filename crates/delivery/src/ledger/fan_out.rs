//! How many deliveries an event is likely to make, known before it is routed.

use std::collections::HashMap;

use model::AppId;
use parking_lot::RwLock;

use super::record::{Audience, Draft};

const GUESS_FOR_A_LOCATION: u32 = 2;

/// How many endpoints the apps with several had when they were last routed to. Only a hint: it keeps
/// a batch from growing to a million rows, and never decides where an event goes.
#[derive(Default)]
pub struct FanOut(RwLock<HashMap<AppId, u32>>);

impl FanOut {
    pub fn note(&self, app: AppId, endpoints: usize) {
        if endpoints > 1 {
            self.0.write().insert(app, endpoints as u32);
        } else {
            self.0.write().remove(&app);
        }
    }

    pub fn deliveries(&self, draft: &Draft) -> u32 {
        match draft.to {
            Audience::App(workspace) => self.0.read().get(&workspace.app_id).copied().unwrap_or(1),
            Audience::Location(..) => GUESS_FOR_A_LOCATION,
        }
    }
}
