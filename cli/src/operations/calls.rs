//! A file of recorded calls, streamed once for each server.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use sentinel_core::calls::{CallChecker, Replay};
use sentinel_core::compare::Pair;

use crate::error::{Error, ErrorKind};
use crate::files;

pub(super) struct CallLog {
    name: String,
    file: File,
}

impl CallLog {
    /// Opens `path`, which the user wrote as `typed`.
    pub(super) fn open(typed: &Path, path: &Path) -> Result<Self, Error> {
        let (name, file) = match files::is_stdin(typed) {
            true => (files::STDIN.to_owned(), spool(io::stdin())),
            false => (typed.display().to_string(), File::open(path).and_then(rewindable)),
        };
        let file = file.map_err(|cause| Error::io("read the recorded calls in", path, &cause))?;
        Ok(Self { name, file })
    }

    pub(super) fn replay(&self, pair: &Pair<'_>) -> Result<Replay, Error> {
        let Some((old, new)) = pair.old.zip(pair.new) else { return Ok(Replay::default()) };
        (&self.file).rewind().map_err(|cause| Error::io("read", self.name.as_ref(), &cause))?;
        let mut checker = CallChecker::new(&pair.server, old, new);
        checker
            .read(&self.name, &self.file)
            .map_err(|cause| Error::new(ErrorKind::Input, cause.to_string()))?;
        Ok(checker.finish())
    }
}

fn rewindable(file: File) -> io::Result<File> {
    if file.metadata()?.is_file() { Ok(file) } else { spool(file) }
}

/// A pipe can be read only once. Its copy has no name, so the calls stay private.
fn spool(mut pipe: impl Read) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut pipe, &mut copy)?;
    Ok(copy)
}
