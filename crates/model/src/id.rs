//! Typed ids: a prefix, then 128 bits in base32 that sort by time.
//!
//! The bits are 48 of Unix milliseconds, 16 of a counter and 64 random ones. A resource's time of
//! creation is therefore in its id, and a span of time is a range of ids.

use std::{fmt, str::FromStr};

use crate::Time;

const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const SUFFIX_LENGTH: usize = 26;
const BITS_AFTER_TIME: u32 = 80;
const LAST_MILLISECOND: i64 = (1 << 48) - 1;

pub trait Id: Copy {
    fn from_bits(bits: u128) -> Self;

    fn bits(self) -> u128;

    /// A new id, from a stamp (milliseconds, then the counter) and random bits.
    fn compose(stamp: u64, random: u64) -> Self {
        Self::from_bits((u128::from(stamp) << 64 | u128::from(random)) & !TEST_EVENT_BIT)
    }

    fn created_at(self) -> Time {
        Time::from_millis((self.bits() >> BITS_AFTER_TIME) as i64)
    }

    /// The lowest id that can be made at `time`.
    fn first_at(time: Time) -> Self {
        Self::from_bits((time.millis().clamp(0, LAST_MILLISECOND) as u128) << BITS_AFTER_TIME)
    }

    /// An id above every real one.
    fn highest() -> Self {
        Self::from_bits(u128::MAX)
    }

    fn next(self) -> Self {
        Self::from_bits(self.bits().saturating_add(1))
    }
}

/// Text that is not an id with the wanted prefix.
#[derive(Debug)]
pub struct MalformedId(&'static str);

impl fmt::Display for MalformedId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected an id: {} and {SUFFIX_LENGTH} letters or digits", self.0)
    }
}

impl std::error::Error for MalformedId {}

fn write_id(f: &mut fmt::Formatter<'_>, prefix: &str, bits: u128) -> fmt::Result {
    let suffix: [u8; SUFFIX_LENGTH] =
        std::array::from_fn(|place| ALPHABET[(bits >> (5 * (SUFFIX_LENGTH - 1 - place))) as usize & 31]);
    f.write_str(prefix)?;
    f.write_str(str::from_utf8(&suffix).map_err(|_| fmt::Error)?)
}

/// Reads an id whose prefix must be the one that `prefix_of` gives for its bits.
fn read_id(text: &str, prefix_of: fn(u128) -> &'static str) -> Option<u128> {
    let text = text.trim().as_bytes();
    let (prefix, suffix) = text.split_at(text.len().checked_sub(SUFFIX_LENGTH)?);
    let bits = suffix.iter().try_fold(0u128, |bits, letter| {
        let digit = ALPHABET.binary_search(&letter.to_ascii_lowercase()).ok()?;
        Some(bits.checked_mul(32)? | digit as u128)
    })?;
    prefix.eq_ignore_ascii_case(prefix_of(bits).as_bytes()).then_some(bits)
}

macro_rules! id {
    ($name:ident, $prefix:literal) => {
        id!($name, $prefix, |_| $prefix, None);
    };
    ($name:ident, $prefix:literal, operator) => {
        id!($name, $prefix, |_| $prefix, Some(concat!($prefix, "operator")));

        impl $name {
            /// Built in, and left out of lists.
            pub const OPERATOR: Self = Self(0);
        }
    };
    ($name:ident, $prefix:literal, $prefix_of:expr, $lowest:expr) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u128);

        impl $name {
            const PREFIX_OF: fn(u128) -> &'static str = $prefix_of;
            /// How the lowest id is written, if it has a name.
            const LOWEST: Option<&str> = $lowest;
        }

        impl Id for $name {
            fn from_bits(bits: u128) -> Self {
                Self(bits)
            }

            fn bits(self) -> u128 {
                self.0
            }
        }

        impl From<$name> for Time {
            fn from(id: $name) -> Time {
                id.created_at()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match Self::LOWEST.filter(|_| self.0 == 0) {
                    Some(name) => f.write_str(name),
                    None => write_id(f, Self::PREFIX_OF(self.0), self.0),
                }
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl FromStr for $name {
            type Err = MalformedId;

            fn from_str(text: &str) -> Result<Self, MalformedId> {
                let named = || Self::LOWEST?.eq_ignore_ascii_case(text.trim()).then_some(0);
                read_id(text, Self::PREFIX_OF).or_else(named).map(Self).ok_or(MalformedId($prefix))
            }
        }

        crate::serde_as_text!($name);
        crate::column!($name, uuid::Uuid, |id| uuid::Uuid::from_u128(id.0), |id| Ok($name(id.as_u128())));
        crate::api_schema!($name, String, |schema| schema.examples([concat!($prefix, "01jm8z5x7r0004hq2v9e6kbw3c")]));
    };
}

id!(OrganizationId, "org_", operator);
id!(UserId, "usr_");
id!(LinkId, "lnk_");
id!(AppId, "app_", operator);
id!(KeyId, "key_");
id!(AuditId, "aud_");
id!(EndpointId, "dws_");
id!(RecoveryId, "rcv_");
id!(ErasureId, "ers_");
id!(RelayId, "rly_");
id!(LetterId, "ltr_");
id!(LocationId, "str_");
id!(OrderId, "ord_");
id!(PrinterId, "prn_");
id!(TicketId, "tkt_");
id!(DeliveryId, "whd_");
id!(EventId, "evt_", |bits| if bits & TEST_EVENT_BIT == 0 { "evt_" } else { "evt_test_" }, None);

const TEST_EVENT_BIT: u128 = 1;

impl EventId {
    /// The same id, shown as `evt_test_…`. No event in the ledger has such an id.
    pub fn for_test(self) -> Self {
        Self(self.0 | TEST_EVENT_BIT)
    }

    pub fn is_test(self) -> bool {
        self.0 & TEST_EVENT_BIT != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_back_as_pasted() {
        let id = AppId::compose(1_800_000_000_000 << 16, 0xfeed_beef);
        assert_eq!(format!(" {} \n", id.to_string().to_uppercase()).parse::<AppId>().unwrap(), id);
        assert_eq!(id.created_at().seconds(), 1_800_000_000);
    }

    #[test]
    fn text_order_is_time_order() {
        let earlier = EventId::compose(31 << 16, u64::MAX);
        let later = EventId::compose(32 << 16, 0);
        assert!(earlier.to_string() < later.to_string());
    }

    #[test]
    fn only_the_one_spelling_of_a_prefix_is_read() {
        let event = EventId::compose(1 << 40, u64::MAX);
        let test = event.for_test().to_string();
        assert!(test.starts_with("evt_test_") && test.parse::<EventId>().unwrap().is_test());
        assert!(test.replace("evt_test_", "evt_").parse::<EventId>().is_err());
        assert!(event.to_string().parse::<AppId>().is_err());
        for bad in ["", "evt_", "evt_zzzzzzzzzzzzzzzzzzzzzzzzzz", "evt_0000000000000000000000000é"] {
            assert!(bad.parse::<EventId>().is_err(), "{bad}");
        }
    }
}
