//! Finds the files to check, and gets their bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use joinwise_formats::Search;
use joinwise_formats::limits::FILE_BYTES;
use joinwise_net::{Budget, Limit};
use walkdir::WalkDir;

#[derive(Clone, Debug)]
pub enum Input {
    /// A file that the user named, so it is reported whatever it holds.
    File(PathBuf),
    /// A file that a folder's search found.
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

/// `path` itself or, for a folder, the files in it with a model's ending, in path order.
pub fn discover(path: &Path) -> Vec<Input> {
    if !path.is_dir() {
        return vec![Input::File(path.to_owned())];
    }
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry));
    let inputs = entries.filter_map(|entry| match entry {
        Ok(entry) => (Search::of(entry.path()) != Search::Skips && entry.path().is_file())
            .then(|| Input::Found(entry.into_path())),
        Err(error) => Some(Input::Unusable {
            name: error.path().unwrap_or(path).display().to_string(),
            cause: format!("the folder cannot be searched: {}", error.io_error()?),
        }),
    });
    inputs.collect()
}

impl Input {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::Found(path) => path.display().to_string(),
            Self::Stdin => "-".to_owned(),
            Self::Bytes { name, .. } | Self::Unusable { name, .. } => name.clone(),
        }
    }

    /// Whether it is skipped if it turns out to be no model.
    pub(crate) fn may_be_foreign(&self) -> bool {
        matches!(self, Self::Found(path) if Search::of(path) == Search::TakesIfModel)
    }

    pub(crate) fn load(&self, budget: &Budget) -> Result<Vec<u8>, LoadError> {
        match self {
            Self::File(path) | Self::Found(path) => {
                let file = File::open(path)?;
                if file.metadata()?.len() > FILE_BYTES as u64 {
                    return Err(LoadError::TooLarge);
                }
                read_within(file, budget)
            }
            Self::Stdin => read_within(io::stdin().lock(), budget),
            Self::Bytes { bytes, .. } => Ok(bytes.to_vec()),
            Self::Unusable { cause, .. } => Err(LoadError::Unreadable(cause.clone())),
        }
    }
}

/// Reads in pieces, since a pipe or a device does not tell its size.
fn read_within(mut reader: impl Read, budget: &Budget) -> Result<Vec<u8>, LoadError> {
    const PIECE: u64 = 1 << 20;
    let mut bytes = Vec::new();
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
