//! A lane for each endpoint, under caps for the endpoint, the app and the node.
//!
//! Nothing waits here: what gets no turn stays in the database. An app may hold only a share of
//! what the node has free, and a lane only as much as its app has free, so those that hang leave
//! room for those that come later.

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use model::{AppId, EndpointId, ErrorCode, Time};
use parking_lot::Mutex;
use tokio::sync::Notify;

pub const NODE_TURNS: u32 = 3072;
/// An app may hold a third of what is free: a quarter of the node, when it is alone.
const APP_SHARE_OF_FREE: u32 = 3;
/// A lane widens by one with each answer, up to this, and narrows with each sign of trouble.
const LANE_TURNS: u32 = 256;
const FIRST_LANE_TURNS: u32 = 32;
const NARROWEST: u32 = 8;
/// A lane that only fails makes about one attempt in this time. A connection is refused so quickly
/// that a dead endpoint's backlog would otherwise take every core.
const FAILURE_PACE: Duration = Duration::from_micros(500);
/// The least time for which a failed attempt keeps its turn.
pub const FAILED_TURN: Duration = FAILURE_PACE.saturating_mul(NARROWEST);
/// Attempts that began together time out together. So lanes that hang get this many turns among
/// them in each [`HANGING_STEP`], and no claim for hundreds of them holds up a new event.
const HANGING_TURNS: u32 = 8;
pub const HANGING_STEP: Duration = Duration::from_millis(8);
/// The most that one claim asks for, in all.
const CLAIM_TURNS: u32 = 4096;
/// A lane that has had nothing to do for this many polls is forgotten.
const IDLE_POLLS: u32 = 30;

#[derive(Default)]
pub struct Lanes {
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    closed: bool,
    used: u32,
    used_by_app: HashMap<AppId, u32>,
    lanes: HashMap<EndpointId, Lane>,
    /// The lanes with `due` set, longest waiting first.
    due: VecDeque<EndpointId>,
    alarms: BTreeSet<(Time, EndpointId, AppId)>,
    hanging: Ration,
}

/// What the lanes that hang have had of the current [`HANGING_STEP`].
#[derive(Default)]
struct Ration {
    began: Option<Instant>,
    spent: u32,
}

impl Ration {
    fn renew(&mut self) {
        if self.began.is_some_and(|began| began.elapsed() >= HANGING_STEP) {
            *self = Ration::default();
        }
    }

    fn grant(&mut self, wanted: u32) -> Option<u32> {
        let granted = wanted.min(HANGING_TURNS - self.spent);
        self.began.get_or_insert_with(Instant::now);
        self.spent += granted;
        (granted > 0).then_some(granted)
    }
}

struct Lane {
    app: AppId,
    used: u32,
    width: u32,
    /// The database may hold something for it to claim.
    due: bool,
    /// The database holds more than fitted, so new deliveries wait behind those.
    behind: bool,
    /// It claims even a single free turn.
    overdue: bool,
    /// Its last attempt timed out.
    hangs: bool,
    idle_polls: u32,
}

impl State {
    fn lane(&mut self, endpoint: EndpointId, app: AppId) -> &mut Lane {
        let new = Lane {
            app,
            used: 0,
            width: FIRST_LANE_TURNS,
            due: false,
            behind: false,
            overdue: false,
            hangs: false,
            idle_polls: 0,
        };
        self.lanes.entry(endpoint).or_insert(new)
    }

    /// How many more turns a lane may take. An idle one may take one, unless its app holds half the node.
    fn room(&self, endpoint: EndpointId) -> u32 {
        let free = NODE_TURNS.saturating_sub(self.used);
        let Some(lane) = self.lanes.get(&endpoint).filter(|_| free > 0 && !self.closed) else { return 0 };
        let app_used = self.used_by_app.get(&lane.app).copied().unwrap_or(0);
        let app_free = (free / APP_SHARE_OF_FREE).saturating_sub(app_used);
        lane.width.min(app_free).max((app_used < NODE_TURNS / 2).into()).saturating_sub(lane.used)
    }

    fn mark_due(&mut self, endpoint: EndpointId, app: AppId) {
        if !std::mem::replace(&mut self.lane(endpoint, app).due, true) {
            self.due.push_back(endpoint);
        }
    }

    /// Claiming costs a commit, so a busy lane waits until a quarter of it is free.
    fn claimable(&self, endpoint: EndpointId) -> Option<u32> {
        let (lane, room) = (self.lanes.get(&endpoint)?, self.room(endpoint));
        (room > 0 && (lane.overdue || 3 * room >= lane.used)).then_some(room)
    }
}

