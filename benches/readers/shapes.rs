//! Files of any size in each language, in the shapes that could make a reader quadratic.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Tasks in sequence.
    Long,
    /// Tasks in parallel.
    Wide,
    /// A sequence in parts that each nest almost as deeply as is allowed.
    Deep,
    /// A sequence on one line, with ids that differ only after 200 characters.
    LongLine,
    /// Tasks that are all at fault: they are dead, or not connected.
    Faults,
    /// A sequence, with a warning of its own for each task.
    Warnings,
}

pub const SHAPES: [Shape; 6] = [
    Shape::Long,
    Shape::Wide,
    Shape::Deep,
    Shape::LongLine,
    Shape::Faults,
    Shape::Warnings,
];
pub const ENDINGS: [&str; 7] = ["pnml", "tpn", "xrl", "json", "dot", "bpmn", "uml"];
const DEPTH: usize = 900;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Start,
    End,
    Task,
    And,
}

struct Flow {
    nodes: Vec<(String, Kind)>,
    edges: Vec<(usize, usize)>,
}

/// A model with this many tasks, or `None` if the language has no such shape.
pub fn file(ending: &str, shape: Shape, tasks: usize) -> Option<String> {
    let flow = Flow::of(shape, tasks);
    // What a part of the file can be wrapped in, again and again.
    let (items, wrapper) = match ending {
        "pnml" => (flow.pnml(), Some(("<page>", "</page>"))),
        "tpn" => (flow.tpn(), None),
        "xrl" => (flow.xrl(), Some(("<sequence>", "</sequence>"))),
        "json" => (flow.json(), None),
        "dot" => (flow.dot(), Some(("{", "}"))),
        "bpmn" => (flow.bpmn(), Some(("<subProcess>", "</subProcess>"))),
        _ => (flow.uml(), Some(("<structuredNode>", "</structuredNode>"))),
    };
    let body = match shape {
        Shape::Deep => nested(&items, wrapper?, ending == "bpmn"),
        Shape::Warnings => items.join("\n") + &warnings(ending, tasks)?,
        Shape::LongLine => items.join(" "),
        _ => items.join("\n"),
    };
    Some(match (ending, shape) {
        ("pnml", _) => format!("<pnml><net id='n'>{body}</net></pnml>"),
        ("xrl", Shape::Wide) => {
            format!("<route name='r'><parallel_sync>{body}</parallel_sync></route>")
        }
        ("xrl", Shape::Faults) => {
            format!("<route name='r'><sequence><stop/>{body}</sequence></route>")
        }
        ("xrl", _) => format!("<route name='r'><sequence>{body}</sequence></route>"),
        ("dot", _) => format!("digraph {{{body}}}"),
        ("bpmn", _) => format!("<definitions><process>{body}</process></definitions>"),
        ("uml", _) => format!("<uml:Activity>{body}</uml:Activity>"),
        _ => body,
    })
}

fn warnings(ending: &str, count: usize) -> Option<String> {
    let item = match ending {
        "xrl" => "<task name='w#' address='clerk' unknown#=''/>\n",
        "bpmn" => "<sequenceFlow sourceRef='review_claim_#' targetRef='absent'/>\n",
        "uml" => "<edge source='review_claim_#' target='absent'/>\n",
        _ => return None,
    };
    Some(
        (0..count)
            .map(|at| item.replace('#', &at.to_string()))
            .collect(),
    )
}

/// Each item one level below the one before. A subprocess cannot hold a flow of the process around
/// it, so there the levels hold tasks of their own.
fn nested(items: &[String], (open, close): (&str, &str), has_own_tasks: bool) -> String {
    let part = |items: &[String]| {
        let level = |item| {
            format!(
                "{open}{}\n",
                if has_own_tasks {
                    "<task name='Review the claim'/>"
                } else {
                    item
                }
            )
        };
        let levels: String = items.iter().map(String::as_str).map(level).collect();
        levels + &close.repeat(items.len())
    };
    items.chunks(DEPTH).map(part).collect()
}

