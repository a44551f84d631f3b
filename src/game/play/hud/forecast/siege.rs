//! The forecast for a siege weapon, which attacks once and gets no reply.

use super::unit_header::build_unit_header;
use crate::game::play::hud::context::{Aim, HudContext};
use crate::game::play::hud::skill_text::{list_attack_stats, list_inflicted_statuses};
use crate::game::ui::Element;
use crate::game::ui::widgets::caption;
use crate::rules::data::Skill;
use crate::rules::{Combatant, UnitId};

/// One row for each visible unit that `skill` would reach.
pub(super) fn build_siege_forecast(hud: &HudContext, aim: Aim, skill: &Skill) -> Vec<Element> {
    let build_row = |recipient: UnitId| {
        let effects = list_effects(aim, skill, &aim.battle.get_combatant(recipient));
        build_unit_header(hud, recipient, caption(effects.join(" · ")))
    };
    let recipients = aim.battle.iter_recipients(aim.unit, skill, aim.target);
    recipients.filter(|&unit| aim.battle.is_unit_visible(unit)).map(build_row).collect()
}

fn list_effects(aim: Aim, skill: &Skill, target: &Combatant) -> Vec<String> {
    if target.reflects_skill(skill) {
        return vec!["It is reflected".into()];
    }
    let user = aim.battle.get_combatant(aim.unit);
    let selection = aim.action.get_skill_selection();
    let Some(stats) = selection.and_then(|selection| user.compute_attack_stats(selection, target))
    else {
        return Vec::new();
    };
    let mut effects = list_attack_stats(skill, stats, (stats.damage, stats.damage));
    effects.push(format!(
        "HP {} → {}",
        target.unit.hp,
        (target.unit.hp - stats.damage).clamp(0, target.unit.max_hp())
    ));
    effects.extend(list_inflicted_statuses(skill, target));
    effects
}
