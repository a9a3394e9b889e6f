//! The small signs inside events, gateways and activities, each drawn around the origin.

use std::fmt::{self, Formatter};

use joinwise_model::{Connector, Repetition, Subtype, Trigger};

use crate::draw::geometry::Point;

#[derive(Clone, Copy)]
pub struct Symbol {
    /// A closed shape, which is filled if the symbol is solid.
    body: &'static str,
    /// Lines on top of it.
    detail: &'static str,
}

const fn symbol(body: &'static str, detail: &'static str) -> Symbol {
    Symbol { body, detail }
}

const ENVELOPE: Symbol = symbol("M-8.5-6h17v12h-17z", "M-8.5-6 0 1l8.5-7");
const PENTAGON: &str = "M0-9l8.6 6.2-3.3 10.1h-10.6L-8.6-2.8z";
const DISC: &str = "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0z";
pub const COLLAPSED: Symbol = symbol("M-6-6h12v12h-12z", "M-3.5 0h7M0-3.5v7");
pub const AD_HOC: Symbol = symbol("", "M-6 2c2-6 4-4 6-2s4 4 6-2");
pub const CROSSED_OUT: Symbol = symbol("", "M-8.4-8.4 8.4 8.4M8.4-8.4-8.4 8.4");

/// Fits an event of radius 18.
pub fn of_trigger(trigger: Trigger) -> Option<Symbol> {
    Some(match trigger {
        Trigger::None => return None,
        Trigger::Message => ENVELOPE,
        Trigger::Timer => symbol(DISC, "M2-6.5 0 0h5M0-10v2M10 0h-2M0 10v-2M-10 0h2"),
        Trigger::Signal => symbol("M0-10l8.7 15h-17.4z", ""),
        Trigger::Conditional => symbol("M-7-8h14v16h-14z", "M-4-4h8M-4 0h8M-4 4h8"),
        Trigger::Error => symbol("M-8 8l4.5-16 6.5 9 5-9-4.5 16-6.5-9z", ""),
        Trigger::Escalation => symbol("M0-9l7 16-7-6-7 6z", ""),
        Trigger::Cancel => symbol("M-5-8 0-3l5-5 3 3-5 5 5 5-3 3-5-5-5 5-3-3 5-5-5-5z", ""),
        Trigger::Compensation => symbol("M-10 0l8.5-6v12zM-1.5 0l8.5-6v12z", ""),
        Trigger::Link => symbol("M-8-3h9v-4l8 7-8 7v-4h-9z", ""),
        Trigger::Terminate => symbol(DISC, ""),
        Trigger::Multiple => symbol(PENTAGON, ""),
    })
}

/// Fits a gateway that is 50 wide. A join that counts shows its number instead.
pub fn of_connector(connector: Connector) -> Option<Symbol> {
    Some(match connector {
        Connector::And => symbol("", "M-11 0h22M0-11v22"),
        Connector::Xor => symbol("", "M-7.5-7.5 7.5 7.5M7.5-7.5-7.5 7.5"),
        Connector::Or => symbol("", DISC),
        Connector::Complex => symbol("", "M-11 0h22M0-11v22M-8-8 8 8M8-8-8 8"),
        Connector::EventBased => symbol(
            "M-14 0a14 14 0 1 0 28 0a14 14 0 1 0-28 0zM-11.5 0a11.5 11.5 0 1 0 23 0a11.5 11.5 0 1 0-23 0z",
            "M0-7.5l7.1 5.2-2.7 8.4h-8.8L-7.1-2.3z",
        ),
        Connector::Discriminator | Connector::MOfN(_) => return None,
    })
}

pub fn of_repetition(repetition: Repetition) -> Symbol {
    match repetition {
        Repetition::Loop => symbol("", "M3 4.5a5.4 5.4 0 1 0-6 0M-7 4.8h4.2v-4.2"),
        Repetition::ParallelInstances => symbol("", "M-4-5v10M0-5v10M4-5v10"),
        Repetition::SequentialInstances => symbol("", "M-5-4h10M-5 0h10M-5 4h10"),
    }
}

/// The sign in the corner of a BPMN task, and whether it is solid.
pub fn of_task(subtype: Subtype) -> Option<(Symbol, bool)> {
    let sign = match subtype {
        Subtype::SendTask | Subtype::ReceiveTask => ENVELOPE,
        Subtype::UserTask => symbol("M-4-4a4 4 0 1 0 8 0a4 4 0 1 0-8 0zM-8 8c0-9 16-9 16 0z", ""),
        Subtype::ServiceTask => symbol(
            "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0zM-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0z",
            "M0-6v-3M0 6v3M6 0h3M-6 0h-3M4.2 4.2l2.2 2.2M-4.2 4.2l-2.2 2.2M4.2-4.2l2.2-2.2M-4.2-4.2l-2.2-2.2",
        ),
        Subtype::ScriptTask => symbol(
            "M-4-8h11c-8 6 4 10-3 16h-11c7-6-5-10 3-16z",
            "M-4-4h6M-3 0h6M-2 4h6",
        ),
        Subtype::BusinessRuleTask => {
            symbol("M-9-7h18v14h-18z", "M-9-2.5h18M-9 2.5h18M-3.5-2.5v9.5")
        }
        Subtype::ManualTask => symbol(
            "M-9-2l5-5h5l-2.5 3h10.5v3h-2v3h-1v3h-1v2h-14z",
            "M1-1h6M1 2h5M1 5h4",
        ),
        _ => return None,
    };
    Some((sign, subtype == Subtype::SendTask))
}

impl Symbol {
    pub fn paint(
        self,
        out: &mut Formatter<'_>,
        class: &str,
        centre: Point,
        scale: f64,
    ) -> fmt::Result {
        write!(
            out,
            r#"<g class="symbol {class}" transform="translate({centre}) scale({scale:.2})">"#
        )?;
        for (class, path) in [("body", self.body), ("detail", self.detail)] {
            if !path.is_empty() {
                write!(out, r#"<path class="{class}" d="{path}"/>"#)?;
            }
        }
        write!(out, "</g>")
    }
}
