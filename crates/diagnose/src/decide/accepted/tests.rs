//! Holds the search past accepted faults against a plain listing of every faulty marking.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use joinwise_formats::{ReadOptions, read};
use joinwise_model::{Finding, Kind, Model, Notion, Severity};
use joinwise_net::{Fault, Limit, Run, replay};
use joinwise_testkit::blocks::{self, Nesting};
use joinwise_testkit::charts::{self, Chart};
use joinwise_testkit::collaborations::Collaboration;
use joinwise_testkit::models::{net, process};
use joinwise_testkit::naive::Truth;
use joinwise_testkit::{cases, edits, families, routes};

use super::check_accepting;
use crate::{Strategy, findings};

/// "deadlock@join".
fn key(model: &Model, finding: &Finding) -> String {
    let anchor = finding.anchor().map_or("", |it| &model.elements[it].id);
    format!("{}@{anchor}", finding.kind.name())
}

fn errors(model: &Arc<Model>, accepts: impl Fn(&str) -> bool) -> Vec<Finding> {
    let accepts = |model: &Model, finding: &Finding| accepts(&key(model, finding));
    let (mut report, limit) =
        check_accepting(model, Strategy::Ladder, &ReadOptions::default(), &accepts);
    assert_eq!(limit, None, "{}", model.source.text);
    report.findings.retain(|it| it.severity == Severity::Error);
    report.findings
}

fn keys(model: &Arc<Model>, accepts: impl Fn(&str) -> bool) -> BTreeSet<String> {
    errors(model, accepts)
        .iter()
        .map(|it| key(model, it))
        .collect()
}

/// A shortest run to each overfull, improper or dead marking.
fn faults(model: &Model, truth: &Truth) -> Vec<Fault> {
    let goal = model.goal.as_ref().unwrap();
    let mut runs: Vec<Option<Run>> = vec![None; truth.graph.markings.len()];
    for (start, marking) in goal.starts.iter().enumerate() {
        runs[truth.graph.index[marking]] = Some(Run {
            start,
            steps: Vec::new(),
        });
    }
    let mut faults = Vec::new();
    for (state, marking) in truth.graph.markings.iter().enumerate() {
        let run = runs[state].clone().unwrap();
        for &(step, next) in &truth.graph.edges[state] {
            runs[next].get_or_insert_with(|| Run {
                start: run.start,
                steps: [&run.steps[..], &[step]].concat(),
            });
        }
        if let Some(place) = goal.overfull_place(marking) {
            faults.push(Fault::Unsafe { run, place });
        } else if goal.is_improper(&model.net, marking) {
            faults.push(Fault::Improper(run));
        } else if truth.graph.edges[state].is_empty() && !goal.is_final(marking) {
            faults.push(Fault::Deadlock(run));
        }
    }
    faults
}

fn assert_nothing_is_hidden(name: &str, generate: impl Fn(&mut Rng) -> String) {
    let mut with_several = 0;
    for seed in cases(50) {
        let text = generate(&mut Rng::with_seed(seed));
        let Ok(model) = read(name, text.as_bytes(), &ReadOptions::default())
            .remove(0)
            .map(Arc::new)
        else {
            continue;
        };
        let Ok(goal) = &model.goal else { continue };
        let Some(truth) = Truth::of(&model.net, goal, 400).filter(|_| model.rounds.is_none())
        else {
            continue;
        };
        let found = errors(&model, |_| true);
        let all: BTreeSet<_> = found.iter().map(|it| key(&model, it)).collect();
        assert_eq!(all.is_empty(), truth.is_sound(), "seed {seed}");
        let listed = faults(&model, &truth);
        for fault in &listed {
            for cause in findings::causes(&model, goal, fault) {
                let cause = key(&model, &cause);
                assert!(
                    all.contains(&cause),
                    "seed {seed}: {cause} is not in {all:?}\n{text}"
                );
            }
        }
        for finding in &found {
            let is_true = match &finding.witness {
                Some(witness) => {
                    let end = replay::run(&model.net, goal, &witness.run).unwrap();
                    let is_faulty = |fault: &Fault| {
                        replay::run(&model.net, goal, fault.run().unwrap()).unwrap() == end
                    };
                    listed.iter().any(is_faulty) || !truth.can_complete[truth.graph.index[&end]]
                }
                None => truth.dead_groups.iter().any(|&group| {
                    Some(model.origins[goal.must_fire[group][0]].element) == finding.anchor()
                }),
            };
            assert!(is_true, "seed {seed}: {}\n{text}", finding.message);
        }
        let has = |kind| found.iter().any(|it| it.kind == kind);
        assert!(
            truth.dead_groups.is_empty()
                || [Kind::DeadTransition, Kind::Deadlock, Kind::Livelock]
                    .into_iter()
                    .any(has)
        );
        for new in all.iter().filter(|_| all.len() > 1).take(3) {
            assert!(
                keys(&model, |key| key != new).contains(new),
                "seed {seed}: {new}\n{text}"
            );
        }
        with_several += usize::from(all.len() > 1);
    }
    assert!(with_several >= 1, "{with_several}");
}

