//! Soundness and the user's formulas, as specifications.

use joinwise_net::{Completion, Goal, Marking, PlaceId, TransitionId};

use super::{Writer, all, any, combined, identifier};
use crate::formula::{Body, Formula, Paths};
use crate::names::{Meaning, Resolved};

impl Writer<'_> {
    pub(super) fn soundness(&mut self) {
        let Ok(goal) = &self.model.goal else {
            return;
        };
        self.line("");
        self.comment("Soundness");
        self.spec("option_to_complete", "AG EF final");
        if let Some(proper) = self.proper_completion(goal) {
            self.spec("proper_completion", &format!("AG ({proper})"));
        }
        if !goal.safe.is_clear() {
            let safe = goal.safe.ones().map(PlaceId::new);
            let safe = all(safe.map(|place| format!("{} <= 1", self.place(place))));
            self.spec("safeness", &format!("AG ({safe})"));
        }
        // A specification speaks of every start, but one start is enough for a task to be alive.
        let has_several_starts = goal.starts.len() > 1;
        if has_several_starts {
            self.comment("In a sound model each of the following is false");
        }
        for (index, group) in goal.must_fire.iter().enumerate() {
            let name = |what: &str| {
                let id = group
                    .first()
                    .map_or("", |&step| &self.model.origins[step].id);
                identifier('g', index, &format!("{what}_{id}"))
            };
            let enabled = self.any_enabled(group);
            match has_several_starts {
                true => self.spec(&name("never_fires"), &format!("AG !{enabled}")),
                false => self.spec(&name("can_fire"), &format!("EF {enabled}")),
            }
        }
    }

    pub(super) fn query(&mut self, number: usize, resolved: &Resolved<'_>) {
        let query = resolved.query;
        self.line("");
        self.comment(query.text());
        let meanings = resolved.meanings.iter().enumerate();
        let atoms: Vec<_> = meanings
            .map(|(index, meaning)| self.atom(format!("f{number}_done_{index}"), meaning))
            .collect();
        let formula = match &query.body {
            Body::Ctl(formula) => expression(formula, &atoms),
            Body::Rule(rule) => format!("AG !{}", expression(&rule.breach(atoms.len()), &atoms)),
        };
        let name = query.name.as_deref().unwrap_or("formula");
        self.spec(&identifier('f', number, &format!("is_{name}")), &formula);
    }

    fn spec(&mut self, name: &str, formula: &str) {
        self.line(format!("CTLSPEC NAME {name} := {formula};"));
    }

    fn proper_completion(&self, goal: &Goal) -> Option<String> {
        let covers = |end: &Marking| {
            all(end
                .marked()
                .map(|(place, count)| format!("{} >= {count}", self.place(place))))
        };
        match &goal.completion {
            Completion::Exactly(finals) => {
                Some(format!("{} -> final", any(finals.iter().map(covers))))
            }
            Completion::Resting { must_be_dead, .. } => {
                must_be_dead.then(|| "final -> stuck".to_owned())
            }
        }
    }

    fn any_enabled(&self, steps: &[TransitionId]) -> String {
        any(steps.iter().map(|&step| self.enabled(step)))
    }

    /// Declares `monitor` if the atom needs one.
    fn atom(&mut self, monitor: String, meaning: &Meaning) -> String {
        match meaning {
            Meaning::Enabled(steps) => self.any_enabled(steps),
            Meaning::Tokens(sets, comparison) => any(sets.iter().map(|places| {
                let places: Vec<_> = places.iter().map(|&place| self.place(place)).collect();
                let (relation, bound) = (comparison.relation.symbol(), comparison.bound);
                format!("({} {relation} {bound})", combined(&places, "+", "0"))
            })),
            Meaning::Done { steps, places } => {
                let at_start = any(places
                    .iter()
                    .map(|&place| format!("{} > 0", self.place(place))));
                let ends = any(steps.iter().map(|&step| self.fires(step)));
                self.line(format!("VAR {monitor} : boolean;\nASSIGN"));
                self.line(format!("  init({monitor}) := {at_start};"));
                self.line(format!("  next({monitor}) := {monitor} | {ends};"));
                monitor
            }
        }
    }
}

fn expression(formula: &Formula, atoms: &[String]) -> String {
    let part = |part: &Formula| expression(part, atoms);
    let quantifier = |paths: &Paths| match paths {
        Paths::Some => 'E',
        Paths::All => 'A',
    };
    match formula {
        Formula::Constant(true) => "TRUE".to_owned(),
        Formula::Constant(false) => "FALSE".to_owned(),
        Formula::Initial => "initial".to_owned(),
        Formula::Final => "final".to_owned(),
        Formula::Deadlock => "deadlock".to_owned(),
        Formula::Atom(atom) => atoms[*atom].clone(),
        Formula::Not(inner) => format!("(!{})", part(inner)),
        Formula::All(parts) => all(parts.iter().map(part)),
        Formula::Any(parts) => any(parts.iter().map(part)),
        Formula::AtLeastTwo(parts) => {
            let as_number = |it| format!("case {} : 1; TRUE : 0; esac", part(it));
            let parts: Vec<_> = parts.iter().map(as_number).collect();
            format!("({} >= 2)", combined(&parts, "+", "0"))
        }
        Formula::Iff(sides) => format!("({} <-> {})", part(&sides[0]), part(&sides[1])),
        Formula::Next(paths, inner) => format!("({}X {})", quantifier(paths), part(inner)),
        Formula::Finally(paths, inner) => format!("({}F {})", quantifier(paths), part(inner)),
        Formula::Globally(paths, inner) => format!("({}G {})", quantifier(paths), part(inner)),
        Formula::Until(paths, sides) => {
            let [meanwhile, target] = sides.each_ref().map(part);
            format!("({} [{meanwhile} U {target}])", quantifier(paths))
        }
    }
}
