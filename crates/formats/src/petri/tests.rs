use joinwise_model::{Kind, Model, Notion, Severity};

use crate::ReadOptions;
use crate::fixtures::{self, ONE_STEP, mentioned, model, model_with, pnml, sample_text, truth};

fn extended(name: &str, text: &str) -> Model {
    let options = ReadOptions {
        notion: Some(Notion::Extended),
        ..ReadOptions::default()
    };
    model_with(name, text, &options)
}

#[track_caller]
fn assert_departs(model: &Model, causes: &str, nodes: &[&str]) {
    let finding = model.goal.as_ref().unwrap_err();
    assert_eq!(finding.kind, Kind::NotWorkflowNet);
    assert_eq!(finding.message.split_once(": ").unwrap().1, causes);
    assert_eq!(mentioned(model, finding), nodes);
}

#[test]
fn a_departure_names_its_nodes_and_what_to_try() {
    assert_departs(
        &model("n.tpn", "place i; place a; place b; trans t in i out a b;"),
        "it has 2 sink places ('a' and 'b'); it is an extended workflow net, so try `--notion extended`",
        &["a", "b"],
    );
    assert_departs(
        &model("n.tpn", "place i; trans t in i;"),
        "it has no sink place, that is, no place without an outgoing arc; no output place is connected to 't'",
        &["t"],
    );
    assert_departs(
        &model(
            "n.tpn",
            "place i; place o; place p; trans t in i out o; trans u in p out p o;",
        ),
        "no path leads from the source to 'u' and 'p'",
        &["u", "p"],
    );
    let cycle = model("n.tpn", "place p init 1; trans t in p out p;");
    assert!(
        cycle
            .goal
            .unwrap_err()
            .message
            .ends_with("try `explore --liveness`")
    );
    assert_eq!(cycle.stored_marking, Some(vec![1].into()));
}

#[test]
fn inhibitor_and_reset_arcs_make_no_paths_and_read_arcs_make_both() {
    let with_arc = |kind| {
        let arc = format!("<arc source='o' target='t' type='{kind}'/>");
        model("n.pnml", pnml(&format!("{ONE_STEP}{arc}")))
            .goal
            .is_ok()
    };
    assert_eq!(
        ["inhibitor", "reset", "read"].map(with_arc),
        [true, true, false]
    );
}

#[test]
fn a_workflow_net_starts_in_its_source_whatever_it_stores() {
    let model = model("n.tpn", "place i init 2; place o; trans t in i out o;");
    assert_eq!(model.starts(), [vec![1, 0].into()]);
    assert_eq!(model.remarks[0].kind, Kind::IgnoredMarking);
}

#[test]
fn between_declared_markings_a_departure_is_a_warning() {
    let model = model(
        "n.pnml",
        pnml(&format!(
            "{ONE_STEP}<place id='x'><initialMarking><text>1</text></initialMarking></place>\
         <finalmarkings><marking><place idref='x'><text>1</text></place></marking></finalmarkings>"
        )),
    );
    assert_eq!(model.starts(), [vec![0, 0, 1].into()]);
    let remark = &model.remarks[0];
    assert_eq!(
        (remark.kind, remark.severity),
        (Kind::NotWorkflowNet, Severity::Warning)
    );
}

#[test]
fn an_extended_net_has_a_start_for_each_source() {
    assert!(fixtures::sample("pnml/extended.pnml").goal.is_err());
    let model = extended("n.pnml", &sample_text("pnml/extended.pnml"));
    assert_eq!((model.notion, model.starts().len()), (Notion::Extended, 2));
    assert!(truth(&model).is_sound());
}

#[test]
fn an_end_place_may_be_tested_but_a_final_state_must_be_dead() {
    let tested =
        "place i; place e; place p; place o; trans t in i out e p; trans u in e p out e o;";
    assert!(truth(&extended("n.tpn", tested)).is_sound());
    let restless = "place i; place e; trans t in i out e; trans u in e out e;";
    assert!(!truth(&extended("n.tpn", restless)).proper_completion);
}

#[test]
fn only_tasks_must_lie_on_a_path_of_an_extended_net() {
    let drain = |mark: &str| {
        let step = format!("<transition id='u'>{mark}</transition><arc source='i' target='u'/>");
        extended("n.pnml", &pnml(&format!("{ONE_STEP}{step}")))
    };
    assert_departs(
        &drain(""),
        "no path leads from 'u' to the end place",
        &["u"],
    );
    let silent = drain("<toolspecific tool='ProM' activity='$invisible$'/>");
    assert_eq!(silent.goal.unwrap().must_fire.len(), 1);
}

#[test]
fn a_state_machine_with_two_ends_is_told_how_to_get_a_verdict() {
    let ends = "place i init 1; place a; place b; trans t in i out a; trans u in i out b;";
    let goal = |more: &str| crate::fixtures::model("n.tpn", format!("{ends}{more}")).goal;
    let advice = "lead each of 'a' and 'b' through a transition of its own to one new sink place";
    assert!(goal("").unwrap_err().help.unwrap().contains(advice));
    let again = "trans again in i out i;";
    assert!(goal(again).unwrap_err().message.contains(advice));
    let followed = "place s; trans x in s out i; place o; trans y in a out o; trans z in b out o;";
    assert!(goal(&format!("{again}{followed}")).is_ok());
}
