//! Writes the battle's map, the selection's preview and the prediction to the [`BoardModel`].

use std::sync::Arc;

use bevy::prelude::*;

use super::prediction::{HighlightedUnit, TurnPrediction};
use super::preview::{DangerZone, SelectionPreview, TileHighlights};
use super::selection::{Selection, SelectionMode};
use crate::game::assets::SpriteCell;
use crate::game::battle::{
    BattleMap, BattlePlayback, BattleRewound, BattleStarted, reset_resource,
};
use crate::game::board::{
    BoardCamera, BoardModel, BoardPrediction, Mark, MarkKind, RouteFocus, Stamp, TerrainModel,
};
use crate::game::state::{BattleMode, FrameSet, Screen};
use crate::game::ui::ScreenIndex;
use crate::prediction::enemy_phase::PhaseSummary;
use crate::rules::{Grid, Pos, SideId, TerrainId};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FogViewers>()
        .add_observer(reset_resource::<BattleStarted, FogViewers>)
        .add_observer(reset_resource::<BattleRewound, FogViewers>)
        .add_systems(
            Update,
            (
                write_terrain,
                write_fog,
                write_bodies.run_if(resource_changed::<SelectionPreview>),
                write_overlays.run_if(resource_changed::<SelectionPreview>),
                write_prediction,
            )
                .in_set(FrameSet::WriteBoardModel)
                .run_if(in_state(Screen::Battle)),
        );
}

/// What the fog was computed for.
#[derive(Resource, Default)]
struct FogViewers {
    /// The position and the own sight radius of each party unit.
    units: Vec<(Pos, Option<u32>)>,
    /// `None` until the fog is first computed.
    map: Option<Arc<Grid<TerrainId>>>,
}

fn write_terrain(
    map: Single<&BattleMap, Changed<BattleMap>>,
    playback: Res<BattlePlayback>,
    mut model: BoardModel,
) {
    model.terrain.0 = Some(TerrainModel {
        map: map.0.clone(),
        level: playback.battle().level().clone(),
        assets: playback.history().bundle.assets.clone(),
    });
}

fn write_fog(
    playback: Res<BattlePlayback>,
    mut viewers: ResMut<FogViewers>,
    mut model: BoardModel,
) {
    let battle = playback.battle();
    let has_fog = battle.level().vision.is_some();
    let party = battle.get_roster(SideId::PARTY);
    let units = party.iter().map(|&unit| battle.get_unit(unit));
    let units = units.map(|unit| (unit.pos, unit.character.vision));
    let map = battle.get_shared_map();
    if let Some(previous_map) = &viewers.map
        && (!has_fog
            || (Arc::ptr_eq(previous_map, map) && units.clone().eq(viewers.units.iter().copied())))
    {
        return;
    }

    *viewers = FogViewers { units: units.collect(), map: Some(map.clone()) };
    model.overlays.fog = if has_fog {
        battle.map().iter_positions().filter(|&pos| !battle.is_tile_visible(pos)).collect()
    } else {
        default()
    };
}

/// A body is listed once its duel has ended, which is after its death has been animated.
fn write_bodies(playback: Res<BattlePlayback>, mut model: BoardModel) {
    let battle = playback.battle();
    let bodies = battle.iter_bodies().filter(|&body| battle.is_body_visible(body));
    let create_stamp = |body| Stamp::Body {
        pos: battle.get_unit(body).pos,
        cell: SpriteCell::for_unit(battle, body),
    };
    let stamps: Vec<_> = bodies.map(create_stamp).collect();
    if model.stamps.ground != stamps {
        model.stamps.ground = stamps;
    }
}

