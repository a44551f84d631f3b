//! The battle plugins, without a window, play the same battle as the command line.

use std::time::Duration;

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use sortie::content::{self, LevelOrigin, LoadResult, Source, shipped};
use sortie::describe::log::format_json;
use sortie::game::battle::{
    ActionRequest, BattleEvent, BattleMap, BattlePlayback, BattleUnit, GridPosition, Health,
    LastDecision, MoveRequest, MoveTarget, MovementRules, RequestSource, StartBattle, StopBattle,
    UnitGroup, UnitSide,
};
use sortie::game::{BattlePlugins, UserSettings};
use sortie::replay::History;
use sortie::rules::{Battle, Command, Pos, SideId};
use sortie::simulation::BotPolicy;
use sortie::storage::settings::{AnimationSpeed, DuelPromptMode, Settings};

use crate::cli::run_sortie;
use crate::support::{DEFAULT_LEVEL, LevelFixture, get_repository_root};

const SEED: u64 = 7;
const TURN_LIMIT: u32 = 20;

fn start_app(loaded: LoadResult, animation_speed: AnimationSpeed) -> App {
    let mut app = App::new();
    let settings =
        Settings { animation_speed, duel_prompt_mode: DuelPromptMode::Never, ..default() };
    app.add_plugins((MinimalPlugins, BattlePlugins)).insert_resource(UserSettings(settings));
    app.world_mut().trigger(StartBattle {
        battle: Battle::new(loaded.level.unwrap(), SEED).with_turn_limit(TURN_LIMIT),
        history: History::new(loaded.bundle, None),
        recording: None,
    });
    app.world_mut().flush();
    app
}

fn load_fixture(fixture: LevelFixture) -> LoadResult {
    content::load_level(Source::new("a.ron", fixture.to_ron().as_bytes()))
}

fn get_playback(app: &App) -> &BattlePlayback {
    app.world().resource()
}

fn queue_command(app: &mut App, command: Command) {
    app.world_mut().resource_mut::<BattlePlayback>().queue_command(command);
}

/// Plays the careless bot's commands through the plugins, and returns the JSON log.
fn play_bot_battle(app: &mut App) -> String {
    let mut history = get_playback(app).history().clone();
    let mut battle = get_playback(app).battle().clone();
    history.record_bot_battle(BotPolicy::Careless, &mut battle, &mut |_| {});
    // The combat plugin selects default actions itself.
    let mut commands =
        history.commands().iter().copied().filter(|&command| command != Command::DuelAction(None));

    let mut log = String::new();
    let mut cursor = MessageCursor::<BattleEvent>::default();
    while !get_playback(app).is_finished() {
        if get_playback(app).is_awaiting_command() {
            queue_command(app, commands.next().unwrap());
        }
        app.update();
        for &BattleEvent(event) in cursor.read(app.world().resource()) {
            log += &format_json(get_playback(app).battle(), event);
            log.push('\n');
        }
    }
    log
}

#[test]
fn an_app_and_the_command_line_give_the_same_events() {
    for id in shipped::list_level_ids() {
        let mut app = start_app(LevelOrigin::Shipped(id).load(), AnimationSpeed::Instant);
        let arguments =
            format!("run {id} --seed {SEED} --turns {TURN_LIMIT} --player careless --json");
        let (_, expected, _) = run_sortie(get_repository_root(), &arguments);
        assert_eq!(play_bot_battle(&mut app), expected, "{id}");
    }
}

