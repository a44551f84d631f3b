//! Selects the effects that a battle event starts.

use bevy::prelude::*;

use super::particles::{EffectAnchor, VisualEffect};
use crate::content::effects::{
    EFFECT_CATALOG, EffectDefinition, OTHER_ELEMENT, ParticleMotion, select_effect_name,
};
use crate::content::sprites::is_custom_look;
use crate::game::assets::SpriteCell;
use crate::game::battle::WIND_UP_SECONDS;
use crate::game::board::clips::{RELEASE_SECONDS, is_ranged_action};
use crate::rules::data::Skill;
use crate::rules::{ActionKind, ActionReport, Battle, Event, SideId, SkillKind, UnitId};

const IMPACT_SECONDS: f32 = 0.45;
const PROJECTILE_SIZE: f32 = 0.55;
const CRITICAL_SCALE: f32 = 1.3;

/// An entry of the catalog, with the color that it is drawn in.
#[derive(Clone, Copy)]
struct TintedEffect {
    definition: &'static EffectDefinition,
    color: Color,
}

impl TintedEffect {
    fn find_by_name(name: &str) -> Option<Self> {
        let definition = EFFECT_CATALOG.get(name)?;
        let (red, green, blue) = definition.color;
        Some(Self { definition, color: Color::srgb_u8(red as u8, green as u8, blue as u8) })
    }

    fn for_skill(battle: &Battle, skill: &Skill) -> Option<Self> {
        let name = select_effect_name(battle.data(), skill);
        let mut effect = Self::find_by_name(name)?;
        if let Some(element) = skill.element.filter(|_| name == OTHER_ELEMENT) {
            let bytes = battle.data().elements[element].bytes();
            let hue = bytes.fold(0, |hash, byte| (31 * hash + u32::from(byte)) % 359);
            effect.color = Color::hsl(hue as f32, 0.9, 0.7);
        }
        Some(effect)
    }

    /// `sprite` is `directory/name`. Only the sprites in `effects` are tinted.
    fn create_sprite(self, anchor: EffectAnchor, sprite: &str, size: f32) -> Option<VisualEffect> {
        let (directory, name) = sprite.split_once('/')?;
        let cell = SpriteCell::new(directory, name, 0);
        let color = if directory == "effects" { self.color } else { Color::WHITE };
        Some(VisualEffect { color, ..VisualEffect::new(anchor, cell, size, IMPACT_SECONDS) })
    }

    fn create_emitters(self, anchor: EffectAnchor) -> Vec<VisualEffect> {
        let effects = self.definition.emitters.iter().filter_map(|emitter| {
            let sprite =
                self.create_sprite(anchor, &emitter.sprite, emitter.size as f32 / 100.0)?;
            Some(VisualEffect { motion: emitter.motion, particle_count: emitter.count, ..sprite })
        });
        effects.collect()
    }
}

fn create_named_effect(name: &str, anchor: EffectAnchor) -> Vec<VisualEffect> {
    TintedEffect::find_by_name(name).map_or_default(|effect| effect.create_emitters(anchor))
}

