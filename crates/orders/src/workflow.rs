//! The order workflow: one state machine, with no I/O, for the platform's orders and test orders alike.
//!
//! ```text
//! PENDING (validating) ──valid──▶ PENDING (notified) ──accept──▶ ACCEPTED ──▶ READY ──▶ FULFILLED
//!    │ invalid, timeout              │ deny, timeout
//!    └───────────▶ REJECTED ◀────────┘        Any open order can be cancelled.
//! ```

use std::time::Duration;

use model::{Code, EndReason, OrderState, OrderStatus, PaymentStatus, Problem, Time, Validation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Validate { valid: bool },
    Accept,
    Deny,
    Ready,
    Complete,
    CancelByStore,
    Resend,
    Pay,
    CancelByCustomer,
}

impl Call {
    /// The others are the calls of the app that received the order.
    pub fn is_the_platforms(self) -> bool {
        matches!(self, Call::Pay | Call::CancelByCustomer)
    }
}

/// What must commit together with a change of state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Created,
    RequestValidation,
    /// The first notification, with a ticket for each printer.
    Notify,
    /// A notification that changes nothing and prints nothing.
    NotifyAgain,
    Paid,
    Ended {
        by_receiver: bool,
    },
}

/// An order in the middle of a step.
pub struct Flow {
    pub state: OrderState,
    pub effects: Vec<Effect>,
    now: Time,
    window: Duration,
}

impl Flow {
    /// A new order. `validates` is whether its app has an endpoint for that.
    pub fn begin(validates: bool, payment_status: PaymentStatus, now: Time, window: Duration) -> Flow {
        let validation = if validates { Validation::Requested } else { Validation::Skipped };
        let state = OrderState {
            status: OrderStatus::Pending,
            reason: None,
            validation,
            notified: false,
            payment_status,
            deadline: Some(now + window),
        };
        let mut flow = Flow { state, effects: vec![Effect::Created], now, window };
        if validates {
            flow.effects.push(Effect::RequestValidation);
        } else {
            flow.notify();
        }
        flow.effects.extend((payment_status == PaymentStatus::Paid).then_some(Effect::Paid));
        flow
    }

    /// An order as it is at `now`. If its time has run out it is rejected here, whether a timer or a
    /// late call got to it first, so the two cannot both win.
    pub fn resume(state: OrderState, now: Time, window: Duration) -> Flow {
        let mut flow = Flow { state, effects: Vec::new(), now, window };
        if state.deadline.is_some_and(|deadline| deadline <= now) {
            flow.end(EndReason::Timeout);
        }
        flow
    }

    /// A refusal changes nothing. Repeating the call that brought the order to where it is, neither.
    pub fn call(&mut self, call: Call) -> Result<(), Problem> {
        use OrderStatus::*;
        let OrderState { status, reason, validation, notified, payment_status, .. } = self.state;
        let validating = status == Pending && validation == Validation::Requested;
        match (call, status) {
            (Call::Validate { valid: true }, _) if validation == Validation::Valid => {}
            (Call::Validate { valid: false }, _) if validation == Validation::Invalid => {}
            (Call::Deny, _) if reason == Some(EndReason::Denied) => {}
            (Call::Pay, _) if payment_status == PaymentStatus::Paid => {}
            (Call::Accept, Accepted) | (Call::Ready, Ready) | (Call::Complete, Fulfilled) => {}
            (Call::CancelByStore, StoreCancelled) | (Call::CancelByCustomer, CustomerCancelled) => {}

            (Call::Validate { valid: true }, _) if validating => {
                self.state.validation = Validation::Valid;
                self.notify();
            }
            (Call::Validate { valid: false }, _) if validating => {
                self.state.validation = Validation::Invalid;
                self.end(EndReason::Invalid);
            }
            (Call::Accept, Pending) if notified => (self.state.status, self.state.deadline) = (Accepted, None),
            (Call::Deny, Pending) if notified => self.end(EndReason::Denied),
            (Call::Ready, Accepted) => self.state.status = Ready,
            (Call::Complete, Ready) => self.state.status = Fulfilled,
            (Call::CancelByStore, _) if notified && status.is_open() => self.end(EndReason::StoreCancelled),
            (Call::CancelByCustomer, _) if status.is_open() => self.end(EndReason::CustomerCancelled),
            (Call::Pay, _) if status.is_open() => {
                self.state.payment_status = PaymentStatus::Paid;
                self.effects.push(Effect::Paid);
            }
            (Call::Resend, _) if notified && reason.is_none() => self.effects.push(Effect::NotifyAgain),

            (call, _) => {
                let code = if call == Call::Resend { Code::OrderNotResendable } else { Code::InvalidTransition };
                let why = match (validating, reason) {
                    (true, _) => " and waits for its validation",
                    (_, Some(EndReason::Timeout)) => " because the time to answer ran out",
                    _ => "",
                };
                return Err(Problem::new(code, format!("This cannot be done: the order is {status}{why}.")));
            }
        }
        Ok(())
    }

