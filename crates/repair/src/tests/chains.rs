//! A chain is told as its net change.

use joinwise_formats::ReadOptions;
use joinwise_model::{Connector, Side};
use joinwise_testkit::models::graph;

use crate::chain::Chain;
use crate::context::Context;
use crate::describe;
use crate::operation::Operation;

/// It makes `x` parallel, gives `m` a new join for `a` and `b`, and then one for that and `c`.
fn three_edits() -> (Chain, Context) {
    let model = graph(
        "x [kind=xor]; m [kind=xor]; s -> x -> a -> m -> e; x -> b -> m; x -> c -> m; x -> d -> m",
    );
    let context = Context::of(&model, &ReadOptions::default());
    let (side, kind) = (Side::Join, Connector::And);
    let mut chain = Chain::empty(&model);
    for sources in [&[][..], &["a", "b"], &["c", "join1"]] {
        let model = &chain.last().model;
        let find = |id| model.elements.find(id).unwrap();
        let links = Vec::from_iter(
            sources
                .iter()
                .map(|id| model.links(find(id), Side::Split)[0]),
        );
        let operation = match sources {
            [] => Operation::ChangeKind {
                node: find("x"),
                side: Side::Split,
                kind,
            },
            _ => Operation::InsertGateway {
                node: find("m"),
                side,
                kind,
                links,
            },
        };
        assert!(!chain.is_revised_by(&operation));
        chain = chain.then(operation.clone(), context.apply(model, &operation).unwrap());
    }
    (chain, context)
}

#[test]
fn a_new_element_is_named_by_the_edit_that_adds_it() {
    let (chain, context) = three_edits();
    let last = |chain| {
        describe::repair(chain, &[])
            .edits
            .pop()
            .unwrap()
            .instruction
    };
    assert!(last(&chain).ends_with("from 'c' and the AND connector that edit 2 adds"));
    let without = |index| chain.without(index, |model, operation| context.apply(model, operation));
    let shorter = without(0).unwrap();
    assert!(last(&shorter).ends_with("that edit 1 adds"));
    assert!(without(1).is_none(), "the last edit builds on it");
}

#[test]
fn no_edit_changes_what_another_has_changed_or_added() {
    let (chain, _) = three_edits();
    for (id, is_refused) in [("x", true), ("join1", true), ("m", false)] {
        let node = chain.last().model.elements.find(id).unwrap();
        let (side, kind) = (Side::Join, Connector::Or);
        let operation = Operation::ChangeKind { node, side, kind };
        assert_eq!(chain.is_revised_by(&operation), is_refused, "{id}");
    }
}
