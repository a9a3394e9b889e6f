//! Petri nets, what it means for one to be sound, and the witnesses that show it is not.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod answer;
mod budget;
mod ceiling;
mod census;
pub mod effort;
mod goal;
mod marking;
mod net;
pub mod replay;
mod rule;
mod stats;
mod transition;

pub use answer::{Answer, Decision, Fault, Method, Properties, Run};
pub use budget::{Budget, Limit, Progress};
pub use ceiling::Ceiling;
pub use census::{Census, Liveness};
pub use goal::{Completion, Goal};
pub use marking::{Marking, Tokens};
pub use net::{Net, NetBuilder, PlaceId, TransitionId};
pub use rule::{Change, Effect, Guard, Rule};
pub use stats::{Phase, Size};
pub use transition::{Transition, WeightedPlace};

/// Declares a 32-bit index into one kind of table.
#[macro_export]
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            #[inline]
            pub const fn new(index: usize) -> Self {
                debug_assert!(index <= u32::MAX as usize);
                Self(index as u32)
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
