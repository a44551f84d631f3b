//! Has a bot win each level of a campaign alone, and each route with one party, and writes its
//! commands to `tests/walkthroughs`. Run it in the repository's root after changing a level or the
//! data. It keeps every stored battle that is still won, and stores each new one at once.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Parser, Subcommand};
use serde::de::DeserializeOwned;
use sortie::content::{Campaign, CampaignOrigin, Chapter, list_ron_files};
use sortie::replay::{History, RoutePlan, RouteWalkthrough, Walkthrough};
use sortie::rules::{Battle, Level, Outcome};
use sortie::simulation::{AnswerPolicy, Bot, BotPolicy};

const TURN_LIMIT: u32 = 30;

type Result<T, E = Box<dyn Error>> = std::result::Result<T, E>;

#[derive(Parser)]
struct Args {
    /// Without one, it updates every level and every stored route
    #[command(subcommand)]
    task: Option<Task>,
    /// The campaign's directory
    #[arg(long, global = true, default_value = "levels")]
    campaign: PathBuf,
    #[arg(long, global = true, default_value = "tests/walkthroughs")]
    output_directory: PathBuf,
    #[arg(long, global = true, default_value = "careful")]
    player: BotPolicy,
    /// The number of seeds to try in each battle
    #[arg(long, global = true, default_value_t = 200)]
    seeds: u64,
}

#[derive(Subcommand)]
enum Task {
    /// Update the levels with these file names, or all, each with its own party
    Alone { files: Vec<String> },
    /// Create or continue a route. It keeps its `--answer` and `--skip` options
    Route {
        name: String,
        /// A level's file name or a scene's id, and its answers: "after 04_the_marsh.ron=2,1"
        #[arg(long = "answer", value_name = "KEY=NUMBERS")]
        answers: Vec<String>,
        /// A side battle's file name, or a scene's id, to leave out: "scene fireside"
        #[arg(long = "skip", value_name = "KEY")]
        skipped: Vec<String>,
        /// A level to record again even if its stored battle is still won
        #[arg(long = "redo", value_name = "FILE")]
        redone_files: Vec<String>,
    },
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (campaign, diagnostics) = CampaignOrigin::Directory(args.campaign.clone()).load();
    let Some(campaign) = campaign else {
        eprint!("{}", diagnostics.render(false));
        return Err("the campaign has errors".into());
    };
    match &args.task {
        Some(Task::Alone { files }) => update_levels(&args, &campaign, files),
        Some(Task::Route { name, answers, skipped, redone_files }) => {
            let path = args.output_directory.join(format!("routes/{name}.ron"));
            let mut route: RouteWalkthrough = read_file(&path)?.unwrap_or_default();
            for answer in answers {
                let (key, numbers) = answer.rsplit_once('=').ok_or("expected KEY=NUMBERS")?;
                route.plan.answers.insert(key.into(), numbers.into());
            }
            route.plan.skipped.extend(skipped.iter().cloned());
            update_route(&args, &campaign, &path, route, redone_files)
        }
        None => {
            update_levels(&args, &campaign, &[])?;
            read_routes(&args)?
                .into_iter()
                .try_for_each(|(path, route)| update_route(&args, &campaign, &path, route, &[]))
        }
    }
}

fn update_levels(args: &Args, campaign: &Campaign, files: &[String]) -> Result<()> {
    if let Some(file) = files.iter().find(|file| campaign.find_chapter_index(file).is_none()) {
        return Err(format!("the campaign does not list `{file}`").into());
    }
    let chapters = campaign.chapters.iter();
    for chapter in chapters.filter(|chapter| files.is_empty() || files.contains(&chapter.id)) {
        let path = args.output_directory.join("alone").join(&chapter.id);
        let stored: Option<Walkthrough> = read_file(&path)?;
        let level = Level::clone(&chapter.level);
        let (walkthrough, _) =
            find_victory(args, chapter, level, AnswerPolicy::default(), stored.as_slice())?;
        write_file(&path, &format!("{}\n", ron::to_string(&walkthrough)?))?;
    }
    Ok(())
}

