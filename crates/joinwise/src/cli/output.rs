//! Writing to standard output and to files, without ever losing what a file held.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use same_file::Handle;

use crate::{Checker, Input};

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(mut stream: impl Write, bytes: &[u8]) -> anyhow::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the output")
        }
        _ => Ok(()),
    }
}

/// One line on standard error, such as a `note` or an `error`.
pub fn tell(level: &str, message: &str) -> anyhow::Result<()> {
    let line = format!("{level}: {}\n", joinwise_report::text::printable(message));
    print(io::stderr().lock(), line.as_bytes())
}

/// Writes to `path`, or to standard output if there is none.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> anyhow::Result<()> {
    match path.filter(|path| !is_standard_output(path)) {
        Some(path) => put(path, bytes).with_context(|| format!("cannot write {}", path.display())),
        None => print(io::stdout().lock(), bytes),
    }
}

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn is_standard_output(path: &Path) -> bool {
    is_dash(path) || descriptor(path).is_some_and(|number| number == "1")
}

/// Refuses to write over a model that the command reads, by whatever name.
pub fn check_is_no_model(
    output: Option<&Path>,
    checker: &Checker,
    input: &Input,
) -> anyhow::Result<()> {
    let Some(output) = output.filter(|path| !is_dash(path)) else {
        return Ok(());
    };
    ensure!(
        !checker.reads(input, output),
        "{} is a model that this command reads, so nothing was written; name another file, or use `explain --fix` to repair it in place",
        output.display()
    );
    Ok(())
}

/// Refuses to write over `read`, which is `what` to the command.
pub fn check_is_not(output: Option<&Path>, read: &Path, what: &str) -> anyhow::Result<()> {
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    ensure!(
        output
            .and_then(handle)
            .is_none_or(|output| Some(output) != handle(read)),
        "{} is {what} that this command reads, so nothing was written; name another file",
        read.display()
    );
    Ok(())
}

/// Replacing a file needs only the right to write its folder, so its own rights are asked first.
pub fn check_writable(output: Option<&Path>) -> anyhow::Result<()> {
    let is_replaced = |path: &&Path| !is_dash(path) && path.is_file() && descriptor(path).is_none();
    let Some(path) = output.filter(is_replaced) else {
        return Ok(());
    };
    let file = OpenOptions::new().append(true).open(path);
    let is_read_only = match file.and_then(|file| file.metadata()) {
        Ok(metadata) => metadata.permissions().readonly(),
        Err(error) => error.kind() == io::ErrorKind::PermissionDenied,
    };
    ensure!(
        !is_read_only,
        "{} is read-only, so nothing was written",
        path.display()
    );
    Ok(())
}

fn put(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // A device, a pipe or what a descriptor has open cannot be replaced, and must not be.
        Ok(existing) if !existing.is_file() || descriptor(path).is_some() => {
            OpenOptions::new().append(true).open(path)?.write_all(bytes)
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        existing => {
            let target = links_from(path).last().unwrap_or_default();
            replace(&target, existing.ok(), bytes)
        }
    }
}

/// `path`, and then where each link leads, whether that exists or not.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// As in Linux. A longer chain is a loop, which opening the file reports.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(std::path::absolute(path).ok(), next).take(MOST_LINKS + 1)
}

/// The number of the open file that a name such as `/dev/stdout` stands for.
fn descriptor(path: &Path) -> Option<std::ffi::OsString> {
    let lists_descriptors = |folder: &Path| {
        folder.ends_with("fd") && (folder.starts_with("/dev") || folder.starts_with("/proc"))
    };
    let entry = links_from(path).find(|link| link.parent().is_some_and(lists_descriptors))?;
    Some(entry.file_name()?.to_owned())
}

/// The file holds either its old content or all of the new, whatever happens meanwhile.
fn replace(target: &Path, existing: Option<Metadata>, bytes: &[u8]) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    // Made as any new file is, so that the umask decides who may read it.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    if let Some(existing) = existing {
        if give_owner(draft.as_file(), &existing).is_err() {
            // Another's file that we may write stays theirs only if it is written in place.
            return fs::write(target, bytes);
        }
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

#[cfg(unix)]
fn give_owner(file: &File, like: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(file, Some(like.uid()), Some(like.gid()))
}

#[cfg(not(unix))]
fn give_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}
