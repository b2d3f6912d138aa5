//! Atomic replacement: whatever happens, the old file or the new one is there, whole.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;

const DRAFT_SUFFIX: &str = ".sentinel-draft";
const MAX_LINKS: usize = 40;

/// Writes `bytes` to `path` atomically, keeping a symlink and the file's permissions.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    Replacement::begin(path)?.commit(bytes)
}

/// Refuses a folder, a pipe or a device, which a rename would destroy and a read could hang on.
pub(crate) fn check_replaceable(path: &Path) -> Result<(), Error> {
    match fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        true => Err(Error::io("write", path, &io::Error::other("it is not a regular file"))),
        false => Ok(()),
    }
}

/// The sole right to replace a file. Read the file after taking it, and no other run's change
/// can be lost.
pub(crate) struct Replacement {
    /// The path as the user knows it.
    path: PathBuf,
    /// The file behind any symlinks.
    target: PathBuf,
    /// `None` on a file system that has no locks.
    lock: Option<File>,
}

impl Replacement {
    /// Waits for any other run that is replacing this file.
    pub(crate) fn begin(path: &Path) -> Result<Self, Error> {
        check_replaceable(path)?;
        let unwritable = |cause| Error::io("write", path, &cause);
        let target = follow_links(path).map_err(unwritable)?;
        fs::create_dir_all(folder_of(&target)).map_err(unwritable)?;
        let lock = lock_handle(folder_of(&target)).ok().filter(|handle| handle.lock().is_ok());
        let replacement = Self { path: path.to_owned(), target, lock };
        replacement.remove_abandoned_drafts();
        Ok(replacement)
    }

    pub(crate) fn commit(self, bytes: &[u8]) -> Result<(), Error> {
        self.write_and_rename(bytes).map_err(|cause| {
            Error::io("write", &self.path, &cause)
                .with_help("nothing was changed; check the permissions and the free space there")
        })
    }

    fn write_and_rename(&self, bytes: &[u8]) -> io::Result<()> {
        let existing = fs::metadata(&self.target).ok();

        let folder = folder_of(&self.target);
        // `File::create_new` honours the umask, where a temporary file would be private.
        let mut draft = tempfile::Builder::new()
            .prefix(&self.draft_prefix())
            .suffix(DRAFT_SUFFIX)
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(metadata) = existing {
            keep_owner(draft.as_file(), &metadata);
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.target)?;
        // The rename has happened; not every system can also make it durable.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn draft_prefix(&self) -> OsString {
        let name = self.target.file_name().unwrap_or_default();
        [".".as_ref(), name, ".".as_ref()].into_iter().collect()
    }

    /// A run that was killed leaves its draft. Under the lock, no draft has a living owner.
    fn remove_abandoned_drafts(&self) {
        let (Some(_), Ok(entries)) = (&self.lock, fs::read_dir(folder_of(&self.target))) else {
            return;
        };
        let prefix = self.draft_prefix();
        for entry in entries.flatten() {
            let name = entry.file_name();
            let name = name.as_encoded_bytes();
            if name.starts_with(prefix.as_encoded_bytes())
                && name.ends_with(DRAFT_SUFFIX.as_bytes())
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The folder itself is locked: it outlasts the rename, and leaves nothing to clean up.
#[cfg(unix)]
fn lock_handle(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows cannot lock a folder, so one file of the user's stands for all of them.
#[cfg(not(unix))]
fn lock_handle(_folder: &Path) -> io::Result<File> {
    File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(std::env::temp_dir().join("mcp-sentinel.lock"))
}

/// Only root may give a file away, and it is root (in a container) that would otherwise take it.
#[cfg(unix)]
fn keep_owner(draft: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(draft, Some(original.uid()), Some(original.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_draft: &File, _original: &fs::Metadata) {}
