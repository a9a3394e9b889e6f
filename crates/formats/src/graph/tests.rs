use joinwise_model::{Model, Question};
use joinwise_testkit::naive::Truth;

use crate::{ReadOptions, Rejection, read};

fn reading(name: &str, text: &str) -> Result<Model, Rejection> {
    read(name, text.as_bytes(), &ReadOptions::default()).remove(0)
}

fn dot(body: &str) -> Model {
    let text = format!("digraph {{ s [kind=start]; e [kind=end]; {body} }}");
    reading("g.dot", &text).unwrap()
}

fn truth(model: &Model) -> Truth {
    Truth::of(&model.net, model.goal.as_ref().unwrap(), 200_000).unwrap()
}

fn verdict(body: &str) -> &'static str {
    let truth = truth(&dot(body));
    match () {
        () if !truth.is_safe => "unsafe",
        () if !truth.option_to_complete => "stuck",
        () if !truth.is_sound() => "dead",
        () => "sound",
    }
}

/// "line:column message; help".
fn complaint(name: &str, text: &str) -> String {
    let Rejection {
        source,
        finding,
        is_foreign,
        ..
    } = reading(name, text).unwrap_err();
    assert!(!is_foreign, "{text}");
    let joinwise_model::Site::Text(span) = finding.mentions[0].site else {
        panic!("an invalid file has no elements");
    };
    let at = source.unwrap().position(span.start);
    let help = finding
        .help
        .map(|help| format!("; {help}"))
        .unwrap_or_default();
    format!("{}:{} {}{help}", at.line, at.column, finding.message)
}

#[test]
fn each_split_meets_each_join() {
    let kinds = ["and", "xor", "or", "m_of_n m=2", "discriminator"];
    let expected = [
        ["sound", "unsafe", "sound", "unsafe", "sound"],
        ["stuck", "sound", "sound", "stuck", "sound"],
        ["stuck", "unsafe", "sound", "unsafe", "sound"],
        ["stuck", "unsafe", "sound", "sound", "sound"],
    ];
    for branches in ["a b c", "a b c d f"] {
        for (split, row) in kinds.iter().zip(expected) {
            for (join, expected) in kinds.iter().zip(row) {
                let body =
                    format!("x [kind={split}] j [kind={join}] s -> x -> {{{branches}}} -> j -> e");
                assert_eq!(verdict(&body), expected, "{body}");
            }
        }
    }
}

#[test]
fn a_task_joins_inclusively_and_splits_in_parallel_unless_it_says_otherwise() {
    let edges = "s -> a -> {b c} -> d -> e";
    assert_eq!(verdict(edges), "sound");
    assert_eq!(verdict(&format!("{edges} a [split=xor]")), "sound");
    assert_eq!(verdict(&format!("{edges} d [join=xor]")), "unsafe");
    assert_eq!(
        verdict(&format!("{edges} a [split=XOR] d [join=And]")),
        "stuck"
    );
}

#[test]
fn a_discriminator_does_not_rearm_on_the_way_to_it() {
    let two_heads = "f [kind=and]; d [kind=discriminator]; m, y [kind=xor]; t [max_runs=1];
        s -> f -> {m b}; m -> a -> d; b -> d -> t -> y -> {e m}";
    assert_eq!(verdict(two_heads), "sound");
}

#[test]
fn a_discriminator_rearms_for_the_next_round() {
    let round = "node [kind=xor] m x y; d [kind=discriminator]; node [kind=task]; s -> m -> x -> {a b} -> d -> y -> {m e}";
    assert_eq!(verdict(round), "sound");
    // The slower branch is still under way when the next round enters it.
    assert_eq!(verdict(&format!("{round} x [kind=and]")), "unsafe");
}

/// The most times that one run begins the task, or `None` if some run is endless.
fn most_runs(model: &Model, task: &str) -> Option<usize> {
    let graph = truth(model).graph;
    let begins = |step| {
        model.origins.steps[step as usize]
            .id
            .starts_with(&format!("{task}.begin"))
    };
    let mut most: Vec<Option<usize>> = vec![None; graph.edges.len()];
    for _ in 0..graph.edges.len() {
        for (state, edges) in graph.edges.iter().enumerate() {
            let mut later = edges
                .iter()
                .map(|&(step, next)| Some(most[next]? + usize::from(begins(step.index() as u32))));
            most[state] = later.try_fold(0, |best, runs| Some(best.max(runs?)));
        }
    }
    most[0]
}