#[test]
fn the_components_match_the_battle_when_it_ends() {
    for id in shipped::list_level_ids() {
        let mut app = start_app(LevelOrigin::Shipped(id).load(), AnimationSpeed::Instant);
        play_bot_battle(&mut app);
        let mut maps = app.world_mut().query::<&BattleMap>();
        let mut units = app.world_mut().query::<(
            &BattleUnit,
            &GridPosition,
            &Health,
            &UnitSide,
            &UnitGroup,
            &MovementRules,
        )>();
        let battle = get_playback(&app).battle();
        assert!(*maps.single(app.world()).unwrap().0 == *battle.map(), "{id}");
        assert_eq!(units.iter(app.world()).count(), battle.units().len(), "{id}");
        for (&BattleUnit(unit_id), position, health, side, group, rules) in units.iter(app.world())
        {
            let unit = battle.get_unit(unit_id);
            let context = format!("{id}: {}", battle.format_unit_id(unit_id));
            assert_eq!(position.0, unit.pos, "{context}");
            assert_eq!(*health, Health::from_unit(unit), "{context}");
            assert_eq!(side.0, unit.side, "{context}");
            assert_eq!(group.0, battle.get_group(unit_id), "{context}");
            assert_eq!(rules.len(), battle.get_movement_rules(unit_id).len(), "{context}");
        }
    }
}

#[test]
fn an_enemy_requests_a_move_and_then_an_attack() {
    let level = LevelFixture {
        map: r#""....""#,
        party: r#"(id: "p", character: "p", at: [(0, 0)])"#,
        palette: r#"(id: "e", character: "e", at: [(3, 0)], ai: (template: "assault"))"#,
        ..DEFAULT_LEVEL
    };
    let mut app = start_app(load_fixture(level), AnimationSpeed::Instant);
    queue_command(&mut app, Command::EndPhase);
    let mut move_cursor = MessageCursor::<MoveRequest>::default();
    let mut action_cursor = MessageCursor::<ActionRequest>::default();
    let mut moves = Vec::new();
    let mut actions = Vec::new();
    while get_playback(&app).battle().turn() == 1 && !get_playback(&app).is_finished() {
        app.update();
        moves.extend(move_cursor.read(app.world().resource()).copied());
        actions.extend(action_cursor.read(app.world().resource()).copied());
    }

    let destination = Pos::new(1, 0);
    let [request] = moves[..] else { panic!("{moves:?}") };
    assert_eq!(request.target, MoveTarget::Tile(destination));
    assert_eq!(request.source, RequestSource::MovementAi);
    assert!(matches!(actions[0].command, Command::Attack { unit, .. } if unit == request.unit));
    let mut decisions = app.world_mut().query::<&LastDecision>();
    assert_eq!(decisions.single(app.world()).unwrap().0.destination, destination);
}

#[test]
fn stopping_a_battle_removes_its_entities() {
    let mut app = start_app(load_fixture(DEFAULT_LEVEL), AnimationSpeed::Instant);
    let mut entities =
        app.world_mut().query_filtered::<(), Or<(With<BattleUnit>, With<BattleMap>)>>();
    assert_ne!(entities.iter(app.world()).count(), 0);
    app.world_mut().trigger(StopBattle);
    app.update();
    assert_eq!(entities.iter(app.world()).count(), 0);
    assert!(!app.world().contains_resource::<BattlePlayback>());
}

#[test]
fn thirty_enemies_close_in_within_ten_seconds_of_game_time() {
    let enemy_tiles: Vec<_> = (0..30).map(|y| (9, y)).collect();
    let party_tiles: Vec<_> = (0..30).step_by(3).map(|y| (0, y)).collect();
    let level = LevelFixture {
        map: &r#""..........","#.repeat(30),
        party: &format!(r#"(id: "p", character: "p", at: {party_tiles:?})"#),
        palette: &format!(
            r#"(id: "e", character: "e", at: {enemy_tiles:?}, ai: (template: "assault"))"#
        ),
        enemy_fields: "stats: (mov: 7)",
        ..DEFAULT_LEVEL
    };
    let mut app = start_app(load_fixture(level), AnimationSpeed::Normal);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    queue_command(&mut app, Command::EndPhase);
    let mut frame_count = 0;
    while get_playback(&app).battle().turn() == 1 {
        app.update();
        // Only frames spent on a pause count, so a slow machine's extra ones don't.
        let playback = get_playback(&app);
        if playback.battle().side() == SideId::ENEMY && playback.get_pending_step().is_none() {
            frame_count += 1;
        }
    }
    assert!((300..600).contains(&frame_count), "{frame_count} frames");
}
