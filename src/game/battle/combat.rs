//! Combat: starts duels, selects and resolves their actions one at a time, and applies skills on the
//! map.

use bevy::prelude::*;

use super::components::{HasAppeared, Health, StatusEffects, UnitEntityMap};
use super::messages::{ActionRequest, BattleEvent, RequestSource, RequestWriter};
use super::playback::{BattlePlayback, DuelSkipMode};
use super::schedule::{BattleStep, PlaybackSet};
use crate::game::state::UserSettings;
use crate::rules::{ActionKind, ActionReport, Battle, Command, Event, PendingStep, StatId, UnitId};
use crate::storage::settings::{AnimationSpeed, DuelView, Settings};

/// The time from the start of an attack until it hits.
pub const WIND_UP_SECONDS: f32 = 0.32;
/// The duration of a death or an escape.
pub const DEATH_SECONDS: f32 = 0.5;
/// The time that a duel's scene takes to fade in or out.
pub const SCENE_FADE_SECONDS: f32 = 0.15;

/// Applies each [`ActionRequest`], resolves duels, and keeps [`Health`] and [`StatusEffects`] up to
/// date.
pub struct CombatPlugin;

impl Plugin for CombatPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            BattleStep,
            (
                request_player_duel_action.in_set(PlaybackSet::Request),
                (apply_action_requests, resolve_duel_step).chain().in_set(PlaybackSet::Execute),
                (sync_combat_state, pause_for_combat_events).in_set(PlaybackSet::Project),
            ),
        );
    }
}

/// Returns whether a duel between `units` is shown in a scene. One that involves an obstacle, or no
/// unit of the player's, is shown on the map.
pub fn has_duel_scene(battle: &Battle, settings: &Settings, units: [UnitId; 2]) -> bool {
    settings.duel_view == DuelView::Scene
        && settings.animation_speed != AnimationSpeed::Instant
        && units.iter().any(|&unit| battle.is_player_controlled(unit))
        && !units.iter().any(|&unit| battle.is_obstacle(unit))
}

/// When a unit of the player's is to act in a duel, requests the action that the player has selected,
/// or the default action if the player isn't prompted.
fn request_player_duel_action(mut playback: ResMut<BattlePlayback>, mut requests: RequestWriter) {
    if playback.get_pending_step() == Some(PendingStep::Duel)
        && playback.battle().accepts_commands()
        && !playback.is_awaiting_duel_action()
    {
        let command = playback.pop_command().unwrap_or(Command::DuelAction(None));
        requests.write_command(command, RequestSource::Player);
    }
}

/// An attack starts a duel, and any other action is resolved at once.
fn apply_action_requests(
    mut requests: MessageReader<ActionRequest>,
    mut playback: ResMut<BattlePlayback>,
) {
    for request in requests.read() {
        playback.execute_command(request.command, request.source);
    }
}

/// Resolves a step that needs no choice from the player: an action that a battle AI selects, a
/// counter, or the end of the duel.
fn resolve_duel_step(mut playback: ResMut<BattlePlayback>) {
    if playback.get_pending_step() == Some(PendingStep::Duel)
        && !playback.battle().accepts_commands()
    {
        playback.run_step(|battle, rng, _, sink| battle.advance_duel(rng, sink));
    }
}

