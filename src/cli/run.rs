//! `sortie run`: plays one battle with a bot, and prints its log.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::battle_args::BattleArgs;
use super::paths::{check_output_path, create_path_error, parse_path_with_suffix};
use super::{load_and_report, print_error, print_events};
use crate::content::{LevelOrigin, LoadResult};
use crate::describe::format_script_limit_warning;
use crate::replay::History;
use crate::rules::movement::PathCache;
use crate::rules::{Battle, Event};
use crate::storage::{SAVE_EXTENSION, SaveFile, SaveKind, disk};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    battle: BattleArgs,
    /// Also write the battle to a replay file
    #[arg(long, value_name = "FILE.sortie")]
    #[arg(value_parser = |path: &str| parse_path_with_suffix(path, SAVE_EXTENSION))]
    record: Option<PathBuf>,
}

/// The state of `--record`.
struct ReplayRecorder {
    output_path: PathBuf,
    history: History,
    /// A clone of the battle, to which `history` applies the bot's commands.
    battle: Battle,
}

/// Plays the battle. The exit status doesn't depend on its outcome.
pub fn main(Args { battle: args, record }: Args) -> io::Result<ExitCode> {
    let LoadResult { level: Some(level), bundle, .. } = load_and_report(&args.level) else {
        return Ok(ExitCode::FAILURE);
    };
    let mut battle =
        Battle::with_config(level, args.to_battle_config()).with_turn_limit(args.turns);
    let mut recorder = None;
    if let Some(output_path) = record {
        check_output_path(&output_path, &bundle)?;
        let history = History::new(bundle, None);
        recorder = Some(ReplayRecorder { output_path, history, battle: battle.clone() });
    }

    let mut bot = args.create_bot();
    let mut path_cache = PathCache::default();
    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut print_result = Ok(());
    let mut outcome = None;
    // A replay must be complete even if the reader of the log closes the pipe.
    while outcome.is_none() && (print_result.is_ok() || recorder.is_some()) {
        let mut commands = Vec::new();
        let mut events = Vec::new();
        outcome = bot.advance_battle(
            &mut battle,
            &mut path_cache,
            &mut |_, command| commands.push(command),
            &mut |event| events.push(event),
        );
        if let Some(ReplayRecorder { history, battle, .. }) = &mut recorder {
            history.follow_bot(battle, &commands, &mut path_cache, &mut |_| {});
        }
        print_script_limit_warnings(&battle, &events);
        if print_result.is_ok() {
            print_result = print_events(&mut stdout, &battle, events, args.json);
        }
    }

    if let Some(recorder) = recorder {
        recorder
            .write_replay(&LevelOrigin::from_path_or_name(&args.level))
            .map_err(|error| create_path_error(&recorder.output_path, error))?;
    }
    print_result?;
    stdout.flush()?;
    Ok(ExitCode::SUCCESS)
}

impl ReplayRecorder {
    fn write_replay(&self, origin: &LevelOrigin) -> io::Result<()> {
        let Self { output_path, history, battle } = self;
        let name = &battle.level().name;
        let (replay, _) = SaveFile::create(SaveKind::Replay, name, origin, history, battle)?;
        let (text, _) = replay.serialize("cannot write the replay")?;
        disk::write_atomically(output_path, text.as_bytes())
    }
}

fn print_script_limit_warnings(battle: &Battle, events: &[Event]) {
    for event in events {
        if let Event::ScriptLimitExceeded { script } = *event {
            let warning = format_script_limit_warning(&battle.level().scripts[script].name);
            print_error(&format!("warning: {warning}\n"));
        }
    }
}
