//! `convert`, and how output files are replaced.

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET, joinwise};

#[test]
fn the_ending_or_the_flag_picks_the_format() {
    let folder = Folder::with(&[("net.tpn", DEADLOCKING_NET)]);
    assert_eq!(folder.joinwise("convert net.tpn -o net.PNML").code, 0);
    assert_eq!(folder.joinwise("check net.PNML").code, 1);
    assert!(
        folder
            .joinwise("convert net.tpn --to lola")
            .stdout
            .contains("TRANSITION")
    );
    assert!(
        folder
            .joinwise("convert net.tpn --to svg --net")
            .stdout
            .contains("<svg")
    );
    let unnamed = folder.joinwise("convert net.tpn -o net.png");
    assert_eq!(unnamed.code, 2);
    assert!(unnamed.stderr.contains("--to"));
}

#[test]
fn a_failed_conversion_leaves_the_output_as_it_was() {
    let folder = Folder::with(&[
        ("junk.tpn", "trans t in nowhere"),
        ("net.tpn", SOUND_NET),
        ("out.pnml", "precious"),
    ]);
    for arguments in [
        "convert junk.tpn -o out.pnml",
        "convert absent.tpn -o out.pnml",
        "convert net.tpn --to lp -o out.pnml",
    ] {
        assert_eq!(folder.joinwise(arguments).code, 2, "{arguments}");
        assert_eq!(folder.read("out.pnml"), "precious");
    }
    assert_eq!(
        std::fs::read_dir(folder.path())
            .expect("the folder exists")
            .count(),
        3
    );
}

#[test]
fn one_of_several_nets_is_picked_by_name() {
    let net = |id: &str| format!("<net id='{id}'><place id='{id}_place'/></net>");
    let folder = Folder::with(&[(
        "two.pnml",
        &format!("<pnml>{}{}</pnml>", net("first"), net("second")),
    )]);
    let unasked = folder.joinwise("convert two.pnml --to tpn");
    assert!(unasked.stdout.contains("first_place") && unasked.stderr.contains("--model"));
    assert!(
        folder
            .joinwise("convert two.pnml --to tpn --model second")
            .stdout
            .contains("second_place")
    );
    assert_eq!(
        folder
            .joinwise("convert two.pnml --to tpn --model third")
            .code,
        2
    );
}

#[test]
fn a_faulty_first_model_is_not_passed_over_in_silence() {
    let nets = "<pnml><net id='first'><place/></net><net id='second'><place id='p'/></net></pnml>";
    let folder = Folder::with(&[("two.pnml", nets)]);
    let unasked = folder.joinwise("convert two.pnml --to tpn");
    assert_eq!((unasked.code, unasked.stdout.as_str()), (2, ""));
    assert!(unasked.stderr.contains("has no id"), "{}", unasked.stderr);
    assert_eq!(
        folder
            .joinwise("convert two.pnml --to tpn --model second")
            .code,
        0
    );
}

#[test]
fn every_sample_rechecks_to_its_verdict_as_pnml() {
    let sources = joinwise("check examples pnml xrl tests/samples tests/reported --format json");
    let mut notions = std::collections::BTreeSet::new();
    for source in sources
        .reports()
        .iter()
        .filter(|report| !report["model"].is_null())
    {
        let file = source["file"].as_str().unwrap();
        let export = joinwise(&format!("convert {file} --to pnml"));
        let copy = crate::support::report_on("check", "export.pnml", &export.stdout);
        // Only the route itself shows that work which piles up in a loop does no harm.
        if !(copy["verdict"] == "unknown" && export.stderr.contains("piles up")) {
            assert_eq!(copy["verdict"], source["verdict"], "{file}");
        }
        assert_eq!(copy["notion"], source["notion"], "{file}");
        notions.insert(copy["notion"].to_string());
    }
    assert_eq!(notions.len(), 5);
}

#[test]
fn inhibitor_and_reset_arcs_are_written_as_prom_does_and_announced() {
    let tours =
        ["pnml", "bpmn", "uml", "json"].map(|ending| format!("tests/samples/tour.{ending}"));
    let mut announced = 0;
    for file in tours
        .iter()
        .map(String::as_str)
        .chain(["pnml/claim.pnml", "xrl/complaint.xrl"])
    {
        let export = joinwise(&format!("convert {file} --to pnml"));
        for kind in ["inhibitor", "reset"] {
            let is_written = export
                .stdout
                .contains(&format!("<arctype><text>{kind}</text>"));
            let is_announced = export
                .stderr
                .contains(&format!("note: the net has {kind} arcs"));
            assert_eq!(is_written, is_announced, "{kind} arcs in {file}");
            announced += usize::from(is_announced);
        }
    }
    assert!(announced >= 5, "{announced}");
    let refused = joinwise("convert tests/samples/tour.bpmn --to lola");
    assert_eq!((refused.code, refused.stdout.as_str()), (2, ""));
    assert!(refused.stderr.contains("convert to PNML instead"));
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("net.tpn", SOUND_NET), ("real.pnml", "old")]);
    let real = folder.path().join("real.pnml");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, folder.path().join("link.pnml")).unwrap();
    assert_eq!(folder.joinwise("convert net.tpn -o link.pnml").code, 0);
    assert!(folder.read("real.pnml").contains("<pnml"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