/// Leave to make one attempt. It is given back when dropped.
pub struct Turn {
    lanes: Arc<Lanes>,
    endpoint: EndpointId,
    app: AppId,
    weight: u32,
    /// Set once the attempt has ended: its error, and how long it took.
    pub ended: Option<(Option<ErrorCode>, Duration)>,
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = self.lanes.state.lock();
        state.used -= self.weight;
        state.used_by_app.entry(self.app).and_modify(|used| *used -= self.weight);
        let lane = state.lane(self.endpoint, self.app);
        lane.used -= self.weight;
        lane.hangs = self.ended.map_or(lane.hangs, |(error, _)| error == Some(ErrorCode::Timeout));
        lane.width = match self.ended {
            Some((Some(error), took)) if error == ErrorCode::Timeout || took < FAILURE_PACE * lane.width => {
                (lane.width - 1).max(NARROWEST)
            }
            Some(_) => (lane.width + 1).min(LANE_TURNS),
            None => lane.width,
        };
        // The turn may be what this lane was waiting for, or the one that has waited longest.
        let own = lane.due.then_some(self.endpoint);
        if own.iter().chain(state.due.front()).any(|endpoint| state.claimable(*endpoint).is_some()) {
            self.lanes.changed.notify_one();
        }
    }
}

impl Lanes {
    /// A turn for a delivery that is being queued, unless older ones are waiting.
    pub fn turn_for_new(self: &Arc<Self>, endpoint: EndpointId, app: AppId, weight: u32) -> Option<Turn> {
        let mut state = self.state.lock();
        if state.lane(endpoint, app).behind { None } else { self.take(&mut state, endpoint, app, weight) }
    }

    pub fn turn_for_claimed(self: &Arc<Self>, endpoint: EndpointId, app: AppId, weight: u32) -> Option<Turn> {
        self.take(&mut self.state.lock(), endpoint, app, weight)
    }

    /// The last turn may overdraw the lane, so that a large event is not passed over for ever.
    fn take(self: &Arc<Self>, state: &mut State, endpoint: EndpointId, app: AppId, weight: u32) -> Option<Turn> {
        state.lane(endpoint, app).idle_polls = 0;
        if state.room(endpoint) == 0 {
            return None;
        }
        state.used += weight;
        *state.used_by_app.entry(app).or_default() += weight;
        state.lane(endpoint, app).used += weight;
        Some(Turn { lanes: self.clone(), endpoint, app, weight, ended: None })
    }

    /// Says that the database holds something for a lane, due at `at`.
    pub fn expect(&self, endpoint: EndpointId, app: AppId, at: Time, now: Time) {
        let mut state = self.state.lock();
        if at <= now {
            state.mark_due(endpoint, app);
        } else {
            state.alarms.insert((at, endpoint, app));
        }
        self.changed.notify_one();
    }

    /// The lanes to claim for now, each with its room. Each must be reported back to `claimed`.
    pub fn ready(&self, now: Time) -> Vec<(EndpointId, u32)> {
        let state = &mut *self.state.lock();
        while let Some(&(at, endpoint, app)) = state.alarms.first()
            && at <= now
        {
            state.alarms.pop_first();
            state.mark_due(endpoint, app);
        }
        let (mut ready, mut turns) = (Vec::new(), 0);
        state.hanging.renew();
        for endpoint in std::mem::take(&mut state.due) {
            let room = state.claimable(endpoint).filter(|_| turns < CLAIM_TURNS);
            let Some(lane) = state.lanes.get_mut(&endpoint) else { continue };
            match room.and_then(|room| if lane.hangs { state.hanging.grant(room) } else { Some(room) }) {
                Some(room) => {
                    (lane.due, lane.overdue) = (false, false);
                    turns += room;
                    ready.push((endpoint, room));
                }
                None => {
                    lane.behind = true;
                    state.due.push_back(endpoint);
                }
            }
        }
        ready
    }

    pub fn claimed(&self, endpoint: EndpointId, left_some: bool) {
        let mut state = self.state.lock();
        let Some(lane) = state.lanes.get_mut(&endpoint) else { return };
        lane.behind = left_some;
        if left_some {
            let app = lane.app;
            state.mark_due(endpoint, app);
            self.changed.notify_one();
        }
    }

