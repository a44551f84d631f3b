//! Validates the paths of output files.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use crate::content::Bundle;

/// Appends `.ron` to `path`, unless it has that extension in any case.
pub(super) fn ensure_ron_extension(mut path: PathBuf) -> PathBuf {
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("ron")) {
        path.as_mut_os_string().push(".ron");
    }
    path
}

/// Parses an output path that must end in `suffix`, so that a mistake can't overwrite a level.
pub(super) fn parse_path_with_suffix(path: &str, suffix: &str) -> Result<PathBuf, String> {
    if path.ends_with(suffix) {
        Ok(path.into())
    } else {
        Err(format!("the file name must end in {suffix}"))
    }
}

/// Fails if `output_path` resolves to the level file, a data file or an asset of `bundle`.
pub(super) fn check_output_path(output_path: &Path, bundle: &Bundle) -> io::Result<()> {
    let Ok(canonical_output) = output_path.canonicalize() else { return Ok(()) };
    let level_path = Path::new(&bundle.level.name);
    let data_paths = bundle.data.iter().map(|source| PathBuf::from(&source.name));
    let asset_paths = bundle.assets.keys().map(|name| level_path.with_file_name(name));
    for input_path in data_paths.chain(asset_paths).chain([level_path.into()]) {
        if input_path.canonicalize().is_ok_and(|path| path == canonical_output) {
            return Err(io::Error::other(format!(
                "cannot write {}: it is the input file {}",
                output_path.display(),
                input_path.display()
            )));
        }
    }
    Ok(())
}

/// Creates an error whose message is `cause`, prefixed by `path`.
pub(super) fn create_path_error(path: &Path, cause: impl Display) -> io::Error {
    io::Error::other(format!("{}: {cause}", path.display()))
}

/// Creates the missing ancestors of `path`.
pub(super) fn create_parent_directory(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)
}
