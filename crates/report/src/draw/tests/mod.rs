//! What a drawing must look like, checked on its geometry.

mod automatic;
mod routes;
mod stored;

use joinwise_formats::{bpmn, graph, xrl};
use joinwise_model::{
    Bounds, Element, ElementId, Elements, Link, LinkStyle, Model, Notation, Shape, Span, Subtype,
};

use super::geometry::Rect;
use super::scene::{LabelStyle, Node, Scene};
use super::{Drawing, net};

#[derive(Default)]
struct Sketch(Elements);

impl Sketch {
    fn node(&mut self, shape: Shape, label: &str, parent: Option<ElementId>) -> ElementId {
        self.0.push(Element {
            label: Some(label.to_owned()),
            parent,
            ..Element::new(format!("n{}", self.0.len()), "node", shape, Span::default())
        })
    }

    fn task(&mut self, label: &str) -> ElementId {
        self.node(Shape::Task, label, None)
    }

    fn link(&mut self, from: ElementId, to: ElementId, style: LinkStyle) -> ElementId {
        self.node(Shape::Link(Link { from, to, style }), "", None)
    }

    fn flow(&mut self, from: ElementId, to: ElementId) -> ElementId {
        self.link(from, to, LinkStyle::Sequence)
    }

    fn put(&mut self, id: ElementId, [x, y, width, height]: [f64; 4]) -> ElementId {
        self.0[id].geometry.bounds = Some(Bounds {
            x,
            y,
            width,
            height,
        });
        id
    }

    fn draw(&self, notation: &Notation) -> Scene {
        Drawing::new(&self.0, notation, &[], usize::MAX).scene
    }
}

fn read(name: &str, text: &str) -> Model {
    let mut reading = joinwise_formats::read(name, text.as_bytes(), &Default::default());
    reading.remove(0).unwrap()
}

fn frame(scene: &Scene, id: ElementId) -> Rect {
    scene.node(id).expect("the node is drawn").frame
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.union(inner) == outer
}

fn solid_nodes(scene: &Scene) -> Vec<&Node> {
    scene
        .nodes
        .iter()
        .filter(|node| !node.glyph.is_container())
        .collect()
}

fn assert_nodes_apart(elements: &Elements, scene: &Scene, case: &str) {
    let mut nodes = solid_nodes(scene);
    let is_on_a_border = |id| matches!(elements[id].shape, Shape::Boundary { .. });
    nodes.retain(|node| !node.element.is_some_and(is_on_a_border));
    for (index, one) in nodes.iter().enumerate() {
        for other in &nodes[..index] {
            assert!(
                !one.frame.meets(other.frame),
                "{case}: {one:?} lies on {other:?}"
            );
        }
    }
}

fn assert_no_edge_through_a_node(scene: &Scene, case: &str) {
    let nodes = solid_nodes(scene);
    for edge in &scene.edges {
        for (a, b) in edge.path.chords() {
            // The box inside a diamond is half as wide as its frame.
            let core = |node: &Node| {
                Rect::around(
                    node.frame.centre(),
                    super::geometry::size(node.frame.width() * 0.45, node.frame.height() * 0.45),
                )
            };
            let is_own = |node: &Node| {
                [edge.path.start(), edge.path.end()]
                    .iter()
                    .any(|&end| node.frame.grown(1.0).contains(end))
            };
            let hit = nodes.iter().find(|node| {
                if is_own(node) { core(node) } else { node.frame }.is_crossed_by(a, b)
            });
            assert!(hit.is_none(), "{case}: {edge:?} runs through {hit:?}");
        }
    }
}

fn assert_labels_clear(scene: &Scene, case: &str) {
    for (index, label) in scene.labels.iter().enumerate() {
        let bounds = label.bounds();
        let covers = |other: Rect| other.meets(bounds.grown(-0.5));
        let is_clear = match label.style {
            LabelStyle::Inside => scene.nodes.iter().any(|node| encloses(node.frame, bounds)),
            _ => !scene.obstacles().any(covers),
        };
        assert!(is_clear, "{case}: {label:?} is clipped or lies on a node");
        let other = scene.labels[..index]
            .iter()
            .find(|other| covers(other.bounds()));
        assert!(other.is_none(), "{case}: {label:?} lies on {other:?}");
    }
}

fn assert_links_join_their_nodes(elements: &Elements, scene: &Scene, case: &str) {
    for (id, link) in elements.links() {
        let path = &scene.edge(id).expect("the link is drawn").path;
        for (end, node) in [(path.start(), link.from), (path.end(), link.to)] {
            assert!(
                frame(scene, node).grown(1.0).contains(end),
                "{case}: {path:?} misses its node"
            );
        }
    }
}

fn assert_clean(elements: &Elements, scene: &Scene, case: &str) {
    assert_nodes_apart(elements, scene, case);
    assert_no_edge_through_a_node(scene, case);
    assert_labels_clear(scene, case);
    assert_links_join_their_nodes(elements, scene, case);
}