fn chart(rng: &mut Rng, patterns: &[charts::Pattern]) -> Chart {
    let chart = Chart::nested(rng.u64(..), rng.usize(6..16), patterns, Nesting::Bushy);
    chart.edited(rng).edited(rng)
}

#[test]
fn nothing_is_hidden_in_graphs() {
    assert_nothing_is_hidden("a.dot", |rng| chart(rng, charts::GRAPH).to_graph());
}

#[test]
fn nothing_is_hidden_in_processes() {
    assert_nothing_is_hidden("a.bpmn", |rng| chart(rng, charts::BPMN).to_bpmn());
}

#[test]
fn nothing_is_hidden_in_collaborations() {
    assert_nothing_is_hidden("c.bpmn", |rng| {
        Collaboration::arbitrary(rng.u64(..)).to_bpmn()
    });
}

#[test]
fn nothing_is_hidden_in_nets() {
    assert_nothing_is_hidden("a.tpn", |rng| {
        let (net, _) = blocks::net(
            rng.u64(..),
            rng.usize(4..12),
            blocks::NESTED,
            Nesting::Bushy,
        );
        families::to_tpn(&edits::stray_output(&edits::stray_input(&net, rng), rng))
    });
}

#[test]
fn nothing_is_hidden_in_routes() {
    assert_nothing_is_hidden("a.xrl", |rng| routes::arbitrary(rng, 9).to_route());
}

#[test]
fn what_was_accepted_stays_so_when_the_file_is_reordered() {
    for seed in cases(50) {
        let rng = &mut Rng::with_seed(seed);
        let text = chart(rng, charts::AND_XOR).to_graph();
        let mut lines: Vec<&str> = text.lines().collect();
        let last = lines.len() - 1;
        rng.shuffle(&mut lines[1..last]);
        let model = |text: &str| {
            read("a.dot", text.as_bytes(), &ReadOptions::default())
                .remove(0)
                .ok()
                .map(Arc::new)
        };
        if let Some((before, after)) = model(&text).zip(model(&lines.join("\n"))) {
            let Some(_) =
                (before.goal.as_ref().ok()).and_then(|goal| Truth::of(&before.net, goal, 400))
            else {
                continue;
            };
            let (accepted, met) = (keys(&before, |_| true), keys(&after, |_| true));
            assert!(
                met.is_subset(&accepted),
                "seed {seed}: {met:?} {accepted:?}\n{text}"
            );
        }
    }
}

#[track_caller]
fn assert_faults(model: &Arc<Model>, expected: &[&str]) {
    assert_eq!(Vec::from_iter(keys(model, |_| true)), expected);
}

#[test]
fn two_joins_that_are_stuck_in_one_marking_are_two_faults_and_the_join_behind_them_is_none() {
    let nodes = "startEvent:s endEvent:e parallelGateway:fork parallelGateway:sync task:after \
        exclusiveGateway:x exclusiveGateway:y parallelGateway:j parallelGateway:k task:a task:b task:c task:d";
    let flows = "s>fork>x>a>j>sync>after>e x>b>j fork>y>c>k>sync y>d>k";
    assert_faults(&process(nodes, flows), &["deadlock@j", "deadlock@k"]);
}

#[test]
fn a_merge_behind_an_accepted_one_is_a_fault_only_if_it_has_its_own_fork() {
    let behind = |split| {
        let nodes = format!(
            "startEvent:s endEvent:e parallelGateway:f exclusiveGateway:m {split}Gateway:g \
             exclusiveGateway:n task:a task:b task:c task:d task:last"
        );
        process(&nodes, "s>f>a>m>g>c>n>last>e f>b>m g>d>n")
    };
    assert_faults(&behind("exclusive"), &["lack_of_synchronization@m"]);
    assert_faults(
        &behind("parallel"),
        &["lack_of_synchronization@m", "lack_of_synchronization@n"],
    );
}

#[test]
fn each_dead_region_is_one_fault() {
    let nodes = "startEvent:s endEvent:e task:live task:lost task:after task:other";
    let model = process(nodes, "s>live>e lost>after>live other>e");
    assert_faults(&model, &["dead_transition@lost", "dead_transition@other"]);
}

#[test]
fn each_loop_without_an_exit_is_one_fault() {
    let nodes = "startEvent:s endEvent:e exclusiveGateway:x task:a task:b task:c task:d";
    assert_faults(
        &process(nodes, "s>x>e x>b>a>b x>c>d>c"),
        &["livelock@a", "livelock@c"],
    );
}

