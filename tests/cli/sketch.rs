//! BPMN in a few words, and the findings on it.

use joinwise::Report;

/// The nodes in `paths`, such as `s>a>e s>b`, that `nodes` does not declare go by their first letter:
/// start, end, exclusive (`x`), parallel (`p`), or else a task.
pub fn scope(nodes: &str, paths: &str) -> String {
    let mut text = nodes.to_owned();
    for path in paths.split_whitespace() {
        let stops: Vec<&str> = path.split('>').collect();
        for id in &stops {
            let tag = match id.as_bytes()[0] {
                b's' => "startEvent",
                b'e' => "endEvent",
                b'x' => "exclusiveGateway",
                b'p' => "parallelGateway",
                _ => "task",
            };
            if !text.contains(&format!(" id='{id}'")) {
                text += &format!("<{tag} id='{id}'/>");
            }
        }
        for (from, to) in stops.iter().zip(&stops[1..]) {
            let condition = if from.starts_with('x') {
                "<conditionExpression/>"
            } else {
                ""
            };
            text += &format!(
                "<sequenceFlow sourceRef='{from}' targetRef='{to}'>{condition}</sequenceFlow>"
            );
        }
    }
    text
}

pub fn process(id: &str, nodes: &str, paths: &str) -> String {
    format!(
        "<process id='{id}' isExecutable='true'>{}</process>",
        scope(nodes, paths)
    )
}

pub fn file(body: &str) -> String {
    format!("<definitions>{body}</definitions>")
}

/// Each finding of this kind, as the ids of its elements.
pub fn found(reports: &[Report], kind: &str) -> Vec<String> {
    let findings = reports
        .iter()
        .flat_map(Report::findings)
        .filter(|it| it.kind == kind);
    let ids = findings.map(|it| it.elements.iter().filter_map(|it| it.id.as_deref()));
    ids.map(|it| it.collect::<Vec<_>>().join(" ")).collect()
}
