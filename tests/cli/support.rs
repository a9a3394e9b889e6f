//! Runs the binary, and makes the files to run it on.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_joinwise");

/// One task between a source and a sink.
pub const SOUND_NET: &str = "place i init 1; place o; trans work in i out o;";
/// A choice whose two branches meet in one transition.
pub const DEADLOCKING_NET: &str = "place i init 1; place a; place b; place o;
trans left in i out a; trans right in i out b; trans join in a, b out o;";

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: Command, stdin: &str) -> Self {
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(stdin)
            .output()
            .expect("the command starts");
        Self {
            code: output.status.code().expect("no signal ends the command"),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    pub fn reports(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).expect("each line is JSON"))
            .collect()
    }

    #[track_caller]
    pub fn report(&self) -> Value {
        let [report] = self
            .reports()
            .try_into()
            .unwrap_or_else(|_| panic!("not one report: {}{}", self.stdout, self.stderr));
        report
    }
}

/// `joinwise` with the words of `arguments`, in `folder`.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command
        .current_dir(folder)
        .args(arguments.split_whitespace())
        .env_remove("CLICOLOR_FORCE");
    command
}

/// Runs in the project's root.
pub fn joinwise(arguments: &str) -> Outcome {
    Outcome::of(
        command(Path::new(env!("CARGO_MANIFEST_DIR")), arguments),
        "",
    )
}

/// A scratch folder to run in.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().expect("a scratch folder can be made"));
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    pub fn write(&self, name: &str, content: &str) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().expect("it is inside the folder"))
            .expect("the folder is writable");
        std::fs::write(path, content).expect("the folder is writable");
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn joinwise(&self, arguments: &str) -> Outcome {
        Outcome::of(command(self.path(), arguments), "")
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).expect("the file was written")
    }
}

/// The JSON report of `command` on a file with this name and content.
pub fn report_on(command: &str, name: &str, content: &str) -> Value {
    Folder::with(&[(name, content)])
        .joinwise(&format!("{command} {name} --format json"))
        .report()
}

/// A sound `.tpn` net with 2 to the power of `branches` states, and two more.
pub fn parallel_net(branches: usize) -> String {
    let list = |prefix| {
        (0..branches)
            .map(|branch| format!("{prefix}{branch}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let mut net = "place i init 1; place o;\n".to_owned();
    for branch in 0..branches {
        let _ = writeln!(
            net,
            "place a{branch}; place b{branch}; trans t{branch} in a{branch} out b{branch};"
        );
    }
    format!(
        "{net}trans fork in i out {}; trans join in {} out o;",
        list("a"),
        list("b")
    )
}
