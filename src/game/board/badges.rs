//! The small icons on a unit: its default attack or stance, its crown, its loot and its status effects.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::coordinates::TILE_SIZE;
use super::unit_sprites::UnitSprite;
use crate::game::assets::{BatchedSprite, GameAssets, SpriteCell};
use crate::game::battle::{BattlePlayback, BattleUnit, Health, StatusEffects};
use crate::game::state::FrameSet;
use crate::game::ui::theme;
use crate::prediction::{Stance, classify_stance};
use crate::rules::{Battle, SideId, SkillSelection, StatusId, UnitId};

/// The unit's card lists the status effects beyond this count.
const MAX_STATUS_BADGE_COUNT: usize = 3;

/// Offsets from the center of the tile, in tiles.
const STANCE_OFFSET: Vec2 = Vec2::new(0.34, -0.24);
const CROWN_OFFSET: Vec2 = Vec2::new(0.34, 0.34);
const LOOT_OFFSET: Vec2 = Vec2::new(0.36, 0.08);
const FIRST_STATUS_OFFSET: Vec2 = Vec2::new(-0.34, 0.36);
const STATUS_SPACING: Vec2 = Vec2::new(0.0, -0.24);

pub(super) fn render_plugin(app: &mut App) {
    app.register_required_components::<UnitSprite, DrawnBadges>().add_systems(
        Update,
        sync_badges.in_set(FrameSet::Draw).run_if(resource_exists::<BattlePlayback>),
    );
}

#[derive(Clone, Copy, PartialEq)]
struct Badge {
    icon: SpriteCell,
    background: Color,
    offset: Vec2,
}

#[derive(Component, Default)]
struct DrawnBadges {
    badges: Vec<Badge>,
    entities: Vec<Entity>,
}

/// Returns an icon for the unit's charge and guard, and for each of `statuses` that is not a
/// constant trait.
pub fn list_status_icons(battle: &Battle, id: UnitId, statuses: &[StatusId]) -> Vec<SpriteCell> {
    let unit = battle.get_unit(id);
    let mut icons = Vec::new();
    if unit.charge > 0 {
        icons.push(SpriteCell::icon("charge"));
    }
    if unit.guard > 0 {
        icons.push(SpriteCell::icon("shield"));
    }
    for &status in statuses {
        let effect = &battle.data().status_effects[status];
        if effect.is_conditional() || !battle.get_character(id).traits.contains(&status) {
            icons.push(SpriteCell::for_status(effect));
        }
    }
    icons
}

/// Shows the skill that a unit of the player's uses when it is attacked.
fn get_default_attack_badge(battle: &Battle, unit: UnitId) -> Option<Badge> {
    let combatant = battle.get_combatant(unit);
    if combatant.character.has_battle_ai() {
        return None;
    }
    let selection = combatant.select_default_attack(None)?;
    Some(Badge {
        icon: SpriteCell::for_skill(battle.data(), combatant.get_skill(selection)?),
        background: if selection == SkillSelection::Normal { theme::BUTTON } else { theme::GOLD },
        offset: STANCE_OFFSET,
    })
}

fn get_stance_badge(battle: &Battle, unit: UnitId) -> Option<Badge> {
    if battle.is_obstacle(unit) {
        return None;
    }
    let icon_name = match classify_stance(battle, unit) {
        Stance::Asleep => "sleep",
        Stance::Guarding => "shield",
        Stance::Marching => "boot",
        Stance::Active => return None,
    };
    Some(Badge {
        icon: SpriteCell::icon(icon_name),
        background: theme::BUTTON,
        offset: STANCE_OFFSET,
    })
}

fn list_badges(battle: &Battle, unit: UnitId, statuses: &[StatusId]) -> Vec<Badge> {
    let mut badges = Vec::new();
    if battle.is_player_controlled(unit) {
        badges.extend(get_default_attack_badge(battle, unit));
    } else {
        badges.extend(get_stance_badge(battle, unit));
    }
    if battle.is_leader(unit) {
        let icon = SpriteCell::icon("crown");
        badges.push(Badge { icon, background: Color::NONE, offset: CROWN_OFFSET });
    }
    if battle.get_unit(unit).side != SideId::PARTY
        && let Some(&item) = battle.get_character(unit).progress.inventory.first()
    {
        let icon = SpriteCell::for_item(&battle.data().items[item]);
        badges.push(Badge { icon, background: theme::GOLD, offset: LOOT_OFFSET });
    }
    let status_icons = list_status_icons(battle, unit, statuses);
    for (index, icon) in status_icons.into_iter().take(MAX_STATUS_BADGE_COUNT).enumerate() {
        let offset = FIRST_STATUS_OFFSET + index as f32 * STATUS_SPACING;
        badges.push(Badge { icon, background: theme::TEXT, offset });
    }
    badges
}

#[derive(QueryData)]
#[query_data(mutable)]
struct BadgedUnit {
    entity: Entity,
    id: &'static BattleUnit,
    health: Ref<'static, Health>,
    statuses: Ref<'static, StatusEffects>,
    sprite: Ref<'static, UnitSprite>,
    drawn: &'static mut DrawnBadges,
}

/// Updates every unit after each step of the player's turn. At other times it updates only the units
/// whose components have changed.
fn sync_badges(
    playback: Res<BattlePlayback>,
    assets: Res<GameAssets>,
    mut units: Query<BadgedUnit>,
    mut synced_revision: Local<u64>,
    mut commands: Commands,
) {
    let updates_all = playback.is_awaiting_command() && *synced_revision != playback.revision();
    if updates_all {
        *synced_revision = playback.revision();
    }
    for mut unit in &mut units {
        // The previous badges were despawned with the previous sprites.
        if unit.sprite.is_added() {
            *unit.drawn = default();
        } else if !updates_all && !unit.health.is_changed() && !unit.statuses.is_changed() {
            continue;
        }
        let badges = list_badges(playback.battle(), unit.id.0, &unit.statuses.0);
        if badges == unit.drawn.badges {
            continue;
        }
        for &entity in &unit.drawn.entities {
            commands.entity(entity).despawn();
        }
        let spawn_badge =
            |badge| commands.spawn((create_badge(badge, &assets), ChildOf(unit.entity))).id();
        let entities = badges.iter().copied().map(spawn_badge).collect();
        *unit.drawn = DrawnBadges { badges, entities };
    }
}

fn create_badge(badge: Badge, assets: &GameAssets) -> impl Bundle + use<> {
    let disc = assets.create_sprite(SpriteCell::icon("disc"), 0.36 * TILE_SIZE);
    let icon = assets.create_sprite(badge.icon, 0.27 * TILE_SIZE);
    (
        BatchedSprite { color: badge.background, ..disc },
        Transform::from_translation((badge.offset * TILE_SIZE).extend(4e-3)),
        children![(icon, Transform::from_xyz(0.0, 0.0, 1e-3))],
    )
}
