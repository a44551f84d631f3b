//! Runs a level in a minimal Bevy `App` that has only the battle plugins. The player ends each turn
//! without acting, and two systems print what the plugins' messages and components say.
//!
//! ```sh
//! cargo run --example headless_battle -- the_ford
//! ```

use std::path::PathBuf;

use bevy::prelude::*;
use sortie::content::LevelOrigin;
use sortie::game::battle::{
    BattleEvent, BattlePlayback, BattleUnit, GridPosition, Health, LastDecision, MovementRules,
    StartBattle,
};
use sortie::game::{BattlePlugins, UserSettings};
use sortie::replay::History;
use sortie::rules::{self, Battle};
use sortie::storage::settings::{AnimationSpeed, DuelPromptMode, Settings};

const SEED: u64 = 1;
const TURN_LIMIT: u32 = 10;

fn main() -> AppExit {
    let path = std::env::args_os().nth(1).map_or(PathBuf::from("the_ford"), PathBuf::from);
    let loaded = LevelOrigin::from_path_or_name(&path).load();
    let Some(level) = loaded.level else {
        eprint!("{}", loaded.diagnostics.render(false));
        return AppExit::error();
    };

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, BattlePlugins))
        .insert_resource(UserSettings(Settings {
            animation_speed: AnimationSpeed::Instant,
            duel_prompt_mode: DuelPromptMode::Never,
            ..default()
        }))
        .add_systems(PostUpdate, (print_events, end_turn, exit_when_finished).chain());
    app.world_mut().trigger(StartBattle {
        battle: Battle::new(level, SEED).with_turn_limit(TURN_LIMIT),
        history: History::new(loaded.bundle, None),
        recording: None,
    });
    app.run()
}

fn print_events(mut events: MessageReader<BattleEvent>, playback: Res<BattlePlayback>) {
    for &BattleEvent(event) in events.read() {
        println!("{}", sortie::describe::log::format_json(playback.battle(), event));
    }
}

fn end_turn(mut playback: ResMut<BattlePlayback>) {
    if playback.is_awaiting_command() {
        playback.queue_command(rules::Command::EndPhase);
    } else if playback.is_awaiting_answer() {
        playback.queue_command(rules::Command::Answer(0));
    }
}

/// Prints each unit's components, and stops the app.
fn exit_when_finished(
    playback: Res<BattlePlayback>,
    units: Query<(Entity, &BattleUnit, &GridPosition, &Health, &MovementRules)>,
    decisions: Query<&LastDecision>,
    mut exit: MessageWriter<AppExit>,
) {
    if !playback.is_finished() {
        return;
    }
    for (entity, unit, position, health, rules) in &units {
        let name = playback.battle().format_unit_id(unit.0);
        print!("{name} at {}, {}/{} HP", position.0, health.hp, health.max_hp);
        if let Ok(LastDecision(decision)) = decisions.get(entity)
            && let Some((rule_index, _)) = decision.selection
        {
            print!(", last ran rule {} of {}", rule_index + 1, rules.len());
        }
        println!();
    }
    exit.write(AppExit::Success);
}
