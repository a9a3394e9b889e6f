use joinwise_model::{ArcKind, Connector, Point};

use super::*;
use crate::draw::geometry::point;
use crate::draw::glyph::Glyph;

const ARC: LinkStyle = LinkStyle::Arc {
    kind: ArcKind::Normal,
    weight: 1,
};

/// Three tasks in a row, joined by flows that have no waypoints.
fn row() -> (Sketch, [ElementId; 3], [ElementId; 2]) {
    let mut sketch = Sketch::default();
    let tasks = [("A", 0.0), ("B", 200.0), ("C", 400.0)].map(|(name, x)| {
        let task = sketch.task(name);
        sketch.put(task, [x, 0.0, 100.0, 80.0])
    });
    let flows = [0, 1].map(|index| sketch.flow(tasks[index], tasks[index + 1]));
    (sketch, tasks, flows)
}

fn net(positions: &[(f64, f64)]) -> (Sketch, Vec<ElementId>) {
    let mut sketch = Sketch::default();
    let nodes = positions.iter().enumerate().map(|(index, &(x, y))| {
        let shape = if index % 2 == 0 {
            Shape::Place
        } else {
            Shape::Transition { is_silent: false }
        };
        let node = sketch.node(shape, "some name", None);
        sketch.put(node, [x, y, 0.0, 0.0])
    });
    let nodes: Vec<_> = nodes.collect();
    for &[from, to] in nodes.array_windows() {
        sketch.link(from, to, ARC);
    }
    (sketch, nodes)
}

fn set_waypoints(sketch: &mut Sketch, flow: ElementId, points: &[(f64, f64)]) {
    sketch.0[flow].geometry.waypoints = points.iter().map(|&(x, y)| Point { x, y }).collect();
}

#[test]
fn shapes_and_bends_keep_their_coordinates() {
    let (mut sketch, [a, _, c], [flow, _]) = row();
    set_waypoints(
        &mut sketch,
        flow,
        &[(50.0, 80.0), (50.0, 130.0), (250.0, 130.0), (250.0, 80.0)],
    );
    let scene = sketch.draw(&bpmn::NOTATION);
    let origin = frame(&scene, a).corner();
    assert_eq!(frame(&scene, c).corner() - origin, point(400.0, 0.0));
    let bottom = scene.edge(flow).unwrap().path.segments().nth(1).unwrap();
    assert_eq!(
        (bottom.0 - origin, bottom.1 - origin),
        (point(50.0, 130.0), point(250.0, 130.0))
    );
}

#[test]
fn waypoints_at_centres_or_from_another_origin_are_mended() {
    let (mut sketch, _, [to_centres, elsewhere]) = row();
    set_waypoints(&mut sketch, to_centres, &[(50.0, 40.0), (250.0, 40.0)]);
    set_waypoints(&mut sketch, elsewhere, &[(900.0, 900.0), (f64::NAN, 900.0)]);
    let scene = sketch.draw(&bpmn::NOTATION);
    assert_clean(&sketch.0, &scene, "waypoints");
    assert!(
        scene
            .edges
            .iter()
            .all(|edge| (edge.path.length() - 100.0).abs() < 0.1)
    );
}

#[test]
fn a_node_and_a_flow_without_coordinates_find_room() {
    let (mut sketch, [a, _, c], _) = row();
    let stray = sketch.task("Forgotten");
    sketch.flow(a, stray);
    sketch.flow(stray, c);
    sketch.flow(c, a);
    let scene = sketch.draw(&bpmn::NOTATION);
    assert_clean(&sketch.0, &scene, "stray");
    assert_eq!(
        frame(&scene, c).corner() - frame(&scene, a).corner(),
        point(400.0, 0.0)
    );
}

#[test]
fn the_contents_of_a_collapsed_subprocess_get_a_sheet_of_their_own() {
    for has_plane in [false, true] {
        let (mut sketch, [_, b, _], _) = row();
        sketch.0[b].shape = Shape::Subprocess {
            is_expanded: false,
            is_event_triggered: false,
        };
        let inner = sketch.node(Shape::Task, "Inner", Some(b));
        if has_plane {
            sketch.put(inner, [200.0, 0.0, 100.0, 80.0]);
            sketch.0[inner].geometry.sheet = 1;
        }
        let scene = sketch.draw(&bpmn::NOTATION);
        assert_eq!(scene.node(b).unwrap().glyph, Glyph::Collapsed);
        let heading = scene
            .labels
            .iter()
            .find(|label| label.style == LabelStyle::Heading)
            .unwrap();
        assert_eq!(heading.text.lines, ["B"]);
        assert!((frame(&scene, b).bottom..frame(&scene, inner).top).contains(&heading.centre.y));
    }
}

