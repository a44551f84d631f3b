//! Spawns a battle's entities, and runs its phases, its scripts and the player's commands.

use bevy::ecs::component::Mutable;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::components::{
    BattleEntity, BattleMap, BattleUnit, GridPosition, HasAppeared, Health, MovementRules,
    StatusEffects, UnitEntityMap, UnitGroup, UnitSide,
};
use super::messages::{BattleEvent, RequestSource, RequestWriter, TurnRequest};
use super::playback::{BattlePlayback, ReplayAction};
use super::schedule::{self, BattleStep, PlaybackSet};
use crate::describe::battle_log::is_phase_visible;
use crate::replay::recording::Playback;
use crate::replay::{History, ReplayPlayer};
use crate::rules::{self, Battle, Id, PendingStep, SideId, UnitId};

/// How long the banner at the start of a phase pauses the playback.
pub const PHASE_BANNER_SECONDS: f32 = 0.8;

/// Spawns the map and an entity for each unit, and runs the phases and scripts. The other battle
/// plugins require it.
pub struct LevelPlugin;

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(schedule::plugin)
            .init_resource::<UnitEntityMap>()
            .add_observer(start_battle)
            .add_observer(rewind_battle)
            .add_observer(preview_rewind)
            .add_observer(control_replay)
            .add_observer(stop_battle)
            .add_systems(
                BattleStep,
                (
                    (request_player_command, request_recorded_move).in_set(PlaybackSet::Request),
                    (apply_turn_requests, advance_phase, advance_scripts)
                        .in_set(PlaybackSet::Execute),
                    spawn_summoned_units.in_set(PlaybackSet::Publish),
                    (sync_map, sync_unit_sides, pause_for_level_events)
                        .in_set(PlaybackSet::Project),
                ),
            );
    }
}

/// Trigger it to start a battle. It replaces the current one.
#[derive(Event)]
pub struct StartBattle {
    pub battle: Battle,
    pub history: History,
    /// For a replay: the recording, which [`History::verify`] must have accepted.
    pub recording: Option<Playback>,
}

/// Trigger it to restore the state before the history's rewind point with this index. It does
/// nothing if the history doesn't allow that.
#[derive(Event, Clone, Copy)]
pub struct RewindBattle(pub usize);

/// Trigger it to show the state before the rewind point with this index, without changing the
/// history. The battle is stopped until it is triggered with `None`, or [`RewindBattle`] succeeds.
#[derive(Event, Clone, Copy)]
pub struct PreviewRewind(pub Option<usize>);

/// Trigger it to remove the battle and its entities.
#[derive(Event)]
pub struct StopBattle;

/// Triggered after [`StartBattle`], when the battle's entities exist.
#[derive(Event)]
pub struct BattleStarted;

/// Triggered when the battle has jumped to another state, and the units' entities have been replaced:
/// after a [`RewindBattle`], a [`PreviewRewind`] or a [`ReplayAction`] that seeks.
#[derive(Event)]
pub struct BattleRewound {
    /// Whether a preview started, changed or ended.
    pub is_preview: bool,
}

/// An observer that resets the resource `R` to its default on each event `E`.
pub fn reset_resource<E: Event, R: Resource<Mutability = Mutable> + Default>(
    _: On<E>,
    mut resource: ResMut<R>,
) {
    *resource = default();
}

/// Returns whether the start of the phase of `side` is shown with a banner.
pub fn has_phase_banner(battle: &Battle, side: SideId) -> bool {
    is_phase_visible(battle, side)
}

fn start_battle(mut start: On<StartBattle>, mut commands: Commands) {
    commands.trigger(StopBattle);
    commands.spawn(BattleMap(start.battle.get_shared_map().clone()));
    spawn_units(&mut commands, &start.battle);
    let replay = start.recording.take().and_then(|recording| {
        let log_error = |error: &_| error!("cannot read a verified replay: {error}");
        ReplayPlayer::new(recording, &start.battle).inspect_err(log_error).ok()
    });
    commands.insert_resource(BattlePlayback::new(
        start.battle.clone(),
        start.history.clone(),
        replay,
    ));
    commands.trigger(BattleStarted);
}

/// Replaces the battle's state, and its entities with it.
#[derive(SystemParam)]
struct StateReplacer<'w, 's> {
    playback: If<ResMut<'w, BattlePlayback>>,
    unit_entities: Res<'w, UnitEntityMap>,
    maps: Query<'w, 's, &'static mut BattleMap>,
    events: ResMut<'w, Messages<BattleEvent>>,
    commands: Commands<'w, 's>,
}

impl StateReplacer<'_, '_> {
    fn respawn_entities(&mut self, is_preview: bool) {
        let battle = self.playback.battle();
        for mut map in &mut self.maps {
            map.0 = battle.get_shared_map().clone();
        }
        for &entity in self.unit_entities.rows() {
            self.commands.entity(entity).despawn();
        }
        spawn_units(&mut self.commands, battle);
        // An unread event may refer to a unit or a payload that the new state lacks.
        self.events.clear();
        self.commands.trigger(BattleRewound { is_preview });
    }
}

fn rewind_battle(rewind: On<RewindBattle>, mut replacer: StateReplacer) {
    if replacer.playback.rewind_to(rewind.0) {
        replacer.respawn_entities(false);
    }
}

fn preview_rewind(preview: On<PreviewRewind>, mut replacer: StateReplacer) {
    if replacer.playback.preview_point(preview.0) {
        replacer.respawn_entities(true);
    }
}

