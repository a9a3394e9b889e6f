use joinwise_model::Connector::{And, Xor};

use super::{File, Side};

fn json() -> File {
    let text = r#"{"x-editor": {"zoom": 1.50}, "nodes": [
  {"id": "s", "kind": "start"},
  {"id": "f", "kind": "AND"},
  {"id": "a"},
  {"id": "b"},
  {"id": "j", "kind": "m_of_n", "m": 2},
  {"id": "c", "label": "Caf\u00e9"},
  {"id": "e", "kind": "end"}
], "edges": [
  {"from": "s", "to": "f"}, {"from": "f", "to": "a"}, {"from": "f", "to": "b"},
  {"from": "a", "to": "j"}, {"from": "b", "to": "j"}, {"from": "j", "to": "c"},
  {"from": "c", "to": "e"},
  {"from": "f", "to": "c"}
]}"#;
    File::new("a.json", text)
}

#[test]
fn a_json_connector_changes_in_the_file_s_letter_case() {
    let file = json();
    file.assert_gives(&[file.set("f", Side::Split, Xor)], &[("AND", "XOR")]);
    file.assert_gives(
        &[file.set("j", Side::Join, Xor)],
        &[(r#""m_of_n", "m": 2"#, r#""xor""#)],
    );
    file.assert_gives(
        &[file.set("c", Side::Join, And)],
        &[(r#"e9""#, r#"e9", "join": "and""#)],
    );
}

#[test]
fn json_edges_and_nodes_keep_the_commas_right() {
    let file = json();
    let added = ",\n  {\"from\": \"a\", \"to\": \"b\"}\n]}";
    file.assert_gives(&[file.add("a", "b")], &[("\n]}", added)]);
    file.assert_gives(
        &[file.remove("f>c")],
        &[(",\n  {\"from\": \"f\", \"to\": \"c\"}", "")],
    );
    file.assert_gives(
        &[file.redirect("f>c", Side::Split, "a")],
        &[(r#""f", "to": "c""#, r#""a", "to": "c""#)],
    );
    file.assert_gives(
        &file.join_before("c", ["j", "f"]),
        &[
            (
                "e9\"},",
                "e9\"},\n  {\"id\": \"join1\", \"kind\": \"and\"},",
            ),
            (r#""to": "c""#, r#""to": "join1""#),
            (r#""to": "c""#, r#""to": "join1""#),
            ("\n]}", ",\n  {\"from\": \"join1\", \"to\": \"c\"}\n]}"),
        ],
    );
}

fn dot() -> File {
    let text = r#"digraph {
	s [kind=start]; e [kind=end]
	f [kind="and", color=red]
	{ node [kind=xor] x; m }
	s -> f -> x -> {a b} -> m
	m -> c -> e [label="]"];
	f -> c // the short cut
} // }
"#;
    File::new("a.dot", text)
}

#[test]
fn a_dot_kind_that_nodes_share_is_overridden_for_one() {
    let file = dot();
    file.assert_gives(
        &[file.set("f", Side::Split, Xor)],
        &[("\"and\"", "\"xor\"")],
    );
    file.assert_gives(
        &[file.set("m", Side::Join, And)],
        &[("cut", "cut\n\tm [kind=and];")],
    );
    file.assert_gives(
        &[file.set("c", Side::Join, Xor)],
        &[("cut", "cut\n\tc [join=xor];")],
    );
}

#[test]
fn a_dot_statement_is_rewritten_only_for_an_edge_of_its_own() {
    let file = dot();
    file.assert_gives(&[file.add("a", "b")], &[("cut", "cut\n\ta -> b;")]);
    file.assert_gives(&[file.remove("f>c")], &[("f -> c ", "")]);
    file.assert_gives(
        &[file.redirect("b>m", Side::Join, "c")],
        &[("x -> {a b} -> m", "x -> a; x -> b; a -> m; b -> c")],
    );
    file.assert_gives(
        &file.join_before("c", ["m", "f"]),
        &[
            ("m -> c", "m -> join1 [label=\"]\"]; c"),
            ("f -> c", "f -> join1"),
            ("cut", "cut\n\tjoin1 [kind=and];\n\tjoin1 -> c;"),
        ],
    );
}