#[test]
fn max_runs_bounds_a_loop_wherever_its_decision_lies() {
    for edges in [
        "s -> m -> t -> x -> {m e}",
        "s -> m -> x -> {t e}; t -> m",
        "y [kind=xor]; s -> m -> t -> y -> {a b} -> c -> x -> {m e}",
        "y [kind=xor]; s -> m -> t -> y -> {a z}; a -> x -> {m z}; z -> e",
    ] {
        let body = format!("m, x [kind=xor]; {edges}");
        assert_eq!(most_runs(&dot(&body), "t"), None, "{edges}");
        let bounded = format!("{body}; t [max_runs=3]");
        assert_eq!(verdict(&bounded), "sound", "{edges}");
        assert_eq!(most_runs(&dot(&bounded), "t"), Some(3), "{edges}");
    }
}

#[test]
fn the_count_restarts_when_the_loop_is_entered_anew() {
    let nested = "m, n, x, y [kind=xor]; s -> m -> outer -> n -> inner -> x -> {n y}; y -> {m e};
        outer [max_runs=2]; inner [max_runs=3]";
    assert_eq!(verdict(nested), "sound");
    assert_eq!(most_runs(&dot(nested), "inner"), Some(6));
}

#[test]
fn only_a_graph_with_a_loop_asks_whether_every_run_ends() {
    assert!(dot("s -> a -> e").probes.is_empty());
    let questions = |limit: &str| {
        let probes = dot(&format!("a [split=xor {limit}]; s -> a -> {{a e}}")).probes;
        probes
            .into_iter()
            .map(|probe| probe.question)
            .collect::<Vec<_>>()
    };
    assert_eq!(questions(""), [Question::Always]);
    assert_eq!(
        questions("max_runs=2"),
        [Question::EveryRunEnds, Question::SomeRunIsEndless]
    );
}

#[test]
fn wide_connectors_stay_small() {
    let branches: String = (0..30).map(|branch| format!("t{branch} ")).collect();
    for kind in ["or", "m_of_n m=15"] {
        // The second edge into `t0` keeps the connectors from being a block.
        for stray in ["", "t1 -> t0"] {
            let model = dot(&format!(
                "x, j [kind={kind}] s -> x -> {{{branches}}} -> j -> e {stray}"
            ));
            assert!(model.net.transition_count() < 800, "{kind} {stray}");
            assert!(model.net.is_plain() || !stray.is_empty());
        }
    }
}

#[test]
fn dot_is_read_as_people_type_it() {
    let model = reading(
        "g.GV",
        r#"/* a claim */ # from a preprocessor
        strict DiGraph "my claim" {
          rankdir = LR; graph [fontsize=10]; edge [color="grey"]
          "the start" [kind=START, shape=circle][pin=true];
          subgraph cluster_0 { label="choices"; node [kind=xor label="\N?"]; x; 2 }
          é [label=<<b>Pay</b> &amp;<br/>file>]; // a task, as the default has ended
          b [label="two\n" + "\"lines\""]
          "the start":s -> x:in:n -> {é; b} -> 2 -> end [label=next]
          x -> b
          end [kind="end"]
        }"#,
    )
    .unwrap();
    let nodes = model
        .elements
        .iter()
        .filter(|(_, element)| element.link().is_none());
    let nodes: Vec<_> = nodes.map(|(_, node)| (node.noun, node.name())).collect();
    let expected = [
        ("start", "the start"),
        ("XOR connector", "x?"),
        ("XOR connector", "2?"),
        ("task", "Pay & file"),
        ("task", "two\n\"lines\""),
        ("end", "end"),
    ];
    assert_eq!((&*model.name, &nodes[..]), ("my claim", &expected[..]));
    assert_eq!(model.elements.links().count(), 6);
    assert!(truth(&model).is_sound());
}

const JSON: &str = r#"{"nodes": [{"id": "s", "kind": "start"}, {"id": 7, "label": "Pay", "x": [1], "m": null},
  {"id": "e", "kind": "End"}],
 "edges": [{"from": "s", "to": 7}, {"from": "7", "to": "e"}]}"#;

