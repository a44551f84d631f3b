//! `sortie play`: opens the game's window.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use super::window;
use crate::rules::character::Difficulty;
use crate::simulation::{AnswerPolicy, BotPolicy};
#[cfg(feature = "game")]
use {
    crate::content::{LevelOrigin, LoadResult},
    crate::game::{LaunchOptions, OpenRequest},
    crate::replay::History,
    crate::rules::{Battle, BattleConfig},
    crate::storage::{SaveFile, SaveKind},
    std::path::Path,
};

#[derive(clap::Args, Default)]
pub struct Args {
    /// A level file, a campaign's directory, the id of a shipped level, a save, a replay or exported progress [default: the title screen]
    path: Option<PathBuf>,
    /// Also run the events that are only for test play
    #[arg(long)]
    test: bool,
    /// Watch a bot play the level, as `run` would with the same seed
    #[arg(long, value_enum, requires = "path")]
    player: Option<BotPolicy>,
    /// With `--player`, the answers to the choices, as for `run`
    #[arg(long, value_name = "LIST", requires = "player")]
    answers: Option<AnswerPolicy>,
    /// How strong the enemy is [default: as in the settings]
    #[arg(long, value_enum)]
    difficulty: Option<Difficulty>,
    /// With `--player`, a battle that lasts longer is undecided
    #[arg(long, default_value_t = super::DEFAULT_TURNS, value_name = "N", requires = "player")]
    turns: u32,
    #[command(flatten)]
    window: window::Args,
}

#[cfg(feature = "game")]
pub fn main(args: Args) -> io::Result<ExitCode> {
    let mut open_request = args.path.as_deref().map(OpenRequest::from_path);
    let is_valid = match (&open_request, &args.path) {
        (Some(request), Some(path)) => validate_and_report(request, path),
        _ => true,
    };
    if let Some(OpenRequest::Level(origin)) = &open_request
        && let Some(policy) = args.player
        && let Some(replay) = record_bot_replay(origin, policy, &args)?
    {
        open_request = Some(OpenRequest::Save(Ok(replay.into())));
    }
    let options = LaunchOptions {
        open_request,
        is_test: args.test,
        difficulty: args.difficulty,
        ..args.window.to_launch_options()
    };
    Ok(window::open_window(options, is_valid))
}

#[cfg(not(feature = "game"))]
pub fn main(_: Args) -> io::Result<ExitCode> {
    Ok(window::report_missing_window())
}

/// Prints the errors in `request`, and returns whether it can be opened. The window shows them too, but
/// in a terminal a designer can click on their locations.
#[cfg(feature = "game")]
fn validate_and_report(request: &OpenRequest, path: &Path) -> bool {
    let error = match request {
        OpenRequest::Level(_) => return super::load_and_report(path).level.is_some(),
        OpenRequest::Campaign(origin, _) => {
            let (campaign, diagnostics) = origin.load();
            super::print_diagnostics(&diagnostics);
            return campaign.is_some();
        }
        OpenRequest::Save(save) => save.clone().and_then(|save| save.open()).err(),
        OpenRequest::Archive(_, content) => content.clone().err(),
        OpenRequest::Restart(_)
        | OpenRequest::TestPlay(_)
        | OpenRequest::StoredCampaign(_)
        | OpenRequest::Document(_) => None,
    };
    if let Some(error) = &error {
        super::print_error(&format!("error: {error}\n"));
    }
    error.is_none()
}

/// Has `policy` play the level. Returns `None` if the level has errors.
#[cfg(feature = "game")]
fn record_bot_replay(
    origin: &LevelOrigin,
    policy: BotPolicy,
    args: &Args,
) -> io::Result<Option<SaveFile>> {
    let LoadResult { level: Some(level), bundle, .. } = origin.load() else { return Ok(None) };
    let config = BattleConfig {
        seed: args.window.seed.unwrap_or(1),
        difficulty: args.difficulty.unwrap_or_default(),
        is_test: args.test,
    };
    let mut battle = Battle::with_config(level, config).with_turn_limit(args.turns);
    let mut history = History::new(bundle, None);
    let bot = crate::simulation::Bot::new(policy, args.answers.unwrap_or_default());
    history.record_bot(bot, &mut battle, &mut |_| {});
    let name = &battle.level().name;
    let (replay, _) = SaveFile::create(SaveKind::Replay, name, origin, &history, &battle)?;
    Ok(Some(replay))
}