    /// Whether lanes that hang may be waiting for the next step.
    pub fn is_pacing(&self) -> bool {
        self.state.lock().hanging.spent == HANGING_TURNS
    }

    pub fn next_alarm(&self) -> Option<Time> {
        self.state.lock().alarms.first().map(|(at, ..)| *at)
    }

    pub async fn changed(&self) {
        self.changed.notified().await;
    }

    /// Called with each poll: lets waiting lanes use whatever room they have, and forgets idle ones.
    pub fn tick(&self) {
        let mut state = self.state.lock();
        state.used_by_app.retain(|_, used| *used > 0);
        state.lanes.retain(|_, lane| {
            lane.overdue = lane.due;
            lane.idle_polls += 1;
            lane.used > 0 || lane.due || lane.idle_polls < IDLE_POLLS
        });
        self.changed.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().closed
    }

    pub fn close(&self) {
        self.state.lock().closed = true;
    }
}

#[cfg(test)]
mod tests {
    use model::Id;

    use super::*;

    fn fill(lanes: &Arc<Lanes>, endpoint: u64, app: u64) -> Vec<Turn> {
        std::iter::from_fn(|| lanes.turn_for_new(Id::compose(endpoint, 0), Id::compose(app, 0), 1)).collect()
    }

    #[test]
    fn an_app_with_many_hanging_endpoints_leaves_another_a_whole_lane() {
        let lanes = Arc::default();
        let hanging: Vec<Turn> = (0..500).flat_map(|endpoint| fill(&lanes, endpoint, 1)).collect();
        assert!(hanging.len() < NODE_TURNS as usize / 2);
        assert_eq!(fill(&lanes, 1000, 2).len(), FIRST_LANE_TURNS as usize);
        assert_eq!(fill(&lanes, 1001, 1).len(), 1, "the app's own idle endpoint still gets a turn");
    }

    #[test]
    fn large_events_do_not_let_one_app_take_the_node() {
        let lanes = Arc::<Lanes>::default();
        let take = |endpoint| lanes.turn_for_new(Id::compose(endpoint, 0), Id::compose(1, 0), 65);
        let _hanging: Vec<Turn> = (0..500).filter_map(take).collect();
        assert_eq!(fill(&lanes, 1000, 2).len(), FIRST_LANE_TURNS as usize);
    }

    #[test]
    fn quick_failures_narrow_a_lane_and_slow_ones_and_successes_widen_it() {
        let lanes = Arc::default();
        let width_after = |error, millis| {
            for _ in 0..100 {
                fill(&lanes, 1, 1)
                    .iter_mut()
                    .for_each(|turn| turn.ended = Some((error, Duration::from_millis(millis))));
            }
            fill(&lanes, 1, 1).len() as u32
        };
        assert_eq!(width_after(Some(ErrorCode::ConnectionFailed), 1), NARROWEST);
        assert_eq!(width_after(None, 1), LANE_TURNS);
        assert_eq!(width_after(Some(ErrorCode::Timeout), 15_000), NARROWEST);
        assert_eq!(width_after(Some(ErrorCode::Non2xx), 500), LANE_TURNS);
    }

    #[test]
    fn lanes_that_hang_are_claimed_for_a_few_at_a_time_and_hold_up_no_other() {
        let (lanes, now) = (Arc::<Lanes>::default(), Time::default());
        for endpoint in 0..100 {
            let error = (endpoint < 99).then_some(ErrorCode::Timeout);
            fill(&lanes, endpoint, 1)[0].ended = Some((error, Duration::from_secs(15)));
            lanes.expect(Id::compose(endpoint, 0), Id::compose(1, 0), now, now);
        }
        assert_eq!(lanes.ready(now), [(Id::compose(0, 0), HANGING_TURNS), (Id::compose(99, 0), FIRST_LANE_TURNS + 1)]);
        assert!(lanes.is_pacing());
    }

    #[test]
    fn new_deliveries_wait_behind_a_backlog() {
        let (lanes, now) = (Arc::<Lanes>::default(), Time::default());
        let (endpoint, app) = (Id::compose(1, 0), Id::compose(1, 0));
        lanes.expect(endpoint, app, now, now);
        assert_eq!(lanes.ready(now), [(endpoint, FIRST_LANE_TURNS)]);
        lanes.claimed(endpoint, true);
        assert!(lanes.turn_for_new(endpoint, app, 1).is_none());
        lanes.claimed(endpoint, false);
        assert!(lanes.turn_for_new(endpoint, app, 1).is_some());
    }
}
