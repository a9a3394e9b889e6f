//! `explore`.

use serde_json::json;

use crate::support::{Folder, joinwise, parallel_net, report_on};

#[test]
fn it_counts_states_and_edges() {
    let report = report_on("explore", "wide.tpn", &parallel_net(5));
    let figures = ["states", "edges", "max_tokens_place", "deadlock", "live"]
        .map(|name| report[name].clone());
    assert_eq!(
        figures,
        [json!(34), json!(82), json!(1), json!(true), json!(null)]
    );
}

#[test]
fn it_counts_past_any_search_exactly_and_says_how() {
    let folder = Folder::with(&[("wide.tpn", &parallel_net(100))]);
    let json = folder.joinwise("explore wide.tpn --format json").stdout;
    let (states, edges) = ((1_u128 << 100) + 2, (100_u128 << 99) + 2);
    assert!(
        json.contains(&format!(r#""states":{states},"edges":{edges},"#)),
        "{json}"
    );
    let text = folder.joinwise("explore wide.tpn").stdout;
    assert!(
        text.contains(" 1,267,650,600,228,229,401,496,703,205,378\n"),
        "{text}"
    );
    assert!(text.contains("counted by decision diagrams"), "{text}");
}

#[test]
fn it_can_be_made_to_list_every_state() {
    let commands = ["explore", "explore --no-reduce"];
    let [counted, listed] = commands.map(|it| report_on(it, "wide.tpn", &parallel_net(17)));
    assert_eq!(counted["method"], "decision diagrams");
    assert_eq!(listed["method"], "state space");
    assert_eq!(counted["edges"], listed["edges"]);
}

#[test]
fn a_net_that_is_no_workflow_net_can_be_live() {
    let report = report_on(
        "explore --liveness",
        "ring.tpn",
        "place a init 3; place b; trans go in a out b; trans back in b out a;",
    );
    let figures = [
        "states",
        "max_tokens_place",
        "deadlock",
        "live",
        "quasi_live",
        "reversible",
    ]
    .map(|name| report[name].clone());
    assert_eq!(
        figures,
        [
            json!(4),
            json!(3),
            json!(false),
            json!(true),
            json!(true),
            json!(true)
        ]
    );
}

#[test]
fn it_says_when_it_supplies_the_first_token() {
    let outcome = Folder::with(&[("bare.tpn", "place i; place o; trans t in i out o;")])
        .joinwise("explore bare.tpn");
    assert!(
        outcome.stdout.contains("stores no token"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn an_unbounded_net_exits_with_one_and_a_cycle() {
    let outcome = joinwise("explore tests/reported/unbounded.pnml --format json");
    let finding = &outcome.report()["findings"][0];
    assert_eq!((outcome.code, &finding["kind"]), (1, &json!("unbounded")));
    assert!(
        finding["cycle"]
            .as_array()
            .is_some_and(|cycle| !cycle.is_empty())
    );
}

#[test]
fn the_totals_of_a_folder_call_no_net_sound() {
    let totals = joinwise("explore pnml").stdout;
    assert!(totals.ends_with(" counted, 1 unbounded\n"), "{totals}");
}
