//! Holds the diagnosis, the rules and the linear program against a plain listing.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::Arc;

use fastrand::Rng;
use joinwise_model::{ElementId, Kind, Model, Severity};
use joinwise_net::{Budget, replay};
use joinwise_testkit::models::model;
use joinwise_testkit::{cases, naive::Truth};

use super::listing::{Listed, Sketch};
use super::{diagnosis, summary};
use crate::joins::{CompletingRuns, Declined, Demand, linear_program, proves_sound};

fn generated(count: u64) -> impl Iterator<Item = (Sketch, Arc<Model>)> {
    cases(count).map(Sketch::random).map(|sketch| {
        let model = model("random.dot", &sketch.dot());
        (sketch, model)
    })
}

fn number(model: &Model, element: ElementId) -> usize {
    model.elements[element].id.parse().unwrap()
}

fn is_root_cause(sketch: &Sketch, instance: &Listed, join: usize) -> bool {
    !instance
        .faults
        .iter()
        .any(|&(other, _)| sketch.precedes(other, join))
}

fn listed<'a>(
    model: &Model,
    instances: &'a [Listed],
    edges: &[(ElementId, ElementId)],
) -> &'a Listed {
    let edges: BTreeSet<_> = edges
        .iter()
        .map(|&(from, to)| (number(model, from), number(model, to)))
        .collect();
    instances
        .iter()
        .find(|instance| instance.edges == edges)
        .expect("it is an instance")
}

#[test]
fn faulty_joins_and_root_causes_are_those_of_the_listed_instances() {
    let mut victims = 0;
    for (sketch, model) in generated(900) {
        let (case, instances, summary) = (sketch.dot(), sketch.instances(), summary(&model));
        let mut expected = BTreeMap::new();
        for instance in &instances {
            for &(join, _) in &instance.faults {
                *expected.entry(join).or_insert(false) |= is_root_cause(&sketch, instance, join);
            }
        }
        let found = summary
            .joins
            .iter()
            .map(|join| (number(&model, join.join), join.is_root_cause));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "{case}");
        for join in &summary.joins {
            let (shown, id) = (
                listed(&model, &instances, &join.instance),
                number(&model, join.join),
            );
            assert!(shown.faults.contains(&(id, join.fault)), "{case}");
            assert_eq!(
                is_root_cause(&sketch, shown, id),
                join.is_root_cause,
                "{case}"
            );
            victims += usize::from(!join.is_root_cause);
        }
    }
    assert!(victims > 20, "{victims}");
}

#[test]
fn correctness_and_behaviour_are_those_of_the_listed_instances() {
    for (sketch, model) in generated(600) {
        let (case, instances, summary) = (sketch.dot(), sketch.instances(), summary(&model));
        let is_correct = |instance: &Listed| instance.faults.is_empty();
        let ends = |instance: &&Listed| instance.passed.contains(&sketch.end());
        let behaves = |instance| {
            ends(&instance)
                && instance
                    .faults
                    .iter()
                    .all(|fault| fault.1 == Kind::Deadlock)
        };
        assert_eq!(
            summary.strongly_correct,
            instances.iter().all(is_correct),
            "{case}"
        );
        assert_eq!(
            summary.weakly_correct,
            instances.iter().any(is_correct),
            "{case}"
        );
        assert_eq!(
            summary.well_behaved,
            instances.iter().all(behaves),
            "{case}"
        );
        let shown = summary
            .correct_instance
            .map(|edges| is_correct(listed(&model, &instances, &edges)));
        assert_eq!(shown, summary.weakly_correct.then_some(true), "{case}");
        let waiting = instances
            .iter()
            .filter(ends)
            .flat_map(|instance| &instance.faults);
        let inactive: BTreeSet<_> = waiting
            .filter(|fault| fault.1 == Kind::Deadlock)
            .map(|fault| fault.0)
            .collect();
        let found = summary
            .inactive_joins
            .iter()
            .map(|&join| number(&model, join));
        assert_eq!(found.collect::<BTreeSet<_>>(), inactive, "{case}");
    }
}