fn sync_combat_state(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    unit_entities: Res<UnitEntityMap>,
    mut status_effects: Query<&mut StatusEffects>,
    mut commands: Commands,
) {
    let battle = playback.battle();
    for &BattleEvent(event) in events.read() {
        match event {
            Event::Damaged { unit, hp, .. }
            | Event::Healed { unit, hp, .. }
            | Event::Absorbed { unit, hp, .. }
            | Event::CharacterChanged { unit, hp, .. }
            | Event::UpkeepApplied { unit, hp, .. }
            | Event::PoolChanged { unit, stat: StatId::HP, remaining: hp, .. } => {
                let max_hp = battle.get_unit(unit).max_hp();
                commands.entity(unit_entities[unit]).insert(Health { hp, max_hp });
            }
            Event::EquipmentChanged { unit, .. }
            | Event::Appeared { unit, .. }
            | Event::ItemBroke { unit, .. }
            | Event::Rescued { passenger: unit, .. }
            | Event::Dropped { passenger: unit, .. }
            | Event::Revived { unit, .. }
            | Event::SideChanged { unit, .. } => {
                let state = battle.get_unit(unit);
                commands.entity(unit_entities[unit]).insert((
                    Health::from_unit(state),
                    StatusEffects::from_unit(state),
                    HasAppeared(state.is_active()),
                ));
            }
            Event::StatusAdded { unit, status } | Event::StatusRemoved { unit, status } => {
                let Ok(mut effects) = status_effects.get_mut(unit_entities[unit]) else { continue };
                effects.0.retain(|&other| other != status);
                if let Event::StatusAdded { .. } = event {
                    effects.0.push(status);
                }
            }
            _ => {}
        }
    }
}

fn pause_for_combat_events(
    mut events: MessageReader<BattleEvent>,
    mut playback: ResMut<BattlePlayback>,
    settings: Res<UserSettings>,
    mut has_scene: Local<bool>,
) {
    for &BattleEvent(event) in events.read() {
        if let Event::DuelStarted { attacker, defender, .. } = event {
            *has_scene = has_duel_scene(playback.battle(), &settings, [attacker, defender]);
        }
        if !is_duel_hidden(playback.battle()) {
            let seconds = get_pause_seconds(event, *has_scene, playback.duel_skip_mode);
            playback.pause_for(seconds);
        }
        if event == Event::DuelEnded {
            playback.duel_skip_mode = DuelSkipMode::None;
            playback.duel_prompt.is_requested = false;
            *has_scene = false;
        }
    }
}

/// Returns whether a duel is in progress, and both of its units are in fog.
fn is_duel_hidden(battle: &Battle) -> bool {
    let is_hidden = |unit| !battle.is_in_view(unit);
    let units = battle.get_duel_units();
    units.is_some_and(|(attacker, defender)| is_hidden(attacker) && is_hidden(defender))
}

fn get_pause_seconds(event: Event, has_scene: bool, skip_mode: DuelSkipMode) -> f32 {
    // A scene shows each result for twice as long as the map does.
    let scale = if has_scene { 1.0 } else { 0.5 };
    match event {
        Event::DuelStarted { .. } => 0.45 * scale,
        Event::ActionStarted(ActionReport { skill: Some(_), .. }) => WIND_UP_SECONDS,
        Event::ActionStarted(ActionReport { kind: ActionKind::Nothing, .. }) => {
            if has_scene {
                0.2
            } else {
                0.0
            }
        }
        Event::AiPhaseChanged { .. } => 1.2 * scale,
        Event::Damaged { is_critical: true, .. }
        | Event::Healed { .. }
        | Event::Absorbed { .. } => 0.8 * scale,
        Event::ActionStarted(_)
        | Event::Damaged { .. }
        | Event::Missed { .. }
        | Event::BreakOffAttempted { .. }
        | Event::StatusAdded { .. }
        | Event::StatusResisted { .. }
        | Event::Collided { .. }
        | Event::TerrainTriggered { .. }
        | Event::Reflected { .. } => 0.45 * scale,
        Event::Died { .. } | Event::Escaped { .. } => DEATH_SECONDS,
        Event::ItemGained { .. } | Event::ItemBroke { .. } => 0.7,
        Event::Refreshed { .. } | Event::Rescued { .. } | Event::Dropped { .. } => 0.45,
        Event::RetreatAttempted { .. } => 0.7,
        Event::ExperienceGained { .. } | Event::CharacterChanged { .. } => 0.3,
        Event::DuelEnded if has_scene && skip_mode != DuelSkipMode::Skip => {
            2.0 * SCENE_FADE_SECONDS
        }
        _ => 0.0,
    }
}
