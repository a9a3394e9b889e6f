use fastrand::Rng;
use joinwise_model::{Connector, Trigger};
use joinwise_net::effort::report::MOST_NODES;
use joinwise_testkit::blocks::Nesting;
use joinwise_testkit::charts::{self, Chart, Pattern};

use super::*;
use crate::draw::Point;

const LABELS: [&str; 5] = [
    "",
    "Pay",
    "Check the customer's credit",
    "callToTask.s00000743.input.s00000699",
    "Wie lange dauert die Genehmigung?",
];

/// Connected, with loops and repeated edges.
fn arbitrary_graph(seed: u64, nodes: usize, extra_edges: usize) -> Sketch {
    let mut rng = Rng::with_seed(seed);
    let shapes = [
        Shape::Task,
        Shape::Gateway(Connector::Xor),
        Shape::Place,
        Shape::End(Trigger::None),
    ];
    let mut sketch = Sketch::default();
    let ids: Vec<_> = (0..nodes)
        .map(|_| sketch.node(shapes[rng.usize(..4)].clone(), LABELS[rng.usize(..5)], None))
        .collect();
    for index in 1..nodes {
        let flow = sketch.flow(ids[rng.usize(index.saturating_sub(3)..index)], ids[index]);
        sketch.0[flow].label = (rng.u8(..5) == 0).then(|| LABELS[rng.usize(..3)].to_owned());
    }
    for _ in 0..extra_edges {
        sketch.flow(ids[rng.usize(..nodes)], ids[rng.usize(..nodes)]);
    }
    sketch
}

fn chain(length: usize) -> (Sketch, Vec<ElementId>) {
    let mut sketch = Sketch::default();
    let tasks: Vec<_> = (0..length)
        .map(|number| sketch.task(&number.to_string()))
        .collect();
    for &[from, to] in tasks.array_windows() {
        sketch.flow(from, to);
    }
    (sketch, tasks)
}

