//! Runs every `$ joinwise` line in a `console` block of the README and the manual, and holds what it
//! prints against the lines under it. With `JOINWISE_BLESS=1` it rewrites those lines instead.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, Outcome, SOUND_NET, command};

const SAMPLE_FOLDERS: [&str; 5] = [
    "examples",
    "pnml",
    "tests/handlers",
    "tests/reported",
    "xrl",
];
/// As the last line under a command: more follows, which the page leaves out.
const ELLIPSIS: &str = "...";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let manual = fs::read_dir(root().join("docs"))
        .expect("docs/ exists")
        .map(|entry| entry.expect("docs/ is readable").path());
    manual
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([root().join("README.md")])
        .collect()
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).expect("the scratch folder is writable");
        for entry in fs::read_dir(from)
            .expect("the samples are readable")
            .flatten()
        {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::copy(from, to).expect("the scratch folder is writable");
    }
}

fn output_of(folder: &Folder, arguments: &str) -> Vec<String> {
    let mut run = command(folder.path(), "");
    run.args(shlex::split(arguments).unwrap_or_else(|| panic!("bad quoting: {arguments}")));
    let outcome = Outcome::of(run, "");
    (outcome.stdout + &outcome.stderr)
        .lines()
        .map(|line| line.trim_end().to_owned())
        .collect()
}

fn without_timing(line: &str) -> &str {
    let is_timed = [" ms", " s"]
        .iter()
        .any(|unit| line.ends_with(unit) || line.contains(&format!("{unit} (")));
    let cut = line
        .rfind(",\"seconds\":")
        .or_else(|| line.rfind(" in ").filter(|_| is_timed));
    &line[..cut.unwrap_or(line.len())]
}

/// The page with the lines under each command made true, and the number of its commands.
fn corrected(page: &str) -> (String, usize) {
    let folder = Folder::with(&[]);
    SAMPLE_FOLDERS
        .iter()
        .for_each(|name| copy(&root().join(name), &folder.path().join(name)));
    fs::create_dir(folder.path().join("docs")).expect("the scratch folder is writable");
    let (mut result, mut commands, mut is_console) = (Vec::<String>::new(), 0, false);
    let mut lines = page.lines().peekable();
    while let Some(line) = lines.next() {
        result.push(line.to_owned());
        is_console = line == "```console" || (is_console && line != "```");
        let Some(arguments) = line.strip_prefix("$ joinwise ").filter(|_| is_console) else {
            continue;
        };
        commands += 1;
        let shown: Vec<&str> =
            std::iter::from_fn(|| lines.next_if(|next| *next != "```" && !next.starts_with("$ ")))
                .collect();
        let mut printed = output_of(&folder, arguments);
        if shown.last() == Some(&ELLIPSIS) && printed.len() >= shown.len() {
            printed.splice(shown.len() - 1.., [ELLIPSIS.to_owned()]);
        }
        let agrees = printed
            .iter()
            .map(|line| without_timing(line))
            .eq(shown.iter().map(|line| without_timing(line)));
        result.extend(if agrees {
            shown.iter().map(|&line| line.to_owned()).collect()
        } else {
            printed
        });
    }
    (result.join("\n") + "\n", commands)
}

#[test]
fn commands_print_what_the_pages_show() {
    let mut commands = 0;
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let (true_page, count) = corrected(&page);
        commands += count;
        if std::env::var_os("JOINWISE_BLESS").is_some() {
            fs::write(&path, true_page).unwrap();
        } else if let Some((shown, printed)) = page
            .lines()
            .zip(true_page.lines())
            .find(|(shown, printed)| shown != printed)
        {
            panic!(
                "{} shows\n{shown}\nbut the command prints\n{printed}",
                path.display()
            );
        }
    }
    assert!(commands > 10);
}

#[test]
fn links_between_pages_lead_somewhere() {
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let targets = page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(
                path.with_file_name(target).exists(),
                "{} links to {target}",
                path.display()
            );
        }
    }
}

#[test]
fn every_kind_of_finding_is_documented() {
    let page = fs::read_to_string(root().join("docs/findings.md")).unwrap();
    for kind in joinwise_model::Kind::ALL {
        assert!(
            page.contains(&format!("## {}\n", kind.name())),
            "{}",
            kind.name()
        );
    }
}

/// pre-commit adds the staged files that `files` matches, unless `pass_filenames` is false.
#[test]
fn the_hooks_of_the_manual_pass_beside_a_readme() {
    let page = include_str!("../../docs/ci.md");
    let hooks: Vec<_> = page
        .split("```")
        .filter(|it| it.contains("files: ^models/"))
        .collect();
    assert!(!hooks.is_empty());
    for hook in hooks {
        assert!(
            hook.contains("pass_filenames: false") && hook.contains("args: [models]"),
            "{hook}"
        );
    }
    let folder = Folder::with(&[
        ("models/README.md", "# Models"),
        ("models/a.tpn", SOUND_NET),
    ]);
    assert_eq!(folder.joinwise("check models").code, 0);
}