    fn notify(&mut self) {
        (self.state.notified, self.state.deadline) = (true, Some(self.now + self.window));
        self.effects.push(Effect::Notify);
    }

    fn end(&mut self, reason: EndReason) {
        self.state.status = match reason {
            EndReason::Invalid | EndReason::Denied | EndReason::Timeout => OrderStatus::Rejected,
            EndReason::StoreCancelled => OrderStatus::StoreCancelled,
            EndReason::CustomerCancelled => OrderStatus::CustomerCancelled,
        };
        (self.state.reason, self.state.deadline) = (Some(reason), None);
        self.effects
            .push(Effect::Ended { by_receiver: !matches!(reason, EndReason::Timeout | EndReason::CustomerCancelled) });
    }
}

#[cfg(test)]
mod tests {
    use model::OrderStatus::*;
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    const WINDOW: Duration = Duration::from_mins(6);
    const CALLS: &[Call] = &[
        Call::Validate { valid: true },
        Call::Validate { valid: true },
        Call::Validate { valid: false },
        Call::Accept,
        Call::Accept,
        Call::Deny,
        Call::Ready,
        Call::Ready,
        Call::Complete,
        Call::CancelByStore,
        Call::Resend,
        Call::Pay,
        Call::CancelByCustomer,
    ];
    const MOVES: [(OrderStatus, &[OrderStatus]); 3] = [
        (Pending, &[Accepted, Rejected, StoreCancelled, CustomerCancelled]),
        (Accepted, &[Ready, StoreCancelled, CustomerCancelled]),
        (Ready, &[Fulfilled, StoreCancelled, CustomerCancelled]),
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 5000, ..Default::default() })]

        #[test]
        fn no_calls_at_any_times_break_the_rules(
            validates: bool,
            steps in prop::collection::vec((select(CALLS), select(&[0u64, 1, 1, 100, 359, 360][..])), 0..12),
        ) {
            let mut now = Time::default();
            let Flow { mut state, mut effects, .. } = Flow::begin(validates, PaymentStatus::Unpaid, now, WINDOW);
            for (call, wait) in steps {
                now = now + Duration::from_secs(wait);
                let mut flow = Flow::resume(state, now, WINDOW);
                let (resumed, timed_out) = (flow.state, flow.effects.len());
                let answer = flow.call(call);
                let next = flow.state;

                prop_assert!(next.status == state.status || MOVES.iter().any(|(from, to)| *from == state.status && to.contains(&next.status)));
                prop_assert_eq!(next.deadline.is_some(), next.status == Pending);
                prop_assert_eq!(state.deadline.is_some_and(|deadline| deadline <= now), timed_out == 1);
                prop_assert!(next.notified || ![Accepted, Ready, Fulfilled, StoreCancelled].contains(&next.status));
                if answer.is_err() || !resumed.status.is_open() {
                    prop_assert_eq!(next, resumed);
                    prop_assert!(flow.effects[timed_out..].iter().all(|effect| *effect == Effect::NotifyAgain && next.status == Fulfilled));
                }
                if answer.is_ok() && call != Call::Resend {
                    let mut again = Flow::resume(next, now, WINDOW);
                    prop_assert!(again.call(call).is_ok() && again.state == next && again.effects.is_empty());
                }
                effects.extend(flow.effects);
                state = next;
            }
            let count = |wanted: fn(&Effect) -> bool| effects.iter().filter(|effect| wanted(effect)).count();
            prop_assert_eq!(count(|effect| *effect == Effect::Notify), usize::from(state.notified));
            prop_assert_eq!(count(|effect| *effect == Effect::Paid), usize::from(state.payment_status == PaymentStatus::Paid));
            prop_assert_eq!(count(|effect| matches!(effect, Effect::Ended { .. })), usize::from(state.reason.is_some()));
        }
    }
}
