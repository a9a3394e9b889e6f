//! The files of a run: where they are found, and how their bytes are got.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;
use joinwise_formats::limits::FILE_BYTES;
use joinwise_formats::{Rejection, Search};
use joinwise_net::{Budget, Limit};

/// The files of one run. Any path converts into it, and several inputs collect into one.
///
/// ```
/// use joinwise::{Checker, Input};
///
/// let net = Input::bytes("one.tpn", "place i init 1; place o; trans work in i out o;");
/// let both: Input = [Input::path("examples/atm.bpmn"), net].into_iter().collect();
/// let reports = Checker::new().check(both);
/// assert_eq!(reports[1].file(), "one.tpn");
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Input {
    pub(crate) files: Vec<File>,
}

#[derive(Clone, Debug)]
pub(crate) enum File {
    /// It is reported whatever it holds.
    Named(PathBuf),
    /// By a folder's search.
    Found(PathBuf),
    Stdin,
    Bytes {
        name: String,
        bytes: Arc<[u8]>,
    },
    /// A folder that cannot be searched, and why.
    Unusable {
        name: String,
        cause: String,
    },
}

pub(crate) enum LoadError {
    Unreadable(String),
    TooLarge,
    OverBudget(Limit),
}

impl Input {
    /// A file or, for a folder, the files in it that have a model's ending, in path order.
    pub fn path(path: impl AsRef<Path>) -> Self {
        Self::search(path.as_ref(), |_| {})
    }

    /// A file's content. The ending of `name` tells the format where the content does not.
    pub fn bytes(name: &str, content: impl AsRef<[u8]>) -> Self {
        Self::of(File::Bytes {
            name: name.to_owned(),
            bytes: content.as_ref().into(),
        })
    }

    /// Standard input, under the name `-`.
    pub fn stdin() -> Self {
        Self::of(File::Stdin)
    }

    fn of(file: File) -> Self {
        Self { files: vec![file] }
    }

    /// `narrow` may leave out more than the hidden files.
    pub(crate) fn search(path: &Path, narrow: impl FnOnce(&mut WalkBuilder)) -> Self {
        if !path.is_dir() {
            return Self::of(File::Named(path.to_owned()));
        }
        let mut walk = WalkBuilder::new(path);
        walk.standard_filters(false).hidden(true);
        narrow(walk.sort_by_file_name(Ord::cmp));
        let files = walk.build().filter_map(|entry| match entry {
            Ok(entry) => is_candidate(entry.path()).then(|| File::Found(entry.into_path())),
            Err(error) => unusable(path, &error),
        });
        Self {
            files: files.collect(),
        }
    }
}

/// A link that leads nowhere stands where a model should be, so it is taken, to be reported.
fn is_candidate(path: &Path) -> bool {
    Search::of(path) != Search::Skips && fs::metadata(path).map_or(true, |it| it.is_file())
}

fn unusable(folder: &Path, error: &ignore::Error) -> Option<File> {
    match error {
        ignore::Error::WithPath { path, err } => unusable(path, err),
        ignore::Error::WithDepth { err, .. } => unusable(folder, err),
        _ => Some(File::Unusable {
            name: folder.display().to_string(),
            cause: format!(
                "the folder cannot be searched: {}",
                error.io_error()?.kind()
            ),
        }),
    }
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Self {
        Self::path(path)
    }
}

impl FromIterator<Input> for Input {
    fn from_iter<I: IntoIterator<Item = Input>>(inputs: I) -> Self {
        Self {
            files: inputs.into_iter().flat_map(|input| input.files).collect(),
        }
    }
}

