//! Grid movement: applies move requests, and walks each unit's entity along its path.

use bevy::prelude::*;

use super::components::{GridPosition, UnitEntityMap};
use super::messages::{BattleEvent, MoveRequest, MoveTarget};
use super::playback::BattlePlayback;
use super::schedule::{BattleStep, PlaybackSet};
use crate::game::state::FrameSet;
use crate::rules::movement::find_move_path;
use crate::rules::{Battle, Command, Event, Id, Pos, UnitId};

const SECONDS_PER_TILE: f32 = 0.085;
const MAX_MOVE_SECONDS: f32 = 0.8;
/// The pauses for all the moves of one phase add up to about this, however many units move.
const PHASE_BUDGET_SECONDS: f32 = 7.0;
/// A move that is followed by no action is watched only if its share of the budget is at least this.
const MIN_WATCHED_SECONDS: f32 = 5.0 * SECONDS_PER_TILE;
/// Units that stop at least this many tiles from every enemy move simultaneously.
const SIMULTANEOUS_MOVE_DISTANCE: u32 = 8;
/// The duration of a push or a swap.
const DISPLACEMENT_SECONDS: f32 = 0.22;

/// Applies each [`MoveRequest`], and keeps [`GridPosition`] and [`MoveAnimation`] up to date.
pub struct MovementPlugin;

impl Plugin for MovementPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(
            BattleStep,
            (
                apply_move_requests.in_set(PlaybackSet::Execute),
                sync_displaced_units.in_set(PlaybackSet::Project),
            ),
        )
        .add_systems(
            Update,
            advance_move_animations
                .in_set(FrameSet::UpdateDerivedState)
                .run_if(resource_exists::<BattlePlayback>),
        );
    }
}

/// Present while a unit is on its way to its [`GridPosition`].
#[derive(Component)]
pub struct MoveAnimation {
    /// At least two tiles, including the first and the last.
    path: Vec<Pos>,
    duration_seconds: f32,
    elapsed_seconds: f32,
    /// Whether the playback waits for the unit to arrive.
    pub is_watched: bool,
    /// A pushed unit slides without turning.
    pub is_pushed: bool,
}

impl MoveAnimation {
    /// Returns the two tiles that the unit is between, and its progress from the first to the
    /// second, from 0 to 1.
    pub fn get_current_segment(&self) -> (Pos, Pos, f32) {
        let segment_count = self.path.len() - 1;
        let progress = (self.elapsed_seconds / self.duration_seconds).min(1.0);
        let distance = progress * segment_count as f32;
        let index = (distance as usize).min(segment_count - 1);
        (self.path[index], self.path[index + 1], distance - index as f32)
    }
}

/// How a move's animation delays the playback.
struct MovePacing {
    max_pause_seconds: f32,
    /// If true, the animation is shortened to fit the pause.
    is_watched: bool,
}

fn apply_move_requests(
    mut requests: MessageReader<MoveRequest>,
    mut playback: ResMut<BattlePlayback>,
    unit_entities: Res<UnitEntityMap>,
    mut commands: Commands,
) {
    for &MoveRequest { unit, target, source } in requests.read() {
        let to = match target {
            MoveTarget::Tile(to) => to,
            MoveTarget::SwapWith(with) => {
                playback.execute_command(Command::Swap { unit, with }, source);
                continue;
            }
        };
        let battle = playback.battle();
        let Some(from) = battle.units().rows().get(unit.index()).map(|unit| unit.pos) else {
            error!("cannot move {unit:?}: the battle has no such unit");
            continue;
        };
        // A replay may have a move that the current rules don't allow.
        let planned_path = find_move_path(battle, unit, to).unwrap_or_else(|| vec![from, to]);
        let pacing = compute_move_pacing(battle, unit, to);

        playback.execute_command(Command::Move { unit, to }, source);

        // A script or a hidden enemy may have stopped the unit early.
        let destination = playback.battle().get_unit(unit).pos;
        let path = truncate_path(planned_path, destination);
        if let Some(animation) = create_walk_animation(path, &pacing) {
            playback.pause_for(animation.duration_seconds.min(pacing.max_pause_seconds));
            commands.entity(unit_entities[unit]).insert((GridPosition(destination), animation));
        }
    }
}

