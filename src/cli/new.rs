//! `sortie new`: creates a starter level or campaign.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::ensure_ron_extension;
use super::paths::{create_parent_directory, create_path_error};
use super::shell::quote_path;
use crate::campaign::create_unique_id;
use crate::content::CAMPAIGN_FILE;

const STARTER_LEVEL: &str = include_str!("../../assets/starters/level.ron");
/// The campaign file, with the placeholder `{id}`.
const STARTER_CAMPAIGN: &str = include_str!("../../assets/starters/campaign/campaign.ron");
/// The relative paths and contents of the starter campaign's other files.
const STARTER_CAMPAIGN_FILES: [(&str, &str); 4] = [
    ("01_bridge.ron", STARTER_LEVEL),
    ("02_camp.ron", include_str!("../../assets/starters/campaign/02_camp.ron")),
    ("data/characters.ron", include_str!("../../assets/starters/campaign/data/characters.ron")),
    ("data/items.ron", include_str!("../../assets/starters/campaign/data/items.ron")),
];

#[derive(clap::Args)]
pub struct Args {
    /// The file to create; the extension `.ron` is added if it is missing
    path: PathBuf,
    /// Create a directory with a two-level campaign and its own data
    #[arg(long)]
    campaign: bool,
}

/// Writes the starter files. It writes nothing if any of them already exists.
pub fn main(args: Args) -> io::Result<ExitCode> {
    let path = if args.campaign { args.path } else { ensure_ron_extension(args.path) };
    let files = if args.campaign {
        list_campaign_files(&path)
    } else {
        vec![(path.clone(), STARTER_LEVEL.into())]
    };
    if let Some((existing_path, _)) = files.iter().find(|(file_path, _)| file_path.exists()) {
        let message = format!("{} already exists, so nothing was written", existing_path.display());
        return Err(io::Error::other(message));
    }
    for (file_path, contents) in &files {
        create_file(file_path, contents).map_err(|error| create_path_error(file_path, error))?;
    }
    writeln!(io::stdout(), "Wrote {}. Now try: sortie play {}", path.display(), quote_path(&path))?;
    Ok(ExitCode::SUCCESS)
}

/// Returns the paths and contents of a starter campaign in `directory`, with a new campaign id.
fn list_campaign_files(directory: &Path) -> Vec<(PathBuf, String)> {
    let campaign = STARTER_CAMPAIGN.replace("{id}", &create_unique_id());
    let mut files = vec![(directory.join(CAMPAIGN_FILE), campaign)];
    for (name, contents) in STARTER_CAMPAIGN_FILES {
        files.push((directory.join(name), contents.into()));
    }
    files
}

fn create_file(path: &Path, contents: &str) -> io::Result<()> {
    create_parent_directory(path)?;
    File::create_new(path)?.write_all(contents.as_bytes())
}