#[test]
fn pairs_are_those_of_the_listed_paths() {
    for (sketch, model) in generated(600) {
        let pairs = summary(&model).pairs.into_iter();
        let found = pairs.map(|pair| {
            (
                number(&model, pair.split),
                number(&model, pair.join),
                pair.is_strong,
            )
        });
        assert_eq!(
            found.collect::<BTreeSet<_>>(),
            sketch.pairs(),
            "{}",
            sketch.dot()
        );
    }
}

#[test]
fn the_net_is_unsound_exactly_when_a_root_cause_is_played_on_it() {
    for (sketch, model) in generated(600) {
        let goal = model.goal.as_ref().unwrap();
        let findings = diagnosis(&model).findings;
        for finding in &findings {
            assert_eq!(
                finding.severity,
                Severity::Error,
                "{}: {}",
                sketch.dot(),
                finding.message
            );
            let end =
                replay::run(&model.net, goal, &finding.witness.as_ref().unwrap().run).unwrap();
            assert!(!goal.is_final(&end));
        }
        if let Some(truth) = Truth::of(&model.net, goal, 2_000) {
            assert_eq!(truth.is_sound(), findings.is_empty(), "{}", sketch.dot());
            let is_proved = proves_sound(&model, &Budget::unlimited());
            assert_eq!(Ok(truth.is_sound()), is_proved, "{}", sketch.dot());
        }
    }
}

#[test]
fn a_demand_is_met_exactly_when_a_listed_instance_meets_it() {
    let mut rng = Rng::with_seed(1);
    let mut answers = [0, 0];
    for (sketch, model) in generated(600) {
        let mut runs = match CompletingRuns::of(&model, &Budget::unlimited()) {
            Err(Declined::Inexact) => continue,
            runs => runs.unwrap(),
        };
        let nodes: Vec<usize> = (0..3).map(|_| rng.usize(1..sketch.end())).collect();
        let groups: Vec<_> = nodes
            .iter()
            .map(|node| vec![model.elements.find(&node.to_string()).unwrap()])
            .collect();
        let (least, most) = (rng.usize(..3), rng.usize(1..4));
        let fits = |count: usize| (least..=most).contains(&count);
        let meets = |instance: &Listed| {
            instance.faults.is_empty()
                && fits(
                    nodes
                        .iter()
                        .filter(|node| instance.passed.contains(node))
                        .count(),
                )
        };
        let run = runs
            .find(&[
                Demand::AtLeast(least, &groups),
                Demand::AtMost(most, &groups),
            ])
            .unwrap();
        assert_eq!(
            run.is_some(),
            sketch.instances().iter().any(meets),
            "{}",
            sketch.dot()
        );
        answers[usize::from(run.is_some())] += 1;
        if let Some(run) = run {
            let occurs = |group: &&Vec<ElementId>| {
                run.steps
                    .iter()
                    .any(|&step| model.origins[step].element == group[0])
            };
            assert!(
                fits(groups.iter().filter(occurs).count()),
                "{}",
                sketch.dot()
            );
        }
    }
    assert!(answers.iter().all(|&count| count > 20), "{answers:?}");
}

#[test]
#[ignore = "needs glpsol, from GLPK"]
fn glpsol_finds_a_solution_exactly_when_the_graph_is_weakly_correct() {
    let folder = tempfile::tempdir().unwrap();
    let (program, solution) = (
        folder.path().join("graph.lp"),
        folder.path().join("graph.txt"),
    );
    let mut answers = [0, 0];
    for (sketch, model) in generated(150) {
        std::fs::write(&program, linear_program(&model).unwrap()).unwrap();
        let glpsol = Command::new("glpsol")
            .arg("--lp")
            .arg(&program)
            .arg("-o")
            .arg(&solution)
            .output()
            .unwrap();
        assert!(
            glpsol.status.success(),
            "{}",
            String::from_utf8_lossy(&glpsol.stdout)
        );
        let report = std::fs::read_to_string(&solution).unwrap();
        let is_solved = report.contains("INTEGER OPTIMAL") && report.contains("ends = 1 ");
        assert!(is_solved || report.contains("INTEGER EMPTY"), "{report}");
        assert_eq!(
            is_solved,
            summary(&model).weakly_correct,
            "{}",
            sketch.dot()
        );
        answers[usize::from(is_solved)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 10), "{answers:?}");
}
