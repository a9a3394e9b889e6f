//! Markings and transitions as Alloy formulas about a state `s`.

use joinwise_model::Model;
use joinwise_net::{Marking, PlaceId, Tokens, TransitionId};

pub(super) struct Terms<'a>(pub &'a Model);

/// The number keeps names apart, and away from Alloy's keywords.
pub(super) fn name(prefix: char, number: usize, id: &str) -> String {
    let legal = id.chars().take(40).map(|sign| {
        if sign.is_ascii_alphanumeric() {
            sign
        } else {
            '_'
        }
    });
    format!("{prefix}{number}_{}", legal.collect::<String>())
}

/// `empty` stands for a list with no part.
pub(super) fn joined(
    parts: impl IntoIterator<Item = String>,
    operator: &str,
    empty: &str,
) -> String {
    let parts: Vec<_> = parts.into_iter().collect();
    if parts.is_empty() {
        empty.to_owned()
    } else {
        parts.join(operator)
    }
}

/// Alloy warns of an override that changes nothing, and by default runs no model with a warning.
fn overridden(relation: &str, pairs: impl Iterator<Item = String>) -> String {
    match joined(pairs, " + ", "") {
        pairs if pairs.is_empty() => relation.to_owned(),
        pairs => format!("{relation} ++ ({pairs})"),
    }
}

impl Terms<'_> {
    pub fn place(&self, place: PlaceId) -> String {
        name('P', place.index(), &self.0.origins[place].id)
    }

    pub fn step(&self, step: TransitionId) -> String {
        name('T', step.index(), &self.0.origins[step].id)
    }

    /// Each of these places has at most so many tokens.
    pub fn at_most(&self, tokens: Tokens, places: impl Iterator<Item = usize>) -> String {
        let names: Vec<_> = places
            .map(|place| self.place(PlaceId::new(place)))
            .collect();
        match names.is_empty() {
            true => "some s".to_owned(),
            false => format!("all p: {} | s.tokens[p] <= {tokens}", names.join(" + ")),
        }
    }

    /// As a relation from each place to its tokens.
    pub fn marking(&self, marking: &Marking) -> String {
        let marked = marking
            .marked()
            .map(|(place, count)| format!("{} -> {count}", self.place(place)));
        overridden("(Place -> 0)", marked)
    }

    pub fn is_enabled(&self, step: TransitionId) -> String {
        let (net, arcs) = (&self.0.net, &self.0.net[step]);
        let test = |relation, (place, count): (PlaceId, Tokens)| {
            format!("s.tokens[{}] {relation} {count}", self.place(place))
        };
        let needs = arcs.needs().map(|arc| test(">=", arc));
        let inhibitors = arcs.inhibitors.iter().map(|&arc| test("<", arc));
        let room = arcs.outputs.iter().filter_map(|&(place, _)| {
            Some(format!(
                "{} <= {}",
                self.tokens_after(step, place),
                net.capacity(place)?
            ))
        });
        joined(needs.chain(inhibitors).chain(room), " and ", "some s")
    }

    pub fn marking_after(&self, step: TransitionId) -> String {
        let arcs = &self.0.net[step];
        let moved = arcs.inputs.iter().chain(&arcs.outputs).map(|arc| arc.0);
        let mut places: Vec<_> = moved.chain(arcs.resets.iter().copied()).collect();
        places.sort_unstable();
        places.dedup();
        let changes = places.into_iter().map(|place| {
            format!(
                "{} -> {}",
                self.place(place),
                self.tokens_after(step, place)
            )
        });
        overridden("s.tokens", changes)
    }

    fn tokens_after(&self, step: TransitionId, place: PlaceId) -> String {
        let (arcs, name) = (&self.0.net[step], self.place(place));
        let (takes, gives) = (arcs.takes(place), arcs.gives(place));
        match takes.abs_diff(gives) {
            _ if arcs.resets.contains(&place) => gives.to_string(),
            0 => format!("s.tokens[{name}]"),
            gain if gives > takes => format!("plus[s.tokens[{name}], {gain}]"),
            loss => format!("minus[s.tokens[{name}], {loss}]"),
        }
    }
}