#[test]
fn accepted_growth_hides_no_deadlock_and_makes_nothing_dead() {
    let model = net(&[
        "begin: i > a",
        "again: a > a pile",
        "leave: a > b",
        "drain: b pile > b",
        "finish: b > o",
        "left: i > l",
        "right: i > r",
        "join: l r > o",
    ]);
    assert_faults(
        &model,
        &[
            "deadlock@join",
            "improper_completion@pile",
            "unbounded@pile",
        ],
    );
}

/// A net from a token in `i` to one in `o`, whatever its shape. The first of `inhibitors` is
/// inhibited by the second.
fn marked_net(notion: Notion, transitions: &[&str], inhibitors: &[(&str, &str)]) -> Arc<Model> {
    let (mut places, mut nodes) = (BTreeSet::from(["o"]), String::new());
    for transition in transitions {
        let (name, arcs) = transition.split_once(':').unwrap();
        let (inputs, outputs) = arcs.split_once('>').unwrap();
        nodes += &format!("<transition id='{name}'/>");
        for place in inputs.split_whitespace() {
            nodes += &format!("<arc source='{place}' target='{name}'/>");
        }
        for place in outputs.split_whitespace() {
            nodes += &format!("<arc source='{name}' target='{place}'/>");
        }
        places.extend(
            arcs.split_whitespace()
                .filter(|it| !matches!(*it, ">" | "i")),
        );
    }
    for (name, place) in inhibitors {
        let kind = "<arctype><text>inhibitor</text></arctype>";
        nodes += &format!("<arc source='{place}' target='{name}'>{kind}</arc>");
    }
    nodes.extend(places.iter().map(|it| format!("<place id='{it}'/>")));
    let one = "<text>1</text>";
    let text = format!(
        "<pnml><net id='n'><place id='i'><initialMarking>{one}</initialMarking></place>{nodes}\
         <finalmarkings><marking><place idref='o'>{one}</place></marking></finalmarkings></net></pnml>"
    );
    let options = ReadOptions {
        notion: Some(notion),
        ..ReadOptions::default()
    };
    Arc::new(
        read("net.pnml", text.as_bytes(), &options)
            .remove(0)
            .unwrap(),
    )
}

/// With every fault accepted: those that were met, and the limit that stopped the search.
fn all_met(model: &Arc<Model>) -> (Vec<String>, Option<Limit>) {
    let options = ReadOptions::default();
    let (report, limit) = check_accepting(model, Strategy::Ladder, &options, &|_, _| true);
    let errors = (report.findings.iter()).filter(|it| it.severity == Severity::Error);
    (errors.map(|it| key(model, it)).collect(), limit)
}

#[test]
fn a_transition_that_needs_nothing_hides_no_other_fault() {
    let steps = [
        "fork: i > l r",
        "join: l r > o",
        "gen: > pile",
        "slip: i > l",
    ];
    let known = keys(&marked_net(Notion::Classical, &steps[..3], &[]), |_| true);
    let slipped = marked_net(Notion::Classical, &steps, &[]);
    assert!(!keys(&slipped, |key| known.contains(key)).is_subset(&known));
    let wide = ["fork: i > l r", "join: l r > o", "gen: > pile heap"];
    assert!(
        all_met(&marked_net(Notion::Classical, &wide, &[]))
            .1
            .is_some()
    );
}

#[test]
fn an_accepted_merge_hides_no_loop_without_an_exit() {
    let nodes = "startEvent:s endEvent:e exclusiveGateway:enter exclusiveGateway:top \
        exclusiveGateway:x task:plain parallelGateway:f task:a task:b exclusiveGateway:m \
        exclusiveGateway:again";
    let flows = "s>enter>e enter>top>x>plain>again>top x>f>a>m>again f>b>m";
    let is_livelock = |key: &String| key.starts_with("livelock@");
    let known = keys(&process(nodes, &format!("{flows} again>e")), |_| true);
    assert!(!known.iter().any(is_livelock), "{known:?}");
    let closed = process(nodes, flows);
    assert!(
        keys(&closed, |key| known.contains(key))
            .iter()
            .any(is_livelock)
    );
    assert!(keys(&closed, |_| true).iter().any(is_livelock));
}

#[test]
fn what_is_undecided_behind_an_accepted_useless_transition_does_not_pass() {
    let steps = [
        "go: i > a",
        "end: a > o",
        "twice: i > o o",
        "gen: a > a x",
        "drain: a x > a",
        "never: a > o",
    ];
    let (met, limit) = all_met(&marked_net(Notion::Relaxed, &steps, &[("never", "a")]));
    assert!(limit.is_some() || met.contains(&"useless_transition@never".to_owned()));
}

#[test]
fn an_accepted_fault_of_two_cases_hides_no_other_and_proves_nothing_of_three() {
    let steps = [
        "a: i > p",
        "b: p > o",
        "c: p p > q",
        "d: i > u",
        "e: u > o",
        "f: u u > v",
    ];
    let (met, limit) = all_met(&marked_net(Notion::Generalised, &steps, &[]));
    assert_eq!((met.len(), limit), (2, Some(Limit::Cases(2))), "{met:?}");
}