#[test]
fn a_call_activity_frames_the_process_that_is_drawn_inside_it() {
    let (mut sketch, [a, b, _], _) = row();
    let called = sketch.node(Shape::Pool, "Called", None);
    let inner = sketch.node(Shape::Task, "Inner", Some(called));
    sketch.put(inner, [220.0, 30.0, 60.0, 40.0]);
    for call in [a, b] {
        sketch.0[call].subtype = Some(Subtype::Call);
    }
    let scene = sketch.draw(&bpmn::NOTATION);
    assert_clean(&sketch.0, &scene, "call");
    let glyphs = [a, b].map(|call| scene.node(call).unwrap().glyph);
    assert_eq!(glyphs, [Glyph::Task, Glyph::Subprocess]);
}

#[test]
fn a_diagram_whose_nodes_collide_gives_way_to_the_layout() {
    let (mut sketch, tasks, _) = row();
    for (index, task) in tasks.into_iter().enumerate() {
        let twin = sketch.task("Twin");
        sketch.put(twin, [200.0 * index as f64 + 9.0, 0.0, 100.0, 80.0]);
        sketch.flow(task, twin);
    }
    assert_clean(&sketch.0, &sketch.draw(&bpmn::NOTATION), "collisions");
}

#[test]
fn a_flow_through_a_task_is_rerouted_and_an_unused_pool_on_top_is_left_out() {
    let (mut sketch, [a, _, c], _) = row();
    let flow = sketch.flow(a, c);
    set_waypoints(&mut sketch, flow, &[(100.0, 20.0), (400.0, 20.0)]);
    let [on_top, beside] = [0.0, 300.0].map(|top| {
        let pool = sketch.node(Shape::Pool, "Unused", None);
        sketch.put(pool, [0.0, top, 600.0, 200.0])
    });
    let scene = sketch.draw(&bpmn::NOTATION);
    assert_clean(&sketch.0, &scene, "through");
    assert!(scene.node(on_top).is_none() && scene.node(beside).is_some());
}

#[test]
fn a_woped_operator_shows_the_side_on_which_it_chooses() {
    let model = read(
        "travel.pnml",
        include_str!("../../../../../pnml/travel-woped.pnml"),
    );
    let operators = Drawing::of(&model, &[], usize::MAX).view.operators;
    let found = operators
        .iter()
        .map(|(&id, it)| (model.elements[id].name(), it.join, it.split));
    assert_eq!(
        Vec::from_iter(found),
        [("Decide", Connector::And, Connector::Xor)]
    );
}

#[test]
fn a_label_too_long_for_its_task_is_shown_whole() {
    let (mut sketch, [_, b, _], _) = row();
    let label = "Ask the customer ".repeat(16);
    sketch.0[b].label = Some(label.clone());
    let scene = sketch.draw(&bpmn::NOTATION);
    assert_labels_clear(&scene, "long label");
    assert!(
        scene
            .labels
            .iter()
            .any(|it| it.text.lines.join(" ") == label.trim())
    );
}

#[test]
fn a_net_in_small_units_keeps_its_form() {
    let (sketch, nodes) = net(&[(0.0, 0.0), (1.0, 0.0), (1.0, 2.0)]);
    let scene = sketch.draw(&net::NOTATION);
    assert_clean(&sketch.0, &scene, "small units");
    let [a, b, c] = [0, 1, 2].map(|index| frame(&scene, nodes[index]).centre());
    assert_eq!((a.y, b.x, c.y - b.y), (b.y, c.x, 2.0 * (b.x - a.x)));
}

#[test]
fn bends_that_are_listed_backwards_give_the_same_arc() {
    let arc = |bends: [(f64, f64); 2]| {
        let (mut sketch, nodes) = net(&[(0.0, 0.0), (200.0, 0.0)]);
        let back = sketch.link(nodes[1], nodes[0], ARC);
        set_waypoints(&mut sketch, back, &bends);
        sketch.draw(&net::NOTATION).edge(back).unwrap().path.clone()
    };
    let (near, far) = ((200.0, 90.0), (0.0, 90.0));
    assert_eq!(arc([near, far]), arc([far, near]));
    assert!(arc([far, near]).length() < 380.0);
}

#[test]
fn degenerate_positions_give_way_to_the_layout() {
    for positions in [
        [(11.25, 11.25); 3],
        [(0.0, 0.0), (1e300, 0.0), (f64::NAN, 0.0)],
    ] {
        let (sketch, nodes) = net(&positions);
        let scene = sketch.draw(&net::NOTATION);
        assert_clean(&sketch.0, &scene, "degenerate");
        assert!(nodes.is_sorted_by_key(|&node| frame(&scene, node).left as i64));
    }
}

#[test]
fn an_arc_bends_around_a_node_and_keeps_clear_of_the_arc_back() {
    let (mut sketch, nodes) = net(&[(0.0, 0.0), (100.0, 0.0), (200.0, 0.0), (300.0, 0.0)]);
    sketch.link(nodes[0], nodes[3], ARC);
    let back = sketch.link(nodes[1], nodes[0], ARC);
    let scene = sketch.draw(&net::NOTATION);
    assert_clean(&sketch.0, &scene, "in a row");
    assert!(
        scene
            .edge(back)
            .unwrap()
            .path
            .start()
            .distance(scene.edges[0].path.end())
            > 5.0
    );
}
