use joinwise_model::ElementId;

use super::{Change, File};
use crate::fixtures::sample_text;

fn route(name: &str) -> File {
    File::new("a.xrl", sample_text(&format!("xrl/unsound/{name}.xrl")))
}

fn first(file: &File, tag: &str) -> ElementId {
    let mut elements = file.0.elements.iter();
    elements.find(|(_, element)| element.noun == tag).unwrap().0
}

#[test]
fn a_timeout_goes_last_in_its_wait() {
    let file = route("wait_all");
    let timeout = "\"paid\"/>\n        <timeout time=\"1 day\" type=\"relative\"/>";
    file.assert_gives(
        &[Change::AddTimeout(first(&file, "wait_all"))],
        &[("\"paid\"/>", timeout)],
    );
}

#[test]
fn a_stop_is_moved_with_its_line() {
    let file = route("stop");
    let (element, after) = (first(&file, "stop"), file.id("count_cash"));
    file.assert_gives(
        &[Change::MoveAfter { element, after }],
        &[
            ("\n      <stop/>", ""),
            ("\"till\"/>", "\"till\"/>\n    <stop/>"),
        ],
    );
}

#[test]
fn a_block_changes_both_tags_and_loses_its_number() {
    let tasks = "<task name='a' address='x'/><task name='b' address='x'/>";
    let text = format!(
        "<route name='r'><parallel_part_sync number='1'>{tasks}</parallel_part_sync ></route>"
    );
    let file = File::new("a.xrl", text);
    let (block, tag) = (first(&file, "parallel_part_sync"), "parallel_sync");
    file.assert_gives(
        &[Change::Rename { block, tag }],
        &[("part_sync number='1'", "sync"), ("part_", "")],
    );
}