/// `action` is the one that `event` results from, if there is one.
pub fn create_effects(
    battle: &Battle,
    event: Event,
    action: Option<ActionReport>,
) -> Vec<VisualEffect> {
    let get_anchor =
        |target| EffectAnchor::Unit { source: action.map_or(target, |action| action.unit), target };
    let on_unit =
        |unit, cell, size, seconds| VisualEffect::new(get_anchor(unit), cell, size, seconds);
    let on_tile =
        |pos, cell, size, seconds| VisualEffect::new(EffectAnchor::Tile(pos), cell, size, seconds);
    let get_appearance = |unit| &battle.get_character(unit).appearance;
    // An effect that a character's definition names.
    let create_own_effect = |unit: UnitId, icon_name: &str| {
        (!icon_name.is_empty()).then(|| on_unit(unit, SpriteCell::icon(icon_name), 1.5, 0.8))
    };
    let skill = action.and_then(|action| action.skill).map(|id| &battle.data().skills[id]);
    let icon = SpriteCell::icon;
    match event {
        Event::PhaseStarted { turn: 1, side: SideId::PARTY } => battle
            .units()
            .iter()
            .filter(|(_, unit)| unit.is_active())
            .filter_map(|(id, _)| create_own_effect(id, &get_appearance(id).spawn_effect))
            .collect(),
        Event::ActionStarted(ActionReport {
            unit,
            kind: kind @ (ActionKind::Guard(_) | ActionKind::Charge(_)),
            ..
        }) => vec![on_unit(unit, SpriteCell::for_action(kind), 0.8, 0.5)],
        Event::ActionStarted(action) => {
            skill.and_then(|skill| create_wind_up(battle, action, skill)).unwrap_or_default()
        }
        Event::Damaged { unit, is_critical, .. } => {
            let mut effects = create_impact(battle, skill, get_anchor(unit));
            if is_critical {
                for effect in &mut effects {
                    effect.size *= CRITICAL_SCALE;
                }
                effects.extend(create_named_effect("on_critical", get_anchor(unit)));
                effects.extend(action.and_then(|action| {
                    create_own_effect(unit, &get_appearance(action.unit).critical_effect)
                }));
            }
            effects
        }
        Event::Missed { unit } => create_named_effect("on_miss", get_anchor(unit)),
        Event::Healed { unit, .. } | Event::Absorbed { unit, .. } => {
            create_named_effect("heal", get_anchor(unit))
        }
        Event::StatusAdded { unit, status } => {
            // An attack's effect has already played with its damage.
            let mut effects = skill
                .filter(|skill| !skill.is_attack())
                .and_then(|skill| TintedEffect::for_skill(battle, skill))
                .map_or_default(|effect| effect.create_emitters(get_anchor(unit)));
            let cell = SpriteCell::for_status(&battle.data().status_effects[status]);
            effects.push(on_unit(unit, cell, 0.7, 0.5));
            effects
        }
        Event::Reflected { unit } => vec![on_unit(unit, icon("mirror"), 0.9, 0.5)],
        Event::AiPhaseChanged { unit, .. } => vec![on_unit(unit, icon("alert"), 0.8, 0.9)],
        Event::Died { unit } => {
            let mut effects = create_named_effect("on_fall", get_anchor(unit));
            // They start as the sprite reaches the ground.
            for effect in &mut effects {
                effect.elapsed_seconds = -0.2;
            }
            effects.extend(create_own_effect(unit, &get_appearance(unit).death_effect));
            effects
        }
        Event::Escaped { unit } | Event::Withdrawn { unit } => {
            vec![on_unit(unit, icon("puff"), 1.0, 0.6)]
        }
        Event::Appeared { unit, pos } | Event::Revived { unit, pos, .. } => {
            let cell = SpriteCell::icon_or(&get_appearance(unit).spawn_effect, "puff");
            vec![on_tile(pos, cell, 1.3, 0.6)]
        }
        Event::Warped { from, to, .. } => {
            vec![on_tile(from, icon("puff"), 1.1, 0.5), on_tile(to, icon("puff"), 1.1, 0.5)]
        }
        Event::Collided { pos, .. } => vec![on_tile(pos, icon("burst"), 0.9, 0.4)],
        Event::TerrainChanged { pos, .. } => vec![on_tile(pos, icon("puff"), 1.0, 0.5)],
        Event::EffectPlayed { payload, pos } => {
            let cell = SpriteCell::icon_or(battle.get_payload(payload).as_text(), "spark");
            vec![on_tile(pos, cell, 1.3, 0.8)]
        }
        _ => Vec::new(),
    }
}

/// Returns the particles that a spell gathers, and the projectile of a ranged attack.
fn create_wind_up(
    battle: &Battle,
    action: ActionReport,
    skill: &Skill,
) -> Option<Vec<VisualEffect>> {
    let effect = TintedEffect::for_skill(battle, skill)?;
    let is_spell = skill.kind != SkillKind::Physical;
    let mut effects = Vec::new();
    if is_spell {
        let anchor = EffectAnchor::Unit { source: action.unit, target: action.unit };
        let cast = TintedEffect { color: effect.color, ..TintedEffect::find_by_name("on_cast")? };
        effects = cast.create_emitters(anchor);
        for effect in &mut effects {
            effect.duration_seconds = RELEASE_SECONDS;
        }
    }
    if !skill.is_hostile() || action.unit == action.target || !is_ranged_action(battle, action) {
        return Some(effects);
    }

    let anchor = EffectAnchor::Unit { source: action.unit, target: action.target };
    let from_cell = |cell| Some(VisualEffect::new(anchor, cell, PROJECTILE_SIZE, 0.0));
    // A built-in look leaves an element its own projectile.
    let uses_look = is_custom_look(&skill.sprite)
        || !(skill.sprite.is_empty()
            || skill.element.is_some()
            || EFFECT_CATALOG.contains_key(&skill.sprite));
    let (projectile, spins) = if skill.item.is_some() {
        (from_cell(SpriteCell::for_skill(battle.data(), skill)), true)
    } else if is_spell && uses_look {
        (from_cell(SpriteCell::icon(&skill.sprite)), false)
    } else {
        let EffectDefinition { projectile, spins, .. } = effect.definition;
        (effect.create_sprite(anchor, projectile, PROJECTILE_SIZE), *spins)
    };
    effects.extend(projectile.map(|projectile| VisualEffect {
        motion: if spins { ParticleMotion::Throw } else { ParticleMotion::Fly },
        duration_seconds: WIND_UP_SECONDS - RELEASE_SECONDS,
        elapsed_seconds: -RELEASE_SECONDS,
        ..projectile
    }));
    Some(effects)
}

/// `skill` is `None` for damage from a script.
fn create_impact(
    battle: &Battle,
    skill: Option<&Skill>,
    anchor: EffectAnchor,
) -> Vec<VisualEffect> {
    let Some(skill) = skill else { return create_named_effect("physical", anchor) };
    let effect = TintedEffect::for_skill(battle, skill);
    let mut effects = effect.map_or_default(|effect| effect.create_emitters(anchor));
    if !skill.sprite.is_empty() {
        effects.push(VisualEffect::new(anchor, SpriteCell::icon(&skill.sprite), 0.7, 0.35));
    }
    effects
}
