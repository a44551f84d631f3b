//! Resolves classes, and the profile fields that classes and characters share.

use super::Resolver;
use super::defences::DefenceFields;
use super::names::Definition;
use crate::content::file::{ClassFile, ProfileFile, Text};
use crate::content::limits::{LEVEL_RANGE, PERCENT_RANGE, VISION_RANGE};
use crate::rules::SkillId;
use crate::rules::character::{Class, Flight, Profile};

impl<'a> Resolver<'a> {
    pub(super) fn resolve_class(
        &mut self,
        Definition { id, span, file, .. }: Definition<'a, ClassFile>,
    ) -> Option<Class> {
        let file = file?;
        let mut profile = self.resolve_profile(file.as_profile());
        if profile.sprite.is_none() {
            let fallback_ids = self.classes.list_inheritance_chain(id);
            profile.sprite = self.resolve_figure(&file.look, &fallback_ids);
        }
        let flight = if file.passes_walls.is_true() {
            Flight::PassesWalls
        } else if file.flies.is_true() {
            Flight::Flies
        } else {
            Flight::None
        };
        let label = self.resolve_label(id, span, &file.name, &file.description);
        Some(Class { label, flight, profile })
    }

    /// An omitted field stays `None`, so that a character can fall back to its class's value.
    pub(super) fn resolve_profile(&mut self, file: ProfileFile) -> Profile {
        let curves = file.growth.pairs().filter_map(|(key, span, curve)| {
            let stat = self.resolve_stat_key((key, span))?;
            Some((stat, self.resolve_growth_curve(curve.value.as_ref()?, stat)?))
        });
        let growth = curves.collect();
        let stats = self.resolve_stat_pairs(file.stats, |stat| Some(0..=stat.max_value()));
        Profile {
            growth,
            stats: stats.into_iter().collect(),
            random_growth: file.random_growth.value,
            max_level: self.resolve_number(file.max_level, "max_level", LEVEL_RANGE),
            level_cost: self.resolve_level_cost(file.level_cost),
            leveling_speed: file.growth_speed.value,
            attack: file.attack.is_given().then(|| self.resolve_normal_attack(file.attack)),
            sprite: self.resolve_figure(file.look, &[]),
            defences: self.resolve_defences(DefenceFields {
                damage_taken: file.damage_taken,
                absorbs: file.absorbs,
                resists: file.resists,
                resists_per_turn: file.resists_per_turn,
                impact: file.impact,
                discipline: file.discipline,
            }),
            commands: file.commands.is_given().then(|| self.resolve_command_list(file.commands)),
            unlocks: self.resolve_unlocks(file.learns),
            unlock_chance_percent: self.resolve_number(file.sense, "sense", PERCENT_RANGE),
            aptitudes: self.resolve_aptitudes(file.aptitude),
            restrictions: self.resolve_restrictions(file.restrictions),
            tags: self.resolve_names(file.tags, "tags"),
            vision: self.resolve_unsigned(file.vision, "vision", VISION_RANGE),
        }
    }

    /// Resolves an `attack` field. Warns and returns `None` if the skill is not an attack.
    pub(super) fn resolve_normal_attack(&mut self, field: &Text) -> Option<SkillId> {
        let (id, span) = field.get()?;
        let skill = self.skills.look_up((id, span), self.diagnostics)?;
        if !self.data.skills[skill].is_attack() {
            let message = format!("`{id}` is not an attack skill, so it gives no normal attack");
            self.diagnostics.add_warning(span, message);
            return None;
        }
        Some(skill)
    }
}
