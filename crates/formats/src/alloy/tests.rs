use joinwise_net::TransitionId;

use super::scope::Scope;
use super::terms::Terms;
use crate::export::ExportError;
use crate::fixtures::{model, pnml};

const SHORT_OR_LONG: &str =
    "place i; place p; place o; trans a in i out o; trans b in i out p p; trans c in p p out o;";

fn scope(more: &str) -> (usize, u32, bool, bool) {
    let model = model("n.tpn", format!("{SHORT_OR_LONG}{more}"));
    let scope = Scope::of(&model.net, model.goal.as_ref().unwrap());
    (scope.steps, scope.tokens, scope.is_complete, scope.has_loop)
}

#[test]
fn the_scope_holds_every_marking_or_says_that_it_does_not() {
    assert_eq!(scope(""), (2, 2, true, false));
    assert_eq!(scope("trans again in p out p;"), (2, 2, true, true));
    let (steps, _, is_complete, _) = scope("trans gain in p out p p;");
    assert_eq!((steps, is_complete), (8, false));
}

#[test]
fn every_kind_of_arc_is_a_guard_or_an_effect() {
    let body = "<place id='a'><capacity>3</capacity></place><place id='b c'/><place id='d'/><transition id='t'/>\
        <arc source='t' target='a' weight='2'/><arc source='a' target='t'/>\
        <arc source='b c' target='t' type='inhibitor'/><arc source='d' target='t' type='reset'/>";
    let model = model("n.pnml", pnml(body));
    let (terms, step) = (Terms(&model), TransitionId::new(0));
    assert_eq!(
        terms.is_enabled(step),
        "s.tokens[P0_a] >= 1 and s.tokens[P1_b_c] < 1 and plus[s.tokens[P0_a], 1] <= 3"
    );
    assert_eq!(
        terms.marking_after(step),
        "s.tokens ++ (P0_a -> plus[s.tokens[P0_a], 1] + P2_d -> 0)"
    );
    let refusal = super::write(&model, &Default::default());
    assert!(matches!(refusal, Err(ExportError::NoGoal { .. })));
}

#[test]
fn each_part_of_the_goal_has_a_command() {
    let export = super::write(&model("n.tpn", SHORT_OR_LONG), &Default::default()).unwrap();
    let commands = export
        .text
        .lines()
        .filter(|line| line.contains(" for 3 State, 4 Int expect "));
    let names: Vec<_> = commands.filter_map(|line| line.split(' ').nth(1)).collect();
    assert_eq!(
        names,
        [
            "NoDeadlock",
            "ProperCompletion",
            "EveryRunEnds",
            "R0_a",
            "R1_b",
            "R2_c"
        ]
    );
    assert!(export.notes.is_empty());
}
