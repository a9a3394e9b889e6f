use joinwise_model::{Kind, Model};

use crate::fixtures::{model, rejection};

fn edges(model: &Model) -> String {
    let ids = model
        .elements
        .links()
        .map(|(id, _)| &*model.elements[id].id);
    ids.collect::<Vec<_>>().join(" ")
}

/// The edges between `a`, `b`, `c` and `d`, where every node is also on a path of its own.
fn written(opening: &str, statements: &str) -> (String, usize) {
    let text = format!(
        "{opening} {{ s [kind=start]; e [kind=end]; s -> x -> {{a b c d}} -> y -> e; {statements} }}"
    );
    let model = model("g.dot", text);
    assert!(
        model
            .remarks
            .iter()
            .all(|remark| remark.kind == Kind::IgnoredFlow)
    );
    let all = edges(&model);
    let (_, own) = all.split_once("y->e").unwrap();
    (own.trim().to_owned(), model.remarks.len())
}

#[test]
fn edges_are_those_that_graphviz_draws() {
    for (statements, expected, warnings) in [
        ("subgraph g {a} d -> subgraph g {b}", "d->a d->b", 0),
        ("subgraph g {subgraph h {a}} d -> subgraph g {}", "d->a", 0),
        ("subgraph g {subgraph h {a}} d -> subgraph h {b}", "d->b", 0),
        ("{a} d -> {b}", "d->b", 0),
        ("a -> b [key=k]; a -> b [key=k]", "a->b", 0),
        (
            "a -> b [key=k]; a -> b [key=l]; a -> b",
            "a->b a->b a->b",
            0,
        ),
        ("a -> b [key=k]; a -> c [key=k]", "a->b a->c", 0),
        ("edge [key=k]; a -> b; a -> b", "a->b a->b", 0),
        (
            "a -> b [style=invis]; c -> d [style=\"bold, invis\"]",
            "",
            2,
        ),
        (
            "a -> b; edge [style=invis]; a -> c; a -> d [style=solid]",
            "a->b a->d",
            1,
        ),
        ("{edge [style=invis]; a -> b} a -> c", "a->c", 1),
        (
            "subgraph g {edge [style=invis]} a -> b; subgraph g {a -> c}",
            "a->b",
            1,
        ),
        (
            "a -> b [key=k, style=invis]; a -> b [key=k, style=bold]",
            "a->b",
            0,
        ),
        (
            "a -> b [key=k]; edge [style=invis]; a -> b [key=k]",
            "a->b",
            0,
        ),
        ("gap [style=invis]; a -> gap -> b [style=invis]", "", 2),
        ("a [style=invis]; a -> b [dir=back]", "a->b", 1),
    ] {
        assert_eq!(
            written("digraph", statements),
            (expected.to_owned(), warnings),
            "{statements}"
        );
    }
    let restated = written(
        "strict digraph",
        "a -> b; a -> c; a -> c; a -> b [style=invis]",
    );
    assert_eq!(restated, ("a->c".to_owned(), 1));
}

#[test]
fn a_reopened_subgraph_keeps_its_defaults() {
    let text = "digraph { s [kind=start]; e [kind=end]; subgraph g { node [kind=xor] } subgraph g { x } s -> x -> t -> e }";
    let model = model("g.dot", text);
    let is_task =
        |id| model.elements[model.elements.find(id).unwrap()].shape == joinwise_model::Shape::Task;
    assert_eq!([is_task("x"), is_task("t")], [false, true]);
}

#[test]
fn the_charset_is_honoured() {
    let file = |setting: &str, name: &[u8]| {
        [
            b"digraph { s [kind=start]; e [kind=end]; s -> ",
            name,
            b" -> e; ",
            setting.as_bytes(),
            b" }",
        ]
        .concat()
    };
    for setting in [
        "charset=latin1",
        "graph [charset=\"ISO-8859-1\"]",
        "charset=\"Latin-1\"",
    ] {
        assert_eq!(
            edges(&model("g.dot", file(setting, b"pr\xEAt"))),
            "s->prêt prêt->e"
        );
    }
    let saved_again = file("charset=latin1", "prêt".as_bytes());
    assert_eq!(edges(&model("g.dot", saved_again)), "s->prêt prêt->e");
    let undeclared = rejection("g.dot", file("", b"pr\xEAt"));
    assert_eq!(undeclared.finding.message, "the text is not valid UTF-8");
}