impl Flow {
    fn of(shape: Shape, tasks: usize) -> Self {
        let stem = "review_claim_".repeat(if shape == Shape::LongLine { 16 } else { 1 });
        let frame = [
            ("start", Kind::Start),
            ("fork", Kind::And),
            ("join", Kind::And),
            ("end", Kind::End),
        ];
        let mut nodes = Vec::from(frame.map(|(id, kind)| (id.to_owned(), kind)));
        nodes.extend((0..tasks).map(|task| (format!("{stem}{task}"), Kind::Task)));
        let (tasks, mut edges) = (frame.len()..nodes.len(), vec![(0, 1), (2, 3)]);
        match shape {
            Shape::Wide => edges.extend(tasks.flat_map(|task| [(1, task), (task, 2)])),
            Shape::Faults => edges.extend(tasks.map(|task| (task, task)).chain([(1, 2)])),
            _ => edges.extend([1].into_iter().chain(tasks.clone()).zip(tasks.chain([2]))),
        }
        Self { nodes, edges }
    }

    fn items(
        &self,
        node: impl Fn(&str, Kind) -> String,
        edge: impl Fn(usize, &str, &str) -> String,
    ) -> Vec<String> {
        let id = |at: usize| self.nodes[at].0.as_str();
        let nodes = self.nodes.iter().map(|(id, kind)| node(id, *kind));
        let edges = self.edges.iter().enumerate();
        nodes
            .chain(edges.map(|(at, &(from, to))| edge(at, id(from), id(to))))
            .collect()
    }

    fn pnml(&self) -> Vec<String> {
        let arc = |from: &str, to: &str| format!("<arc source='{from}' target='{to}'/>");
        let mut items = self.items(
            |id, _| format!("<transition id='{id}'/>"),
            |at, from, to| {
                let place = format!("p{at}");
                format!(
                    "<place id='{place}'/>{}{}",
                    arc(from, &place),
                    arc(&place, to)
                )
            },
        );
        items.extend([
            "<place id='i'/><place id='o'/>".to_owned(),
            arc("i", "start"),
            arc("end", "o"),
        ]);
        items
    }

    fn tpn(&self) -> Vec<String> {
        let mut sides = vec![(String::new(), String::new()); self.nodes.len()];
        (sides[0].0, sides[3].1) = (" i".to_owned(), " o".to_owned());
        let mut items = vec!["place i; place o;".to_owned()];
        for (at, &(from, to)) in self.edges.iter().enumerate() {
            items.push(format!("place p{at};"));
            sides[from].1 += &format!(" p{at}");
            sides[to].0 += &format!(" p{at}");
        }
        let steps = self.nodes.iter().zip(sides);
        items.extend(steps.map(|((id, _), (from, to))| format!("trans {id} in{from} out{to};")));
        items
    }

    fn xrl(&self) -> Vec<String> {
        let tasks = self.nodes.iter().filter(|node| node.1 == Kind::Task);
        tasks
            .map(|(id, _)| format!("<task name='{id}' address='clerk'/>"))
            .collect()
    }

    fn json(&self) -> Vec<String> {
        let mut items = self.items(
            |id, kind| {
                format!(
                    r#",{{"id": "{id}", "kind": "{}"}}"#,
                    GRAPH_KINDS[kind as usize]
                )
            },
            |_, from, to| format!(r#",{{"from": "{from}", "to": "{to}"}}"#),
        );
        items[0].replace_range(..1, r#"{"nodes": ["#);
        items[self.nodes.len()].replace_range(..1, r#"], "edges": ["#);
        items.push("]}".to_owned());
        items
    }

    fn dot(&self) -> Vec<String> {
        self.items(
            |id, kind| format!("{id} [kind={}];", GRAPH_KINDS[kind as usize]),
            |_, from, to| format!("{from} -> {to};"),
        )
    }

    fn bpmn(&self) -> Vec<String> {
        const TAGS: [&str; 4] = ["startEvent", "endEvent", "task", "parallelGateway"];
        self.items(
            |id, kind| format!("<{} id='{id}'/>", TAGS[kind as usize]),
            |at, from, to| {
                format!("<sequenceFlow id='f{at}' sourceRef='{from}' targetRef='{to}'/>")
            },
        )
    }

    fn uml(&self) -> Vec<String> {
        const TYPES: [&str; 4] = [
            "InitialNode",
            "ActivityFinalNode",
            "OpaqueAction",
            "ForkNode",
        ];
        self.items(
            |id, kind| {
                format!(
                    "<node xmi:type='uml:{}' xmi:id='{id}'/>",
                    TYPES[kind as usize]
                )
            },
            |at, from, to| format!("<edge xmi:id='f{at}' source='{from}' target='{to}'/>"),
        )
    }
}

const GRAPH_KINDS: [&str; 4] = ["start", "end", "task", "and"];