#[test]
fn json_elements_span_their_objects() {
    let model = reading("pay.json", JSON).unwrap();
    let text_of = |id| {
        &JSON[model.elements[model.elements.find(id).unwrap()]
            .span
            .range()]
    };
    assert_eq!(text_of("e"), r#"{"id": "e", "kind": "End"}"#);
    assert_eq!(text_of("s->7"), r#"{"from": "s", "to": 7}"#);
    assert_eq!(model.name, "pay");
    assert!(truth(&model).is_sound());
}

#[test]
fn faulty_json_is_named_with_its_place() {
    for (old, new, expected) in [
        (
            "\"End\"",
            "\"edn\"",
            "2:23 there is no kind 'edn'; did you mean 'end'?",
        ),
        (
            "\"x\"",
            "\"maxRuns\"",
            "1:68 there is no attribute 'maxRuns'; did you mean 'max_runs'?",
        ),
        (
            "\"from\": \"s\"",
            "\"form\": \"s\"",
            "3:13 an edge needs \"from\"; did you mean \"from\"?",
        ),
        (
            "\"to\": \"e\"",
            "\"to\": \"ee\"",
            "3:56 no node has the id 'ee'; did you mean 'e'?",
        ),
        (
            "\"id\": \"e\"",
            "\"id\": \"s\"",
            "2:10 two nodes have the id 's'",
        ),
        ("\"x\"", "\"label\"", "1:68 a node has \"label\" twice"),
        (
            "\"End\"}",
            "\"End\"},",
            "2:30 this is not valid JSON: no comma may follow the last item",
        ),
        (
            "\"End\"",
            "\"task\"",
            "1:1 the graph has no end; give one node the kind 'end'",
        ),
    ] {
        assert_eq!(complaint("g.json", &JSON.replace(old, new)), expected);
    }
}

#[test]
fn faulty_dot_is_named_with_its_place() {
    for (body, expected) in [
        (
            "s -> a -- e }",
            "2:8 expected '->', found '-'; a workflow's edges have a direction",
        ),
        (
            "s -> a -> e; a [label=\"x] }",
            "2:23 this string is never closed",
        ),
        (
            "s -> a -> e",
            "2:12 the file ends where a node, an edge or '}' is expected",
        ),
        (
            "s -> a -> e; a [knid=xor] }",
            "2:17 there is no attribute 'knid'; did you mean 'kind'?",
        ),
        (
            "s -> a -> e; a [kind=m_of_n] }",
            "2:22 an m_of_n needs 'm', the number of edges that it counts",
        ),
        (
            "s -> a -> e; a [max_runs=0] }",
            "2:26 'max_runs' must be a whole number, 1 or more",
        ),
        (
            "s -> a -> e; a [kind=xor join=and] }",
            "2:31 'a' has 'join', which only a task can have",
        ),
        (
            "x [kind=m_of_n m=3] s -> x -> {a b} -> c -> e }",
            "2:1 'x' has m = 3, but only 2 outgoing edges",
        ),
        (
            "s -> pack; pakc -> e }",
            "2:12 no path leads from the start to 'pakc' or 'e'; are 'pakc' and 'pack' meant to be one node?",
        ),
        (
            "s -> x [kind=xor] x -> e }",
            "2:9 'kind' belongs to a node, but here it is given to an edge; give the node a statement of its own, as in x [kind=xor]",
        ),
    ] {
        let text = format!("digraph {{ s [kind=start] e [kind=end]\n{body}");
        assert_eq!(complaint("g.dot", &text), expected);
    }
}

#[test]
fn other_json_and_dot_is_foreign() {
    for (name, text) in [
        ("package.json", r#"{"name": "app", "version": "1.0.0"}"#),
        ("list.json", "[1, 2]"),
        ("tsconfig.json", "{ // options\n }"),
        (
            "cluster.json",
            r#"{"nodes": [{"id": "a", "kind": "Pod"}], "edges": []}"#,
        ),
        ("calls.dot", "digraph { main -> parse [color=red] }"),
        ("friends.dot", "graph { a -- b }"),
    ] {
        assert!(reading(name, text).unwrap_err().is_foreign, "{name}");
    }
}

#[test]
fn nesting_is_limited() {
    let check = |depth: usize| {
        let json = JSON.replace("[1]", &("[".repeat(depth - 3) + &"]".repeat(depth - 3)));
        let (open, close) = ("{".repeat(depth), "}".repeat(depth));
        let dot = format!("digraph {open} s [kind=start] e [kind=end] s -> e {close}");
        [reading("g.json", &json), reading("g.dot", &dot)]
            .map(|model| model.err().map(|rejection| rejection.finding.kind))
    };
    let outcomes = std::thread::Builder::new()
        .stack_size(32 << 20)
        .spawn(move || [check(1_000), check(1_001)]);
    let past = Some(joinwise_model::Kind::Limit);
    assert_eq!(
        outcomes.unwrap().join().unwrap(),
        [[None, None], [past, past]]
    );
}
