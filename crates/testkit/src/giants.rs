//! Files with huge state spaces and known verdicts, which tests and benchmarks share.

use fastrand::Rng;
use joinwise_net::Net;

use crate::blocks::{self, Nesting};
use crate::charts::{self, Chart, Pattern};
use crate::{edits, families, routes};

pub struct Giant {
    pub name: String,
    /// Its ending tells the format.
    pub file: &'static str,
    pub text: String,
    /// `None` where chance decides.
    pub is_sound: Option<bool>,
}

fn giant(name: impl Into<String>, file: &'static str, text: String, is_sound: bool) -> Giant {
    let (name, is_sound) = (name.into(), Some(is_sound));
    Giant {
        name,
        file,
        text,
        is_sound,
    }
}

fn net(name: impl Into<String>, net: &Net, is_sound: bool) -> Giant {
    giant(name, "giant.tpn", families::to_tpn(net), is_sound)
}

/// Nested blocks of about `size` transitions, whole and with a stray arc.
pub fn nested_nets(seed: u64, size: usize) -> Vec<Giant> {
    let mut giants = Vec::new();
    for (nesting, name) in [
        (Nesting::Bushy, "nested blocks"),
        (Nesting::Deep, "deeply nested blocks"),
    ] {
        let (whole, _) = blocks::net(seed, size, blocks::NESTED, nesting);
        let rng = &mut Rng::with_seed(seed);
        giants.push(net(name, &whole, true));
        for (arc, broken) in [
            ("output", edits::stray_output(&whole, rng)),
            ("input", edits::stray_input(&whole, rng)),
        ] {
            let name = format!("{name}, with a stray {arc} arc");
            giants.push(Giant {
                is_sound: None,
                ..net(name, &broken, false)
            });
        }
    }
    giants
}

pub fn unstructured_nets(seed: u64) -> Vec<Giant> {
    vec![
        net(
            "a 50 by 50 grid of choices",
            &families::grid(50, false).0,
            true,
        ),
        giant(
            "the same as a graph",
            "giant.dot",
            Chart::grid(50).to_graph(),
            true,
        ),
        net(
            "100 branches, 100 locks, one order",
            &families::ordered_locks(seed, 100, 2).0,
            true,
        ),
        net(
            "100 branches, locks in a ring",
            &families::ring_of_locks(100).0,
            false,
        ),
        net(
            "the same, each branch optional",
            &families::ring_of_optional_locks(100).0,
            false,
        ),
    ]
}

pub fn routes() -> Vec<Giant> {
    let route =
        |name: &str, text, is_sound| giant(format!("XRL: {name}"), "giant.xrl", text, is_sound);
    let mut giants = vec![route(
        "`any_sequence` of 40",
        routes::any_sequence(40),
        true,
    )];
    for is_sound in [true, false] {
        giants.extend([
            route(
                "200 branches, events in a chain",
                routes::event_chain(200, is_sound),
                is_sound,
            ),
            route(
                "200 branches, events in a ring",
                routes::event_ring(200, is_sound),
                is_sound,
            ),
            route(
                "20 of 40, with waits",
                routes::partial_join(20, 40, is_sound),
                is_sound,
            ),
            route(
                "`any_sequence` of 40, with a wait",
                routes::any_sequence_with_wait(40, is_sound),
                is_sound,
            ),
        ]);
    }
    giants
}

/// `width` parallel branches with a boundary event each, at the top level and in scopes that can be
/// emptied.
pub fn boundary_fans(width: usize) -> Vec<Giant> {
    use Pattern::{Guarded, Reminder, Terminate, Timeout};
    let fans: [(&str, Pattern, &[Pattern]); 6] = [
        ("interrupting", Timeout, &[]),
        ("non-interrupting", Reminder, &[]),
        ("on subprocesses", Guarded, &[]),
        (
            "interrupting, in a subprocess with a timer",
            Timeout,
            &[Guarded],
        ),
        (
            "non-interrupting, in a subprocess with a timer",
            Reminder,
            &[Guarded],
        ),
        ("terminate ends instead", Terminate, &[]),
    ];
    let fan = |(name, pattern, around)| {
        let text = Chart::fan(width, pattern, around).to_bpmn();
        giant(
            format!("BPMN: {width} boundary events, {name}"),
            "giant.bpmn",
            text,
            true,
        )
    };
    fans.map(fan).into()
}

/// Patterns within patterns of about `size` nodes, whole and with one edit.
pub fn nested_charts(seed: u64, size: usize) -> Vec<Giant> {
    let mut giants = Vec::new();
    for (language, file, patterns) in [
        ("graph", "giant.dot", charts::GRAPH),
        ("BPMN", "giant.bpmn", charts::BPMN),
    ] {
        let write = if language == "graph" {
            Chart::to_graph
        } else {
            Chart::to_bpmn
        };
        let chart = Chart::nested(seed, size, patterns, Nesting::Bushy);
        let name = format!("{language}: {size} nodes in nested patterns");
        giants.push(Giant {
            is_sound: (patterns == charts::GRAPH).then_some(true),
            ..giant(&name, file, write(&chart), true)
        });
        let edited = write(&chart.edited(&mut Rng::with_seed(seed)));
        giants.push(Giant {
            is_sound: None,
            ..giant(name + ", with one edit", file, edited, false)
        });
    }
    giants
}