fn write_overlays(
    playback: Res<BattlePlayback>,
    selection: Res<Selection>,
    preview: Res<SelectionPreview>,
    danger_zone: Res<DangerZone>,
    battle_mode: Res<State<BattleMode>>,
    mut model: BoardModel,
) {
    let overlays = &mut *model.overlays;
    let highlights = &preview.highlights;
    overlays.cursor = selection.cursor;
    overlays.marks = list_marks(&playback, &selection, highlights);
    overlays.path.clone_from(&highlights.path);
    overlays.attack_range.clone_from(&highlights.attack_range);
    // It is large and rarely changes, so comparing is cheaper than cloning.
    if overlays.threat_counts != danger_zone.threat_counts {
        overlays.threat_counts.clone_from(&danger_zone.threat_counts);
    }
    // While deploying, the campaign shows the start tiles in these two ranges.
    if *battle_mode.get() != BattleMode::Deploying {
        overlays.move_range.clone_from(&highlights.move_range);
        overlays.support_range.clone_from(&highlights.support_range);
    }
}

fn list_marks(
    playback: &BattlePlayback,
    selection: &Selection,
    highlights: &TileHighlights,
) -> Vec<Mark> {
    let battle = playback.battle();
    let is_awaiting_command = playback.is_awaiting_command();
    let mut marks = Vec::new();
    let mut add_mark = |pos, kind| marks.push(Mark { pos, kind });

    for &unit in &selection.pinned_units {
        if is_awaiting_command && battle.is_unit_visible(unit) {
            add_mark(battle.get_unit(unit).pos, MarkKind::Pin);
        }
    }
    for &pos in &highlights.group_members {
        add_mark(pos, MarkKind::GroupMember);
    }
    for &pos in &highlights.targets {
        let target = battle.get_visible_unit_at(pos);
        let is_in_party = target.is_some_and(|unit| battle.get_unit(unit).side == SideId::PARTY);
        add_mark(pos, if is_in_party { MarkKind::Cursor } else { MarkKind::Target });
    }
    for knockback in &highlights.knockbacks {
        if knockback.is_lethal {
            add_mark(knockback.destination, MarkKind::LethalDestination);
        } else if knockback.destination != battle.get_unit(knockback.unit).pos {
            add_mark(knockback.destination, MarkKind::KnockbackDestination);
        }
        if let Some(collision) = knockback.collision {
            add_mark(collision.pos, MarkKind::Collision);
        }
    }
    let is_cursor_free = matches!(selection.mode, SelectionMode::AimingAtTile { .. });
    if is_awaiting_command && (highlights.targets.is_empty() || is_cursor_free) {
        add_mark(selection.cursor, MarkKind::Cursor);
    }
    marks
}

/// `written` holds the inputs of the previous call, so that the arrows are listed only after a change.
fn write_prediction(
    playback: Res<BattlePlayback>,
    selection: Res<Selection>,
    prediction: Res<TurnPrediction>,
    screen_index: Res<ScreenIndex>,
    camera: Res<BoardCamera>,
    mut written: Local<Option<(Arc<PhaseSummary>, RouteFocus, u64)>>,
    mut model: BoardModel,
) {
    let Some(displayed) = prediction.get_displayed() else {
        *written = None;
        model.prediction.set_if_neq(default());
        return;
    };

    let battle = playback.battle();
    let summary = &displayed.summary;
    let focus = match screen_index.get_hovered_value() {
        Some(&HighlightedUnit(unit)) => RouteFocus::Panel(unit),
        None => battle.get_visible_unit_at(selection.cursor).map_or_default(RouteFocus::Cursor),
    };
    let is_unchanged = written.as_ref().is_some_and(|written| {
        Arc::ptr_eq(&written.0, summary) && (written.1, written.2) == (focus, playback.revision())
    });
    if is_unchanged && !camera.is_changed() {
        return;
    }
    *written = Some((summary.clone(), focus, playback.revision()));

    let mut board_prediction =
        BoardPrediction::new(summary, focus, |pos| camera.is_tile_on_screen(pos));
    if let Some(plan) = displayed.plan
        && let Some(risk) = summary.risks.get(&plan.unit)
        && risk.pos != battle.get_unit(plan.unit).pos
    {
        board_prediction.ghost = Some((SpriteCell::for_unit(battle, plan.unit), risk.pos));
    }
    model.prediction.set_if_neq(board_prediction);
}
