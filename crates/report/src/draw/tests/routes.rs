use joinwise_testkit::routes;

use super::*;

#[test]
fn every_element_lies_inside_its_parent_and_nothing_overlaps() {
    for seed in joinwise_testkit::cases(200) {
        let route = routes::arbitrary(&mut fastrand::Rng::with_seed(seed), 14).to_route();
        let elements = read("route.xrl", &route).elements;
        let scene = Drawing::new(&elements, &xrl::NOTATION, &[], usize::MAX).scene;
        assert_clean(&elements, &scene, &route);
        for (id, element) in elements.iter().filter(|(_, it)| it.shape != Shape::Event) {
            let around = frame(&scene, element.parent.unwrap_or(id)).grown(0.01);
            assert!(
                encloses(around, frame(&scene, id)),
                "{} in {route}",
                element.id
            );
        }
    }
}

#[test]
fn the_parts_of_a_long_route_that_are_left_out_are_counted() {
    let tasks: String = (0..3_000)
        .map(|number| format!(r#"<task name="t{number}" address="a"/>"#))
        .collect();
    let elements = read(
        "route.xrl",
        &format!(r#"<route name="r"><sequence>{tasks}</sequence></route>"#),
    )
    .elements;
    let fault = elements.find("t1000").unwrap();
    let scene = Drawing::new(&elements, &xrl::NOTATION, &[fault], 8).scene;
    let mut nodes = solid_nodes(&scene);
    nodes.sort_by_key(|node| node.frame.left as i64);
    let words: Vec<_> = nodes
        .iter()
        .map(|node| node.caption.words.as_str())
        .collect();
    assert_eq!(
        words,
        [
            "",
            "t0",
            "997 more",
            "t998",
            "t999",
            "t1000",
            "t1001",
            "t1002",
            "1,997 more",
            ""
        ]
    );
}