impl File {
    #[cfg(feature = "cli")]
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Named(path) | Self::Found(path) => Some(path),
            _ => None,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Named(path) | Self::Found(path) => path.display().to_string(),
            Self::Stdin => "-".to_owned(),
            Self::Bytes { name, .. } | Self::Unusable { name, .. } => name.clone(),
        }
    }

    /// Whether it is skipped if it turns out to be no model.
    /// Whether it gets no report for this.
    pub fn is_skipped_for(&self, rejection: &Rejection) -> bool {
        let may_be_foreign = |path| Search::of(path) == Search::TakesIfModel;
        matches!(self, Self::Found(path)
            if rejection.is_unwanted || (rejection.is_foreign && may_be_foreign(path)))
    }

    /// Whether it can be read only once.
    pub fn is_stream(&self) -> bool {
        match self {
            Self::Named(path) => fs::metadata(path).is_ok_and(|it| !it.is_file()),
            other => matches!(other, Self::Stdin),
        }
    }

    pub fn load(&self, budget: &Budget) -> Result<Vec<u8>, LoadError> {
        match self {
            Self::Named(path) | Self::Found(path) => {
                let file = fs::File::open(path).map_err(|error| unopened(path, error))?;
                match file.metadata()?.len() {
                    size if size > FILE_BYTES as u64 => Err(LoadError::TooLarge),
                    size => read_within(file, size, budget),
                }
            }
            Self::Stdin => read_within(io::stdin().lock(), 0, budget),
            Self::Bytes { bytes, .. } => Ok(bytes.to_vec()),
            Self::Unusable { cause, .. } => Err(LoadError::Unreadable(cause.clone())),
        }
    }
}

fn unopened(path: &Path, error: io::Error) -> LoadError {
    match fs::read_link(path) {
        Ok(target) if error.kind() == io::ErrorKind::NotFound => LoadError::Unreadable(format!(
            "the file cannot be read: it is a link to {}, which does not exist",
            target.display()
        )),
        _ => error.into(),
    }
}

/// Reads in pieces, since a pipe or a device does not tell its size.
fn read_within(mut reader: impl Read, size: u64, budget: &Budget) -> Result<Vec<u8>, LoadError> {
    const PIECE: u64 = 1 << 20;
    let mut bytes = Vec::with_capacity(size.min(PIECE) as usize);
    while reader.by_ref().take(PIECE).read_to_end(&mut bytes)? == PIECE as usize
        && bytes.len() <= FILE_BYTES
    {
        // Decoding makes a second copy.
        budget
            .check()
            .and(budget.check_room_for(bytes.len()))
            .map_err(LoadError::OverBudget)?;
    }
    if bytes.len() > FILE_BYTES {
        Err(LoadError::TooLarge)
    } else {
        Ok(bytes)
    }
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(format!("the file cannot be read: {error}"))
    }
}

#[cfg(feature = "host")]
impl crate::Checker {
    /// Whether the file at `path` is, by any of its names, one that `input` would get a report on.
    /// Ask before writing there.
    ///
    /// ```
    /// let (checker, input) = (joinwise::Checker::new(), joinwise::Input::path("examples"));
    /// assert!(checker.reads(&input, "pnml/../examples/order.bpmn"));
    /// assert!(!checker.reads(&input, "examples/atm.ctl"));
    /// ```
    pub fn reads(&self, input: &Input, path: impl AsRef<Path>) -> bool {
        use same_file::Handle;
        // Opening a pipe would take what it holds.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
        let Some(wanted) = handle(path.as_ref()) else {
            return false;
        };
        let is_it = |file: &&File| match file {
            File::Named(path) | File::Found(path) => handle(path).as_ref() == Some(&wanted),
            File::Stdin => Handle::stdin().is_ok_and(|stdin| stdin == wanted),
            File::Bytes { .. } | File::Unusable { .. } => false,
        };
        let is_skipped = |file: &File| {
            let bytes = file.load(&self.read.budget).unwrap_or_default();
            let reading = joinwise_formats::read(&file.name(), &bytes, &self.read);
            matches!(&reading[..], [Err(rejection)] if file.is_skipped_for(rejection))
        };
        let mut same = input.files.iter().filter(is_it);
        same.any(|file| !(matches!(file, File::Found(_)) && is_skipped(file)))
    }
}
