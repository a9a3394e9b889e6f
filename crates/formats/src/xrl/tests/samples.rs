use joinwise_model::{Model, Question, Remark};
use joinwise_net::Method;

use super::{model, read_with, repository_file, truth};
use crate::ReadOptions;

const NET: Option<Method> = None;
const SYNTAX: Option<Method> = Some(Method::Syntax);
const POSITION: Option<Method> = Some(Method::Position);

/// The tier that decides the sound sample and the unsound one.
const TIERS: &[(&str, [Option<Method>; 2])] = &[
    ("any_sequence", [SYNTAX, NET]),
    ("choice", [SYNTAX, NET]),
    ("condition", [SYNTAX, NET]),
    ("parallel_no_sync", [SYNTAX, NET]),
    ("parallel_part_sync", [POSITION, NET]),
    ("parallel_sync", [SYNTAX, NET]),
    ("sequence", [SYNTAX, POSITION]),
    ("state", [NET, NET]),
    ("stop", [POSITION, NET]),
    ("task", [NET, NET]),
    ("terminate", [NET, POSITION]),
    ("timeout", [SYNTAX, NET]),
    ("wait_all", [NET, NET]),
    ("wait_any", [NET, NET]),
    ("while_do", [NET, NET]),
];

fn sample(path: &str) -> Model {
    let strict = ReadOptions {
        strict: true,
        ..ReadOptions::default()
    };
    read_with(&repository_file(&format!("xrl/{path}.xrl")), &strict).unwrap()
}

/// The notes whose transitions never fire.
fn notes(model: &Model) -> Vec<&str> {
    let fires = truth(model).unwrap().fires;
    let probes = model.probes.iter();
    probes
        .filter_map(|probe| match (&probe.question, &probe.remark) {
            (Question::NeverFires(steps), Remark::Finding(note)) => {
                let is_dead = steps.iter().all(|step| !fires[step.index()]);
                is_dead.then_some(note.message.as_str())
            }
            _ => None,
        })
        .collect()
}

#[test]
fn each_element_has_a_sound_and_an_unsound_sample() {
    for (element, tiers) in TIERS {
        for (folder, tier) in ["sound", "unsound"].into_iter().zip(tiers) {
            let path = format!("{folder}/{element}");
            let model = sample(&path);
            let is_sound = truth(&model).unwrap().is_sound();
            assert_eq!(is_sound, folder == "sound", "{path}");
            assert_eq!(model.settled.map(|by| by.method), *tier, "{path}");
        }
    }
}

#[test]
fn the_papers_example_is_sound_with_one_dead_routing_transition() {
    let model = sample("complaint");
    let truth = truth(&model).unwrap();
    assert!(model.settled.is_none() && truth.is_sound());
    assert_eq!(truth.fires.iter().filter(|&&fires| !fires).count(), 1);
    assert_eq!(
        notes(&model),
        ["the wait_all on line 12 never ends by the event 'receipt'"]
    );
}

#[test]
fn dead_routing_after_a_stop_is_only_a_note() {
    assert_eq!(
        notes(&sample("sound/stop")),
        ["the parallel_sync on line 5 never completes"]
    );
    let twice = model("<route><sequence><stop/>\n<terminate/></sequence></route>");
    assert_eq!(notes(&twice), ["the terminate on line 2 is never reached"]);
}

#[test]
fn position_names_the_dead_task_and_its_cause() {
    let message = |path| sample(path).settled.unwrap().faults.remove(0).message;
    assert_eq!(
        message("unsound/sequence"),
        "the task 'ship' can never run: it comes after the stop on line 8"
    );
    assert_eq!(
        message("unsound/terminate"),
        "the task 'archive' can never run: it comes after the parallel_sync on line 6, which \
         never completes because of the terminate on line 9"
    );
}

#[test]
fn detached_work_in_a_loop_is_named() {
    let model = sample("sound/detached_in_loop");
    let ids = model.sources_of_growth.iter();
    let ids: Vec<_> = ids.map(|&id| &model.elements[id].id).collect();
    assert_eq!(ids, ["parallel_no_sync#1", "while_do#1"]);
    assert_eq!(model.settled.unwrap().method, Method::Syntax);
}