fn control_replay(action: On<ReplayAction>, mut replacer: StateReplacer) {
    if replacer.playback.control_replay(*action) {
        replacer.respawn_entities(false);
    }
}

fn stop_battle(
    _: On<StopBattle>,
    entities: Query<Entity, With<BattleEntity>>,
    mut events: ResMut<Messages<BattleEvent>>,
    mut commands: Commands,
) {
    for entity in &entities {
        // It may have been despawned with its parent.
        commands.entity(entity).try_despawn();
    }
    commands.remove_resource::<BattlePlayback>();
    events.clear();
}

fn spawn_units(commands: &mut Commands, battle: &Battle) {
    let entities = battle.units().iter().map(|(id, unit)| {
        commands.spawn((create_unit_bundle(battle, id), HasAppeared(unit.is_active()))).id()
    });
    let unit_entities = UnitEntityMap(entities.collect());
    commands.insert_resource(unit_entities);
}

fn create_unit_bundle(battle: &Battle, id: UnitId) -> impl Bundle + use<> {
    let unit = battle.get_unit(id);
    (
        BattleUnit(id),
        GridPosition(unit.pos),
        UnitSide(unit.side),
        UnitGroup(battle.get_group(id)),
        Health::from_unit(unit),
        StatusEffects::from_unit(unit),
        MovementRules::new(battle, id),
    )
}

/// A summoned unit gets its entity at once, and appears when its event is published.
fn spawn_summoned_units(
    playback: Res<BattlePlayback>,
    mut unit_entities: ResMut<UnitEntityMap>,
    mut commands: Commands,
) {
    let battle = playback.battle();
    for id in (unit_entities.len()..battle.units().len()).map(UnitId::new) {
        let entity = commands.spawn((create_unit_bundle(battle, id), HasAppeared(false))).id();
        unit_entities.0.push(entity);
    }
}

fn request_player_command(mut playback: ResMut<BattlePlayback>, mut requests: RequestWriter) {
    if (playback.get_pending_step() == Some(PendingStep::PlayerCommand) || playback.is_at_choice())
        && let Some(command) = playback.pop_command()
    {
        requests.write_command(command, RequestSource::Player);
    }
}

/// A replay's moves are requests too, so that they are animated along their paths.
fn request_recorded_move(playback: Res<BattlePlayback>, mut requests: RequestWriter) {
    if playback.is_replay()
        && let Some(PendingStep::PlannedCommand(command)) = playback.get_pending_step()
    {
        requests.write_command(command, RequestSource::Recording);
    }
}

fn apply_turn_requests(
    mut requests: MessageReader<TurnRequest>,
    mut playback: ResMut<BattlePlayback>,
) {
    for request in requests.read() {
        playback.execute_command(request.command, request.source);
    }
}

fn advance_phase(mut playback: ResMut<BattlePlayback>) {
    if playback.get_pending_step() == Some(PendingStep::PhaseTransition) {
        playback.run_step(|battle, _, _, sink| battle.advance_phase(sink));
    }
}

fn advance_scripts(mut playback: ResMut<BattlePlayback>) {
    if playback.get_pending_step() != Some(PendingStep::Script) || playback.is_at_choice() {
        return;
    }
    if playback.is_replay() {
        playback.play_recorded_step();
    } else {
        playback.run_step(|battle, rng, _, sink| battle.advance_script_queue(rng, sink));
    }
}

fn sync_map(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    mut map: Single<&mut BattleMap>,
) {
    for BattleEvent(event) in events.read() {
        if let rules::Event::TerrainChanged { .. } = event {
            map.0 = playback.battle().get_shared_map().clone();
        }
    }
}

fn sync_unit_sides(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    unit_entities: Res<UnitEntityMap>,
    mut commands: Commands,
) {
    for &BattleEvent(event) in events.read() {
        if let rules::Event::SideChanged { unit, side } = event {
            let group = UnitGroup(playback.battle().get_group(unit));
            commands.entity(unit_entities[unit]).insert((UnitSide(side), group));
        }
    }
}

fn pause_for_level_events(
    mut events: MessageReader<BattleEvent>,
    mut playback: ResMut<BattlePlayback>,
) {
    for &BattleEvent(event) in events.read() {
        let seconds = get_pause_seconds(playback.battle(), event);
        playback.pause_for(seconds);
    }
}

fn get_pause_seconds(battle: &Battle, event: rules::Event) -> f32 {
    use rules::Event;
    match event {
        Event::PhaseStarted { side, .. } if has_phase_banner(battle, side) => PHASE_BANNER_SECONDS,
        Event::CameraMoved { .. } | Event::SideChanged { .. } => 0.7,
        Event::BattleEnded { .. } => 0.4,
        Event::Appeared { unit, pos } | Event::Revived { unit, pos, .. }
            if battle.is_in_view_at(unit, pos) =>
        {
            0.3
        }
        Event::Withdrawn { .. }
        | Event::Warped { .. }
        | Event::PartyVarChanged { .. }
        | Event::ItemRemoved { .. } => 0.3,
        // The player trades in a dialog, during which no time passes.
        Event::Traded { unit, .. } if !battle.is_player_controlled(unit) => 0.45,
        Event::EffectPlayed { .. } | Event::ControllerChanged { .. } => 0.1,
        _ => 0.0,
    }
}
