use joinwise_model::Connector;

use super::{Change, File, NewNode, Side};
use crate::fixtures::{sample_text, truth};

fn pnml() -> File {
    let text = r#"<p:pnml xmlns:p="http://www.pnml.org/version-2009/grammar/pnml">
  <p:net id="n"> <!-- keep me -->
    <p:place id="i"/>
    <p:place id="a"><p:graphics><p:position x="10" y="20"/></p:graphics></p:place>
    <p:place id='o'><p:toolspecific tool="x">&amp;</p:toolspecific></p:place>
    <p:transition id="t"/>
    <p:transition id="u"/>
    <p:arc id="x" source="a" target="u"><p:inscription><p:text> 2 </p:text></p:inscription></p:arc>
    <p:arc id="y" source="t" target = 'a'/>
    <p:arc id="z" source="u" target="o"/>
    <p:arc id="arc_7" source="i" target="t"/>
  </p:net>
</p:pnml>"#;
    File::new("a.pnml", text)
}

#[test]
fn pnml_arcs_are_added_removed_and_moved() {
    let file = pnml();
    let added = "\n    <p:arc id=\"arc_8\" source=\"t\" target=\"o\"/>\n  </p:net>";
    file.assert_gives(&[file.add("t", "o")], &[("\n  </p:net>", added)]);
    let removed = "    <p:arc id=\"z\" source=\"u\" target=\"o\"/>\n";
    file.assert_gives(&[file.remove("u>o")], &[(removed, "")]);
    file.assert_gives(
        &[file.redirect("t>a", Side::Join, "o")],
        &[("= 'a'", "= 'o'")],
    );
}

#[test]
fn a_pnml_weight_is_changed_where_it_stands_or_else_added() {
    let file = pnml();
    file.assert_gives(&[file.weigh("a>u", 1)], &[("> 2 <", "> 1 <")]);
    let added = "'a'>\n      <p:inscription>\n        <p:text>2</p:text>\n      </p:inscription>\n    </p:arc>";
    file.assert_gives(&[file.weigh("t>a", 2)], &[("'a'/>", added)]);
}

#[test]
fn a_new_pnml_place_is_drawn_below_its_twin() {
    let file = pnml();
    let place = "</p:place>\n    <p:place id=\"place_1\">\n      <p:graphics>\n        \
                 <p:position x=\"10\" y=\"70\"/>\n      </p:graphics>\n    </p:place>";
    file.assert_gives(
        &[
            file.add_node(NewNode::Place, Side::Join, "a"),
            file.redirect("t>a", Side::Join, "new"),
        ],
        &[("</p:place>", place), ("= 'a'", "= 'place_1'")],
    );
}

#[test]
fn a_removed_pnml_place_leaves_the_final_marking_too() {
    let (place, entry) = ("<place id='a'/>", "<place idref='a'><text>0</text></place>");
    let body = format!(
        "{}{place}<finalmarkings><marking>{entry}</marking></finalmarkings>",
        crate::fixtures::ONE_STEP
    );
    let file = File::new("a.pnml", crate::fixtures::pnml(&body));
    file.assert_gives(
        &[Change::RemovePlace(file.id("a"))],
        &[(place, ""), (entry, "")],
    );
}

#[test]
fn a_woped_operator_changes_its_kind_and_back() {
    let choice = File::new("a.pnml", sample_text("pnml/travel-woped.pnml"));
    let text = choice
        .apply(&[choice.set("t1", Side::Split, Connector::And)])
        .unwrap();
    assert!(text.contains("type=\"101\"") && !text.contains("t1_op_2"));
    let fork = File::new("a.pnml", text);
    assert!(!truth(&fork.0).proper_completion);
    let text = fork
        .apply(&[fork.set("t1", Side::Split, Connector::Xor)])
        .unwrap();
    assert_eq!(text, choice.0.source.text);
}

#[test]
fn the_copies_of_a_woped_operator_s_arc_are_not_edited_apart() {
    let file = File::new("a.pnml", sample_text("pnml/travel-woped.pnml"));
    assert_eq!(file.apply(&[file.remove("p1>t1")]), None);
    assert_eq!(file.apply(&[file.add("t1", "p4")]), None);
}

#[test]
fn tpn_arcs_are_names_in_lists() {
    let text = "place i init 1; -- the start\nplace \"a b\";\nplace o;\n\
                trans t in i out \"a b\" \"a b\";\ntrans u~\"Use\" in \"a b\", i out o;\ntrans v in i;\n";
    let file = File::new("a.tpn", text);
    let twice = "\"a b\" \"a b\"";
    file.assert_gives(&[file.add("a b", "t")], &[("t in i", "t in i \"a b\"")]);
    file.assert_gives(&[file.add("v", "o")], &[("v in i", "v in i out o")]);
    file.assert_gives(&[file.remove("i>u")], &[(", i", "")]);
    file.assert_gives(&[file.remove("a b>u")], &[("\"a b\", i", "i")]);
    file.assert_gives(&[file.weigh("t>a b", 1)], &[(twice, "\"a b\"")]);
    file.assert_gives(
        &[file.redirect("t>a b", Side::Join, "o")],
        &[(twice, "o o")],
    );
    file.assert_gives(
        &[file.redirect("i>u", Side::Join, "v")],
        &[(", i", ""), ("v in i", "v in i i")],
    );
    file.assert_gives(
        &[
            file.add_node(NewNode::Place, Side::Join, "o"),
            file.redirect("u>o", Side::Join, "new"),
        ],
        &[
            ("place o;", "place o;\nplace place_1;"),
            ("out o", "out place_1"),
        ],
    );
}
