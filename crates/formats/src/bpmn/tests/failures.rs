//! Catchers that stand for a task that fails.

use super::{BASE, process, read, scope, verdict};

const ERROR: &str = "<errorEventDefinition/>";

fn under(catchers: &str, nodes: &str, flows: &str) -> String {
    let inner = scope(nodes, flows);
    process(
        &format!("{BASE}<subProcess id='h'>{inner}</subProcess>{catchers}"),
        "s>h>a>e",
    )
}

fn boundary(id: &str, definition: &str) -> String {
    format!("<boundaryEvent id='{id}' attachedToRef='h'>{definition}</boundaryEvent>")
}

#[test]
fn a_failure_ends_a_loop_of_tasks_but_no_wait_at_a_join() {
    let nodes = "<startEvent id='i'/><exclusiveGateway id='x'/><task id='b'/><task id='c'/><parallelGateway id='j'/>";
    let with = |definition, flows| verdict(&read(&under(&boundary("t", definition), nodes, flows)));
    assert_eq!(with(ERROR, "i>x>b>j x>c>j"), "stuck");
    assert_eq!(with("<timerEventDefinition/>", "i>x>b>j x>c>j"), "a");
    assert_eq!(with(ERROR, "i>x>b>c>x"), "a");
}

#[test]
fn the_net_grows_with_the_tasks_and_not_with_their_square() {
    let arcs = |count: usize| {
        let tasks: String = (0..count).map(|it| format!("<task id='t{it}'/>")).collect();
        let path: Vec<String> = (0..count).map(|it| format!("t{it}")).collect();
        let catchers: String = (0..5)
            .map(|it| boundary(&format!("b{it}"), ERROR))
            .collect();
        let net = read(&under(&catchers, &tasks, &path.join(">"))).net;
        let steps = net.transitions().map(|it| &net[it]);
        let arcs = steps.map(|it| it.needs().count() + it.inhibitors.len() + it.resets.len());
        arcs.sum::<usize>()
    };
    assert!(arcs(200) <= 2 * arcs(100));
}