#[test]
fn nothing_overlaps_in_any_graph() {
    for seed in joinwise_testkit::cases(60) {
        let sketch = arbitrary_graph(seed, 2 + seed as usize % 20, seed as usize % 7);
        assert_clean(
            &sketch.0,
            &sketch.draw(&bpmn::NOTATION),
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn the_longest_of_too_many_long_edges_pass_below_the_nodes() {
    let (mut sketch, tasks) = chain(160);
    for number in 0..75 {
        sketch.flow(tasks[number], tasks[159 - number]);
        sketch.flow(tasks[159 - number], tasks[number + 1]);
    }
    let scene = sketch.draw(&graph::NOTATION);
    assert_clean(&sketch.0, &scene, "long edges");
    let is_underpass =
        |edge: &&crate::draw::scene::Edge| edge.path.segments().any(|(a, b)| a.x == b.x);
    assert!(scene.edges.iter().filter(is_underpass).count() > 3);
}

fn crossings(scene: &Scene) -> usize {
    let all = scene.lines();
    let side = |(a, b): (Point, Point), at: Point| a.heading(b).normal().dot(at - a);
    let parts = |line, (a, b)| side(line, a) * side(line, b) < -0.01;
    let pairs = (all.iter().enumerate())
        .flat_map(|(at, &one)| all[..at].iter().map(move |&other| (one, other)));
    pairs
        .filter(|&(one, other)| parts(one, other) && parts(other, one))
        .count()
}

#[test]
fn nested_blocks_are_drawn_without_a_crossing() {
    let patterns = [Pattern::Sequence, Pattern::Choice, Pattern::Parallel];
    let drawn = |chart: Chart| {
        let model = read("chart.dot", &chart.to_graph());
        Drawing::of(&model, &[], usize::MAX).scene
    };
    for seed in joinwise_testkit::cases(30) {
        let chart = Chart::nested(seed, 60, &patterns, Nesting::Bushy);
        assert_eq!(crossings(&drawn(chart)), 0, "seed {seed}");
    }
    assert!(crossings(&drawn(Chart::fan(2, Pattern::Overlap, &[]))) > 0);
}

#[test]
fn nothing_overlaps_in_generated_bpmn() {
    for seed in joinwise_testkit::cases(40) {
        let chart = Chart::nested(seed, 40, charts::BPMN, Nesting::Bushy);
        let model = read("chart.bpmn", &chart.to_bpmn());
        let scene = Drawing::of(&model, &[], usize::MAX).scene;
        assert_clean(&model.elements, &scene, &format!("seed {seed}"));
    }
}

#[test]
fn a_sequence_stays_straight_through_a_loop_and_a_choice() {
    let (mut sketch, tasks) = chain(5);
    sketch.flow(tasks[3], tasks[1]);
    let [yes, no, join] = ["yes", "no", "join"].map(|name| sketch.task(name));
    for branch in [yes, no] {
        sketch.flow(tasks[4], branch);
        sketch.flow(branch, join);
    }
    let scene = sketch.draw(&graph::NOTATION);
    let level = |id| frame(&scene, id).centre().y;
    assert_eq!(
        Vec::from_iter(tasks.into_iter().map(level)),
        [level(join); 5]
    );
    assert!(level(yes) < level(join) && level(join) < level(no));
}

#[test]
fn crowded_arrowheads_merge_but_a_default_flow_keeps_its_own_mark() {
    let mut sketch = Sketch::default();
    let [split, join] = [(); 2].map(|()| sketch.node(Shape::Gateway(Connector::Xor), "", None));
    let branches = [LinkStyle::Default]
        .into_iter()
        .chain([LinkStyle::Conditional; 7]);
    let flows: Vec<_> = branches
        .map(|style| {
            let task = sketch.task("Work");
            (sketch.link(split, task, style), sketch.flow(task, join))
        })
        .collect();
    let scene = sketch.draw(&bpmn::NOTATION);
    let path = |id| &scene.edge(id).unwrap().path;
    let mut starts = Vec::from_iter(flows.iter().map(|it| path(it.0).start()));
    let mut ends = Vec::from_iter(flows.iter().map(|it| path(it.1).end()));
    starts.dedup();
    ends.dedup();
    assert_eq!((starts.len(), ends.len()), (2, 1));
}

#[test]
fn the_same_graph_is_drawn_the_same_every_time() {
    let sketch = arbitrary_graph(7, 40, 15);
    let draw = || format!("{:?}", sketch.draw(&bpmn::NOTATION).edges);
    assert_eq!(draw(), draw());
}

#[test]
fn the_longest_chain_is_laid_out_in_order() {
    let (sketch, tasks) = chain(MOST_NODES);
    let drawing = Drawing::new(&sketch.0, &graph::NOTATION, &[], usize::MAX);
    assert_eq!(drawing.excerpt_notice(), None);
    let frames: Vec<_> = tasks
        .iter()
        .map(|&task| frame(&drawing.scene, task))
        .collect();
    assert!(frames.is_sorted_by(|one, next| one.right < next.left));
}

#[test]
fn a_larger_model_is_drawn_around_its_fault() {
    let (sketch, tasks) = chain(20_000);
    let drawing = Drawing::new(&sketch.0, &graph::NOTATION, &[tasks[12_345]], 41);
    let drawn: Vec<_> = tasks
        .iter()
        .copied()
        .filter(|&task| drawing.scene.node(task).is_some())
        .collect();
    assert_eq!(drawn, tasks[12_325..=12_365]);
    assert_eq!(
        drawing.excerpt_notice().unwrap(),
        "Only a part is drawn: 41 of 20,000 nodes."
    );
    assert_eq!(
        drawing
            .figures(|_| false)
            .to_string()
            .matches(">+1<")
            .count(),
        2
    );
}

#[test]
fn a_dense_model_is_drawn_with_fewer_nodes() {
    let sketch = arbitrary_graph(1, 30, 5_000);
    let scene = Drawing::new(&sketch.0, &graph::NOTATION, &[], 40).scene;
    assert!(scene.edges.len() <= 80 && scene.nodes.len() < 30);
}

#[test]
fn pools_and_subprocesses_enclose_their_contents() {
    let mut sketch = Sketch::default();
    let [shop, bank] = ["Shop", "Bank"].map(|name| sketch.node(Shape::Pool, name, None));
    let shape = Shape::Subprocess {
        is_expanded: false,
        is_event_triggered: false,
    };
    let fulfil = sketch.node(shape, "Fulfil", Some(shop));
    let [pick, pack] = ["Pick", "Pack"].map(|name| sketch.node(Shape::Task, name, Some(fulfil)));
    let shape = Shape::Boundary {
        trigger: Trigger::Timer,
        host: fulfil,
        is_interrupting: true,
    };
    let late = sketch.node(shape, "Two days", Some(shop));
    let refund = sketch.node(Shape::Task, "Refund", Some(shop));
    let pay = sketch.node(Shape::Task, "Pay back", Some(bank));
    sketch.flow(pick, pack);
    sketch.flow(late, refund);
    sketch.link(refund, pay, LinkStyle::Message);

    let scene = sketch.draw(&bpmn::NOTATION);
    assert_clean(&sketch.0, &scene, "collaboration");
    for (outer, inner) in [
        (shop, fulfil),
        (fulfil, pick),
        (fulfil, pack),
        (shop, refund),
        (bank, pay),
    ] {
        assert!(encloses(frame(&scene, outer), frame(&scene, inner)));
    }
    assert!(frame(&scene, shop).bottom < frame(&scene, bank).top);
    assert!((frame(&scene, late).centre().y - frame(&scene, fulfil).bottom).abs() < 0.01);
}
