//! Names a file the same way from every working folder, and matches such names.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

/// Absolute, with no `.` or `..`. Links are not followed, since users write globs for what they see.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}

/// The folder that holds `file`, as an absolute path.
pub(super) fn folder_of(file: &Path) -> PathBuf {
    absolute(&file.join(".."))
}

/// The way from the absolute `folder` to `file`, with `/` on every system.
pub(super) fn relative(folder: &Path, file: &Path) -> String {
    let file = absolute(file);
    // Where a link lies above the folder, only the real paths show that the file is inside.
    let by_real_paths = || {
        let real = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
        Some(
            real.strip_prefix(folder.canonicalize().ok()?)
                .ok()?
                .to_owned(),
        )
    };
    let inside = file.strip_prefix(folder).ok().map(Path::to_owned);
    let way = inside.or_else(by_real_paths).unwrap_or_else(|| {
        let shared = file
            .iter()
            .zip(folder)
            .take_while(|(one, other)| one == other)
            .count();
        let up = folder.iter().skip(shared).map(|_| "..".as_ref());
        up.chain(file.iter().skip(shared)).collect()
    });
    let parts: Vec<_> = way.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// A glob for paths from one folder. It also matches all that lies under what it matches.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    folder: PathBuf,
    glob: GlobMatcher,
}

impl Pattern {
    pub fn new(folder: &Path, text: &str) -> Result<Self, String> {
        let typed = text.replace('\\', "/");
        let plain = match Path::new(&typed).is_absolute() {
            true => relative(folder, Path::new(&typed)),
            false => typed
                .trim_start_matches("./")
                .trim_end_matches('/')
                .to_owned(),
        };
        let glob = GlobBuilder::new(&plain).literal_separator(true).build();
        let glob = glob.map_err(|error| format!("`{text}` is no glob: {}", error.kind()))?;
        Ok(Self {
            folder: folder.to_owned(),
            glob: glob.compile_matcher(),
        })
    }

    /// As in `.gitignore`, a glob with no `/` matches a name at any depth.
    pub fn at_any_depth(folder: &Path, text: &str) -> Result<Self, String> {
        let checked = Self::new(folder, text)?;
        match text.trim_end_matches('/').contains(['/', '\\']) {
            true => Ok(checked),
            false => Self::new(folder, &format!("**/{text}")),
        }
    }

    pub fn matches(&self, file: &Path) -> bool {
        let way = relative(&self.folder, file);
        let folders = way.match_indices('/').map(|(end, _)| &way[..end]);
        let mut prefixes = folders.chain([&way[..]]);
        prefixes.any(|prefix| !prefix.is_empty() && self.glob.is_match(prefix))
    }
}
