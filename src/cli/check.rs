//! `sortie check`: reports the errors and warnings in levels, campaigns and data directories.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::print_diagnostics;
use crate::content::{self, CampaignOrigin, Diagnostics, LevelOrigin, LocatedDiagnostic, Severity};
use crate::describe::format_count;

#[derive(clap::Args)]
pub struct Args {
    /// Level files, directories of level files, campaigns, or a `data` directory
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print each diagnostic as a line of JSON, for an editor
    #[arg(long)]
    json: bool,
}

/// Checks each path. The exit status is 1 if there is any error.
pub fn main(args: Args) -> io::Result<ExitCode> {
    // One collection removes the duplicates from data that several levels share.
    let mut diagnostics = Diagnostics::default();
    let mut file_count = 0;
    for path in &args.paths {
        let files = list_files(path);
        file_count += files.len();
        for file in check_campaign(path, files, &mut diagnostics) {
            diagnostics.merge(check_file(&file));
        }
    }

    // Write errors are ignored, so that the exit status is the result even if the pipe is closed.
    let _ = if args.json {
        print_json(&diagnostics)
    } else {
        print_diagnostics(&diagnostics);
        print_summary(file_count, &diagnostics)
    };
    let has_errors = diagnostics.count(Severity::Error) > 0;
    Ok(if has_errors { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Expands a directory into its RON files and its `data` directory. Returns `path` itself if it
/// contains neither, so that loading it reports an error.
fn list_files(path: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if path.is_dir() && content::find_data_directory(path).is_none() {
        files = content::list_ron_files(path).unwrap_or_default();
        let data_directory = path.join(content::DATA_DIRECTORY);
        if data_directory.is_dir() {
            files.push(data_directory);
        }
    }
    if files.is_empty() {
        files.push(path.into());
    }
    files
}

/// If `path` is a campaign, checks it with its levels. Returns the `files` that remain unchecked.
fn check_campaign(
    path: &Path,
    mut files: Vec<PathBuf>,
    diagnostics: &mut Diagnostics,
) -> Vec<PathBuf> {
    let Some(origin) = CampaignOrigin::from_path(path) else { return files };
    let (campaign, campaign_diagnostics) = origin.load();
    diagnostics.merge(campaign_diagnostics);
    files.retain(|file| !file.ends_with(content::CAMPAIGN_FILE));
    if let Some(campaign) = campaign {
        files.retain(|file| !campaign.chapters.iter().any(|chapter| file.ends_with(&chapter.id)));
    }
    files
}

/// Checks a level, or the whole data directory that `path` is or belongs to.
fn check_file(path: &Path) -> Diagnostics {
    match content::find_data_directory(path) {
        Some(directory) => content::check_data_directory(directory),
        None => LevelOrigin::from_path_or_name(path).load().diagnostics,
    }
}

fn print_summary(file_count: usize, diagnostics: &Diagnostics) -> io::Result<()> {
    writeln!(
        io::stdout(),
        "Checked {}: {}, {}.",
        format_count(file_count as u64, "file"),
        format_count(diagnostics.count(Severity::Error) as u64, "error"),
        format_count(diagnostics.count(Severity::Warning) as u64, "warning")
    )
}

fn print_json(diagnostics: &Diagnostics) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    for diagnostic in diagnostics.iter() {
        writeln!(stdout, "{}", to_json(&diagnostic))?;
    }
    Ok(())
}

fn to_json(diagnostic: &LocatedDiagnostic) -> serde_json::Value {
    let highlighted_text = &diagnostic.source_line[diagnostic.highlight.clone()];
    json!({
        "severity": format!("{:?}", diagnostic.severity).to_lowercase(),
        "file": diagnostic.file,
        "line": diagnostic.line,
        "column": diagnostic.column,
        "end_column": diagnostic.column + highlighted_text.chars().count(),
        "message": diagnostic.message,
        "help": diagnostic.help,
        "note": diagnostic.note,
    })
}
