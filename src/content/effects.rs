//! The built-in visual effects of combat, and which of them a skill has.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::deserialize::deserialize_source;
use super::diagnostics::Diagnostics;
use super::source::Source;
use crate::rules::Tags;
use crate::rules::data::{Database, Skill};

/// The effect for an element that has none of its own.
pub const OTHER_ELEMENT: &str = "other_element";

/// The built-in effects by name. A test verifies that they load without errors.
pub static EFFECT_CATALOG: LazyLock<BTreeMap<String, EffectDefinition>> =
    LazyLock::new(|| load_effects().unwrap_or_default());

/// A sprite is named as `directory/name`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EffectDefinition {
    /// The sRGB tint of the sprites in the directory `effects`, from 0 to 255.
    pub color: (i32, i32, i32),
    /// The sprite that flies to a distant target.
    pub projectile: String,
    /// Whether `projectile` spins, instead of pointing at its target.
    pub spins: bool,
    pub emitters: Vec<Emitter>,
}

/// Particles that share a sprite and a motion.
#[derive(Deserialize)]
#[serde(default)]
pub struct Emitter {
    pub sprite: String,
    pub motion: ParticleMotion,
    pub count: i32,
    /// In percent of a unit's sprite.
    pub size: i32,
}

impl Default for Emitter {
    fn default() -> Self {
        Self { sprite: String::new(), motion: ParticleMotion::Pop, count: 1, size: 100 }
    }
}

/// The path of a particle. A sprite that is turned along its path must point right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum ParticleMotion {
    /// Grows a little, in place.
    Pop,
    Expand,
    Contract,
    /// Outward in all directions.
    Radiate,
    /// Inward from all directions.
    Gather,
    /// Outward in the direction of the attack.
    Spray,
    /// Up and outward, under gravity.
    Scatter,
    Rise,
    Fall,
    Spiral,
    /// Straight through the target.
    Pierce,
    /// Down across the target, in an arc.
    Sweep,
    /// Onto the target from above.
    Descend,
    /// From the attacker to the target.
    Fly,
    /// Like `Fly`, but spinning and in an arc.
    Throw,
}

/// Parses the embedded `effects.ron`.
pub fn load_effects() -> Result<BTreeMap<String, EffectDefinition>, Diagnostics> {
    let source =
        Source::new("assets/art/effects.ron", include_bytes!("../../assets/art/effects.ron"));
    let mut diagnostics = Diagnostics::default();
    match deserialize_source(source, &mut diagnostics) {
        Some((effects, _)) if !diagnostics.has_errors() => Ok(effects),
        _ => Err(diagnostics),
    }
}

/// Returns the name of the effect for the element, look, tags, style or kind of `skill`, in that
/// order of precedence.
pub fn select_effect_name<'a>(data: &'a Database, skill: &'a Skill) -> &'a str {
    let element = skill.element.map(|element| data.elements[element].as_str());
    // A designer's own tags follow the built-in ones, which include the kind.
    let (built_in_tags, own_tags): (Vec<_>, Vec<_>) = (0..data.tags.len())
        .filter(|&index| skill.tags.intersects(Tags::from_index(index)))
        .partition(|&index| index < Tags::BUILT_IN.len());
    let get_tag_name = |index: usize| data.tags[index].as_str();
    element
        .into_iter()
        .chain([skill.sprite.as_str()])
        .chain(own_tags.into_iter().map(get_tag_name))
        .chain(element.map(|_| OTHER_ELEMENT))
        .chain(skill.style.map(|style| data.styles[style].as_str()))
        .chain(built_in_tags.into_iter().map(get_tag_name))
        .find(|&name| EFFECT_CATALOG.contains_key(name))
        .unwrap_or_default()
}