/// Ends `path` at `destination`. If that isn't on it, the result leads straight there.
fn truncate_path(mut path: Vec<Pos>, destination: Pos) -> Vec<Pos> {
    match path.iter().position(|&pos| pos == destination) {
        Some(index) => path.truncate(index + 1),
        None => {
            path.truncate(1);
            path.push(destination);
        }
    }
    path
}

/// Returns `None` if `path` has only one tile.
fn create_walk_animation(path: Vec<Pos>, pacing: &MovePacing) -> Option<MoveAnimation> {
    if path.len() < 2 {
        return None;
    }
    let mut duration_seconds = (SECONDS_PER_TILE * (path.len() - 1) as f32).min(MAX_MOVE_SECONDS);
    if pacing.is_watched {
        duration_seconds = duration_seconds.min(pacing.max_pause_seconds);
    }
    Some(MoveAnimation {
        path,
        duration_seconds,
        elapsed_seconds: 0.0,
        is_watched: pacing.is_watched,
        is_pushed: false,
    })
}

fn compute_move_pacing(battle: &Battle, unit: UnitId, destination: Pos) -> MovePacing {
    const NO_PAUSE: MovePacing = MovePacing { max_pause_seconds: 0.0, is_watched: false };
    let side = battle.get_unit(unit).side;
    if !battle.is_in_view_at(unit, destination) {
        return NO_PAUSE;
    }
    let share_seconds = PHASE_BUDGET_SECONDS / battle.get_roster(side).len() as f32;
    let is_near =
        |enemy| battle.get_unit(enemy).pos.distance(destination) < SIMULTANEOUS_MOVE_DISTANCE;
    match battle.get_planned_action() {
        // The player's own move.
        None => MovePacing { max_pause_seconds: MAX_MOVE_SECONDS, is_watched: true },
        Some(Command::Wait { .. }) if battle.iter_enemies(side).any(is_near) => MovePacing {
            max_pause_seconds: share_seconds,
            is_watched: share_seconds >= MIN_WATCHED_SECONDS,
        },
        Some(Command::Wait { .. }) => NO_PAUSE,
        Some(_) => {
            MovePacing { max_pause_seconds: share_seconds.max(SECONDS_PER_TILE), is_watched: true }
        }
    }
}

/// Updates the position of a unit that changes tile without walking.
fn sync_displaced_units(
    mut events: MessageReader<BattleEvent>,
    mut playback: ResMut<BattlePlayback>,
    unit_entities: Res<UnitEntityMap>,
    mut commands: Commands,
) {
    for &BattleEvent(event) in events.read() {
        match event {
            Event::Pushed { unit, from, to } => {
                commands.entity(unit_entities[unit]).insert(create_displacement(from, to, true));
                playback.pause_for(2.0 * DISPLACEMENT_SECONDS);
            }
            Event::Swapped { unit, with } => {
                for (unit, other) in [(unit, with), (with, unit)] {
                    let from = playback.battle().get_unit(other).pos;
                    let to = playback.battle().get_unit(unit).pos;
                    let displacement = create_displacement(from, to, false);
                    commands.entity(unit_entities[unit]).insert(displacement);
                }
                playback.pause_for(2.0 * DISPLACEMENT_SECONDS);
            }
            Event::Appeared { unit, pos }
            | Event::Dropped { passenger: unit, pos, .. }
            | Event::Revived { unit, pos, .. }
            | Event::Warped { unit, to: pos, .. } => {
                let mut entity = commands.entity(unit_entities[unit]);
                entity.insert(GridPosition(pos)).remove::<MoveAnimation>();
            }
            _ => {}
        }
    }
}

fn create_displacement(from: Pos, to: Pos, is_pushed: bool) -> impl Bundle {
    let animation = MoveAnimation {
        path: vec![from, to],
        duration_seconds: DISPLACEMENT_SECONDS,
        elapsed_seconds: 0.0,
        is_watched: true,
        is_pushed,
    };
    (GridPosition(to), animation)
}

fn advance_move_animations(
    playback: Res<BattlePlayback>,
    mut animations: Query<(Entity, &mut MoveAnimation)>,
    mut commands: Commands,
) {
    for (entity, mut animation) in &mut animations {
        animation.elapsed_seconds += playback.delta_seconds();
        if animation.elapsed_seconds >= animation.duration_seconds {
            commands.entity(entity).remove::<MoveAnimation>();
        }
    }
}
