//! The forecast for a heal, a buff or a debuff on the map.

use super::unit_header::build_unit_header;
use crate::describe;
use crate::game::play::hud::context::{Aim, HudContext};
use crate::game::play::hud::skill_text::list_inflicted_statuses;
use crate::game::ui::widgets::caption;
use crate::game::ui::{Element, theme};
use crate::rules::data::Skill;
use crate::rules::{Combatant, UnitId};

/// Shows the effects on `recipient` if the unit of `aim` uses `skill`.
pub(super) fn build_support_forecast(
    hud: &HudContext,
    aim: Aim,
    skill: &Skill,
    recipient: UnitId,
) -> Element {
    let target = aim.battle.get_combatant(recipient);
    let healing = aim.battle.get_combatant(aim.unit).compute_healing(skill, &target);
    let mut effects = Vec::from_iter(format_hit_chance(aim, skill, &target));
    effects.extend(list_effects(skill, &target, healing));
    let effects = effects.join(" · ");
    let header = build_unit_header(hud, recipient, caption(effects));
    if healing <= 0 {
        return header;
    }
    header.child(Element::text(format!("+{healing} HP"), 17.0, theme::GREEN).bold().no_wrap())
}

/// Returns `None` for a skill that can't miss.
fn format_hit_chance(aim: Aim, skill: &Skill, target: &Combatant) -> Option<String> {
    let selection = aim.action.get_skill_selection().filter(|_| skill.is_hostile())?;
    if target.reflects_skill(skill) {
        return Some("reflects it".into());
    }
    let stats = aim.battle.get_combatant(aim.unit).compute_attack_stats(selection, target)?;
    Some(format!("{}% hit", stats.hit_chance))
}

fn list_effects(skill: &Skill, target: &Combatant, healing: i32) -> Vec<String> {
    let data = target.data();
    let unit = target.unit;
    let mut effects = Vec::new();
    if healing > 0 {
        effects.push(format!("HP {} → {} of {}", unit.hp, unit.hp + healing, unit.max_hp()));
    }
    effects.extend(list_inflicted_statuses(skill, target));
    for &status in &skill.cures {
        if unit.has_status(status) {
            effects.push(format!("no longer {}", data.status_effects[status].label.name));
        }
    }
    for &(stat, amount) in &skill.restores {
        let change = unit.clamp_pool_change(stat, amount);
        effects.push(format!("{} {change:+}", describe::get_stat_name(data, stat)));
    }
    if skill.refreshes && target.battle.can_be_refreshed(target.id) {
        effects.push("acts again".into());
    }
    for &change in &skill.grants {
        effects.push(describe::format_character_change(data, change));
    }
    effects
}
