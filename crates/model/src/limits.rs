//! Limits that a check, its message and a page all share.

use std::time::Duration;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

pub const HOUR: Duration = Duration::from_hours(1);
pub const DAY: Duration = Duration::from_hours(24);

pub const DATA_BYTES: usize = MIB;
pub const DATA_DEPTH: usize = 64;
pub const BATCH_BYTES: usize = 16 * MIB;
pub const BATCH_EVENTS: usize = 1000;
pub const REQUEST_BYTES: usize = 64 * KIB;
pub const MENU_BYTES: usize = 4 * MIB;
pub const IDEMPOTENCY_KEY_CHARS: usize = 255;

pub const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 8..=256;
pub const NAME_CHARS: usize = 200;
pub const DESCRIPTION_CHARS: usize = 1000;
pub const URL_CHARS: usize = 2048;
pub const ENDPOINTS: usize = 500;
pub const HEADERS: usize = 20;
pub const HEADER_VALUE_CHARS: usize = 2048;
pub const RATE_LIMIT: std::ops::RangeInclusive<i64> = 1..=100_000;
pub const ROTATION_OVERLAP: Duration = DAY;
pub const EXCERPT_CHARS: usize = 1024;

pub const PAGE_ROWS: u32 = 100;
pub const DEFAULT_PAGE_ROWS: u32 = 50;
pub const EVENT_PAGE_ROWS: u32 = 50;

/// Tests, and apart from them replays, in the console: for a member, app and environment.
pub const MEMBER_SENDS_A_MINUTE: usize = 3;
/// The same, for an app and environment.
pub const APP_SENDS_A_MINUTE: usize = 10;
pub const API_SENDS_A_MINUTE: usize = 120;

/// In the console: the targets that a preview holds, and the eligible ones that a replay goes to.
pub const REPLAY_TARGETS: usize = 100;
pub const REPLAY_ENDPOINTS: usize = 10;

/// That a partner can make for one app.
pub const SANDBOX_LOCATIONS: usize = 5;
pub const TRACKED_ORDERS: usize = 10;

pub const HISTORY_DAYS: u32 = 30;
pub const HISTORY: Duration = DAY.saturating_mul(HISTORY_DAYS);

/// A number of bytes as people say it: `64 KiB`, `1 MiB`.
pub fn bytes_in_words(bytes: usize) -> String {
    if bytes >= MIB { format!("{} MiB", bytes / MIB) } else { format!("{} KiB", bytes / KIB) }
}
