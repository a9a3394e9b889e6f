//! Control flow as workflow graphs, BPMN and UML share it: nodes that join and split, flows that
//! hold tokens, and scopes that can be emptied.
//!
//! A translator describes its model as a [`Wiring`], and asks an [`Encoder`] for the steps that
//! enter and leave each node. What happens in between is the translator's own business.
//!
//! # Steps that are not atomic
//! A wide split, or a node that both joins and splits, takes several steps, and a token waits in a
//! *transient* place between them. Such a token can always move on, and stands for tokens that are
//! on their way to the node's flows. Most steps only need tokens to be present, and are merely
//! delayed by that. The others test for absence: an inclusive join waits until the transient places
//! that matter to it are empty, and a scope neither completes nor is emptied without them. Two
//! tokens in one transient place can go on to the same flow, so these places are safe as flows are.

mod blocks;
mod cycles;
mod encoder;
mod inclusive;
mod join;
mod paths;
mod scopes;
mod split;
mod subsets;
mod wiring;

pub(crate) use cycles::cyclic_components;
pub(crate) use encoder::{Encoder, Stay, check_budget};
pub(crate) use split::Exit;
pub(crate) use wiring::{Attachment, FlowId, NodeId, Scope, ScopeId, Taken, Wiring};