/// Plays the plan of `route`, and writes the result to `path` after each battle.
fn update_route(
    args: &Args,
    campaign: &Campaign,
    path: &Path,
    mut route: RouteWalkthrough,
    redone_files: &[String],
) -> Result<()> {
    println!("{}", path.display());
    // The other routes supply the battles that they share with this one.
    let mut stored_routes = read_routes(args)?;
    stored_routes.sort_by_key(|(other_path, _)| other_path != path);
    let plan = route.plan.clone();
    let progress = plan.play_route(campaign, &mut |chapter, level| {
        let policy = plan.get_answer_policy(&chapter.id)?;
        let is_reusable = |other: &RoutePlan| {
            other.get_answer_policy(&chapter.id) == Ok(policy)
                && !redone_files.contains(&chapter.id)
        };
        let candidates: Vec<_> = (stored_routes.iter())
            .filter(|(_, other)| is_reusable(&other.plan))
            .filter_map(|(_, other)| other.battles.get(&chapter.id).cloned())
            .collect();
        let (walkthrough, battle) = find_victory(args, chapter, level, policy, &candidates)?;
        route.battles.insert(chapter.id.clone(), walkthrough);
        write_route(path, &route).map_err(|error| error.to_string())?;
        Ok(battle)
    })?;
    route.battles.retain(|file, _| progress.completed_levels.contains_key(file));
    let ending = progress.find_ending(campaign).map_or("no ending scene", |scene| &scene.id);
    println!("  {ending}, with {} gold", progress.party.get_money());
    write_route(path, &route)
}

/// Returns the first of `candidates` that wins `level`, or else the bot's first victory, with the
/// final state.
fn find_victory(
    args: &Args,
    chapter: &Chapter,
    level: Level,
    answer_policy: AnswerPolicy,
    candidates: &[Walkthrough],
) -> Result<(Walkthrough, Battle), String> {
    for walkthrough in candidates {
        if let Ok(battle) = walkthrough.replay(chapter, level.clone())
            && battle.get_outcome() == Some(Outcome::Victory)
        {
            print_summary(chapter, &battle, "kept");
            return Ok((walkthrough.clone(), battle));
        }
    }
    let level = Arc::new(level);
    for seed in 1..=args.seeds {
        let mut battle = Battle::new(level.clone(), seed).with_turn_limit(TURN_LIMIT);
        let mut history = History::new(chapter.bundle.clone(), None);
        let bot = Bot::new(args.player, answer_policy);
        if history.record_bot(bot, &mut battle, &mut |_| {}) == Outcome::Victory {
            print_summary(chapter, &battle, "recorded");
            return Ok((Walkthrough::from_history(&history, &battle), battle));
        }
    }
    Err(format!("the bot wins {} with no seed from 1 to {}", chapter.id, args.seeds))
}

fn print_summary(chapter: &Chapter, battle: &Battle, status: &str) {
    let members = battle.units().iter().filter(|&(id, _)| battle.is_player_controlled(id));
    let levels: Vec<_> = members.map(|(_, unit)| unit.character.level()).collect();
    println!("  {}: {status}, seed {}, then levels {levels:?}", chapter.id, battle.config().seed);
}

fn read_routes(args: &Args) -> Result<Vec<(PathBuf, RouteWalkthrough)>> {
    let mut routes = Vec::new();
    for path in list_ron_files(&args.output_directory.join("routes")).unwrap_or_default() {
        routes.extend(read_file(&path)?.map(|route| (path, route)));
    }
    Ok(routes)
}

/// Returns `None` if there is no file at `path`.
fn read_file<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let value = ron::from_str(&fs::read_to_string(path)?);
    Ok(Some(value.map_err(|error| format!("{}: {error}", path.display()))?))
}

/// Writes each battle on its own line, so that a diff shows which have changed.
fn write_route(path: &Path, route: &RouteWalkthrough) -> Result<()> {
    let mut text = format!("(\n    plan: {},\n    battles: {{\n", ron::to_string(&route.plan)?);
    for (file, walkthrough) in &route.battles {
        writeln!(text, "        {file:?}: {},", ron::to_string(walkthrough)?)?;
    }
    write_file(path, &(text + "    },\n)\n"))
}

fn write_file(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, text)?)
}
