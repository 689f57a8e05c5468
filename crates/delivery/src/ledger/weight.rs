//! What an event weighs for the group commit: its size, and the deliveries that it is likely to make.

use std::collections::HashMap;

use model::Workspace;
use parking_lot::RwLock;

use super::record::{Audience, Draft};

/// About as costly to write as a KiB of data.
const DELIVERIES_A_UNIT: usize = 4;

/// How many endpoints the apps with many had when they were last routed to. Only a hint: it keeps a
/// batch from growing to a million rows, and never decides where an event goes.
#[derive(Default)]
pub struct FanOut(RwLock<HashMap<Workspace, usize>>);

impl FanOut {
    pub fn note(&self, workspace: Workspace, endpoints: usize) {
        if endpoints >= DELIVERIES_A_UNIT {
            self.0.write().insert(workspace, endpoints);
        } else {
            self.0.write().remove(&workspace);
        }
    }

    pub fn weight(&self, draft: &Draft) -> u32 {
        let endpoints = match draft.to {
            Audience::App(workspace) => self.0.read().get(&workspace).copied().unwrap_or(0),
            Audience::Location(..) => DELIVERIES_A_UNIT,
        };
        (1 + draft.data.len() / 1024 + endpoints / DELIVERIES_A_UNIT) as u32
    }
}
