//! `convert`, and how output files are replaced.

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET};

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
