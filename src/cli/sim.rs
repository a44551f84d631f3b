//! `sortie sim`: plays many battles with a bot, and prints statistics.

use std::io::{self, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::battle_args::BattleArgs;
use super::paths::{
    check_output_path, create_parent_directory, create_path_error, parse_path_with_suffix,
};
use super::{html_report, load_and_report, text_report};
use crate::content::LoadResult;
use crate::rules::Battle;
use crate::simulation::{
    AnswerPolicy, BotPolicy, SimulationConfig, SimulationReport, run_simulation,
};
use crate::storage::disk;

const DEFAULT_BATTLE_COUNT: u64 = 1000;
/// The default for the lookahead bot, which is much slower.
const DEFAULT_LOOKAHEAD_BATTLE_COUNT: u64 = 200;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    battle: BattleArgs,
    /// The number of battles, with consecutive seeds [default: 1000, or 200 for the careful bot]
    #[arg(long, value_name = "N")]
    battles: Option<NonZeroU64>,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Also write an HTML report with charts and heat maps
    #[arg(long, value_name = "FILE.html")]
    #[arg(value_parser = |path: &str| parse_path_with_suffix(path, ".html"))]
    report: Option<PathBuf>,
}

impl Args {
    fn to_simulation_config(&self) -> SimulationConfig {
        let default_battle_count = match self.battle.player {
            BotPolicy::Idle | BotPolicy::Careless => DEFAULT_BATTLE_COUNT,
            BotPolicy::Bot => DEFAULT_LOOKAHEAD_BATTLE_COUNT,
        };
        let core_count = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        SimulationConfig {
            battle_count: self.battles.map_or(default_battle_count, NonZeroU64::get),
            battle_config: self.battle.to_battle_config(),
            turn_limit: self.battle.turns,
            policy: self.battle.player,
            answer_policy: self.battle.answers.unwrap_or(AnswerPolicy::Varied),
            // A thread beyond the core count adds a path cache, but no speed.
            thread_count: self.threads.map_or(core_count, |count| count.min(core_count)),
        }
    }
}

/// The output of `--json`.
#[derive(Serialize)]
struct JsonOutput<'a> {
    seconds: f64,
    #[serde(flatten)]
    report: &'a SimulationReport,
}

/// Runs the simulation, and writes its results in the requested formats.
pub fn main(args: Args) -> io::Result<ExitCode> {
    let LoadResult { level: Some(level), bundle, .. } = load_and_report(&args.battle.level) else {
        return Ok(ExitCode::FAILURE);
    };
    if let Some(html_path) = &args.report {
        check_output_path(html_path, &bundle)?;
    }

    let config = args.to_simulation_config();
    let progress_bar = create_progress_bar(config.battle_count)?;
    let start_time = Instant::now();
    let counters = run_simulation(&level, config, &mut |count| progress_bar.set_position(count));
    let seconds = start_time.elapsed().as_secs_f64();
    progress_bar.finish_and_clear();

    let battle = Battle::with_config(level, config.battle_config);
    let report = SimulationReport::new(&battle, config, &counters);
    // Both outputs are attempted, even if one of them fails.
    let html_result = args.report.as_ref().map_or(Ok(()), |html_path| {
        write_html(html_path, &html_report::render_report(&battle, config, &counters, &report))
    });
    let stdout = &mut io::stdout().lock();
    if args.battle.json {
        writeln!(stdout, "{}", serde_json::to_string(&JsonOutput { seconds, report: &report })?)?;
    } else {
        text_report::write_report(stdout, &battle.level().name, &report, seconds)?;
        write_replay_commands(stdout, &args.battle, config.answer_policy, &report)?;
    }
    html_result?;
    Ok(ExitCode::SUCCESS)
}

/// Creates a progress bar on standard error. It is hidden unless that is a terminal.
fn create_progress_bar(battle_count: u64) -> io::Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("[{bar:30}] {pos} of {len}").map_err(io::Error::other)?;
    Ok(ProgressBar::new(battle_count).with_style(style.progress_chars("# ")))
}

fn write_html(path: &Path, html: &str) -> io::Result<()> {
    create_parent_directory(path)
        .and_then(|()| disk::write_atomically(path, html.as_bytes()))
        .map_err(|error| create_path_error(path, error.kind()))
}

/// Writes the commands that reproduce the first victory and the first defeat.
fn write_replay_commands(
    writer: &mut impl Write,
    args: &BattleArgs,
    answer_policy: AnswerPolicy,
    report: &SimulationReport,
) -> io::Result<()> {
    let answer_policy = if report.answers.is_empty() { Default::default() } else { answer_policy };
    writeln!(writer)?;
    if let Some(seed) = report.win_seed {
        writeln!(writer, "A win:  sortie run {}", args.format_arguments(seed, answer_policy))?;
    }
    if let Some(seed) = report.loss_seed {
        writeln!(writer, "A loss: sortie run {}", args.format_arguments(seed, answer_policy))?;
    }
    writeln!(writer, "With `play` for `run`, the window shows the same battle.")
}
