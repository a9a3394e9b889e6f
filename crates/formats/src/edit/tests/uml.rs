use joinwise_model::Connector::Xor;

use super::{File, Side};

/// References are attributes, as Papyrus writes them, or children, as MagicDraw does.
fn activity() -> File {
    let text = r#"<uml:Model xmlns:uml="u" xmlns:xmi="x">
 <packagedElement xmi:type="uml:Activity" xmi:id="activity">
  <node xmi:type="uml:InitialNode" xmi:id="s"/>
  <node xmi:type="uml:ForkNode" xmi:id="f" outgoing="fa fb"/>
  <node xmi:type="uml:OpaqueAction" xmi:id="a" outgoing="am"/>
  <node xmi:type="uml:OpaqueAction" xmi:id="b"/>
  <node xmi:type="uml:MergeNode" xmi:id="m">
   <incoming xmi:idref="am"/>
   <incoming xmi:idref="bm"/>
  </node>
  <edge xmi:type="uml:ControlFlow" xmi:id="bm" source="b"><target xmi:idref="m"/></edge>
  <edge xmi:type="uml:ControlFlow" xmi:id="fa" source="f" target="a"/>
  <edge xmi:type="uml:ControlFlow" xmi:id="fb" source="f" target="b"/>
  <edge xmi:type="uml:ControlFlow" xmi:id="am" source="a" target="m"/>
  <edge xmi:type="uml:ControlFlow" xmi:id="sf" source="s" target="f"/>
 </packagedElement>
</uml:Model>"#;
    File::new("a.uml", text)
}

const END: &str = "\n </packagedElement>";
const FROM_A: &str = "\n   <incoming xmi:idref=\"am\"/>";

fn last_edge(from: &str, to: &str) -> String {
    format!(
        "\n  <edge xmi:type=\"uml:ControlFlow\" xmi:id=\"flow_1\" source=\"{from}\" target=\"{to}\"/>{END}"
    )
}

#[test]
fn a_fork_becomes_a_decision() {
    let file = activity();
    file.assert_gives(
        &[file.set("f", Side::Split, Xor)],
        &[("ForkNode", "DecisionNode")],
    );
}

#[test]
fn the_lists_of_an_edge_s_ends_follow_it() {
    let file = activity();
    let entry = "<incoming xmi:idref=\"flow_1\"/>\n  </node>";
    file.assert_gives(
        &[file.add("f", "m")],
        &[
            ("fa fb", "fa fb flow_1"),
            ("</node>", &format!(" {entry}")),
            (END, &last_edge("f", "m")),
        ],
    );
    let edge = "\n  <edge xmi:type=\"uml:ControlFlow\" xmi:id=\"am\" source=\"a\" target=\"m\"/>";
    file.assert_gives(
        &[file.remove("a>m")],
        &[(" outgoing=\"am\"", ""), (FROM_A, ""), (edge, "")],
    );
    file.assert_gives(
        &[file.redirect("f>b", Side::Split, "a")],
        &[
            ("fa fb", "fa"),
            ("outgoing=\"am\"", "outgoing=\"am fb\""),
            ("\"f\" target=\"b\"", "\"a\" target=\"b\""),
        ],
    );
}

#[test]
fn a_join_node_takes_over_the_edges_of_its_neighbour() {
    let file = activity();
    file.assert_gives(
        &file.join_before("m", ["a", "b"]),
        &[
            (FROM_A, ""),
            ("idref=\"bm\"", "idref=\"flow_1\""),
            (
                "</node>",
                "</node>\n  <node xmi:type=\"uml:JoinNode\" xmi:id=\"join_1\"/>",
            ),
            ("idref=\"m\"", "idref=\"join_1\""),
            ("target=\"m\"", "target=\"join_1\""),
            (END, &last_edge("join_1", "m")),
        ],
    );
}
