//! Where a result goes. `-o` loses nothing but the old contents of the file that it names, and those only on success.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub trait Produce: FnOnce(&mut dyn Write) -> io::Result<()> {}

impl<F: FnOnce(&mut dyn Write) -> io::Result<()>> Produce for F {}

enum Target {
    /// A device, a pipe, or a file that the shell has opened, perhaps to append to it.
    Stream,
    /// The file at the end of any symbolic links, which need not exist.
    File(PathBuf),
}

fn target(path: &Path) -> io::Result<Target> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
        if folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd")) {
            return Ok(Target::Stream);
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
            Ok(found) if !found.is_file() => return Ok(Target::Stream),
            _ => return Ok(Target::File(path)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Writes to a file, or for `-` to standard output.
pub fn write(path: &Path, produce: impl Produce) -> io::Result<()> {
    if ["-", "/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&path) {
        return buffered(io::stdout().lock(), produce);
    }
    match target(path)? {
        Target::Stream => buffered(File::options().append(true).open(path)?, produce),
        Target::File(path) => replace(&path, produce),
    }
}

/// Whether writing to `output` would replace the file `input`, by whatever names they go.
pub fn is_input(output: &Path, input: &Path) -> bool {
    // Opening a pipe to compare it would wait for its other end.
    let is_file = |path: &Path| path != Path::new("-") && path.is_file();
    if !is_file(output) {
        return false;
    }
    if input == Path::new("-") {
        return same_file::Handle::stdin()
            .is_ok_and(|stdin| same_file::Handle::from_path(output).is_ok_and(|it| it == stdin));
    }
    is_file(input) && same_file::is_same_file(output, input).is_ok_and(|same| same)
}

fn buffered(out: impl Write, produce: impl Produce) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    produce(&mut out)?;
    out.flush()
}

/// Writes beside `path` and renames, so that a failure leaves the old file whole.
fn replace(path: &Path, produce: impl Produce) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        // A rename asks only for the folder's leave, and the superuser may open any file.
        if old.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        File::options().write(true).open(path)?;
    }
    // Made like any new file, since a temporary file would be private to its owner.
    let mut new = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |name| {
        File::options().read(true).write(true).create_new(true).open(name)
    })?;
    if let Some(old) = &old {
        new.as_file().set_permissions(old.permissions())?;
    }
    buffered(new.as_file(), produce)?;
    if old.is_some_and(|old| has_other_names(&old)) {
        new.rewind()?;
        io::copy(new.as_file_mut(), &mut File::create(path)?)?;
    } else {
        new.persist(path)?;
    }
    Ok(())
}

/// A rename would part the file from its hard links.
#[cfg(unix)]
fn has_other_names(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}
