//! The card that shows what the aimed action would do, before the player confirms it.

mod duel;
mod options;
mod siege;
mod support;
mod unit_header;

use super::context::{Aim, HudContext};
use crate::describe;
use crate::game::play::selection::TargetedAction;
use crate::game::ui::widgets::{caption, card};
use crate::game::ui::{Element, theme};
use crate::rules::Battle;
use crate::rules::data::Skill;
use unit_header::build_unit_header;

pub(super) fn build_forecast_card(hud: &HudContext, aim: Aim) -> Element {
    let skill = aim.action.get_skill(aim.battle, aim.unit);
    card()
        .children(skill.map_or_default(|skill| build_knockback_lines(hud, aim.battle, skill)))
        .children(build_effects(hud, aim))
        .children(skill.map_or_default(|skill| build_status_descriptions(aim.battle, skill)))
}

fn build_effects(hud: &HudContext, aim: Aim) -> Vec<Element> {
    let Aim { battle, unit, action, target, .. } = aim;
    if let Some(forecast) = aim.duel_forecast {
        return duel::build_duel_forecast(hud, aim, forecast);
    }
    if let Some(skill) = action.get_skill(battle, unit) {
        if action.is_siege_attack(battle, unit) {
            return siege::build_siege_forecast(hud, aim, skill);
        }
        return battle
            .iter_recipients(unit, skill, target)
            .map(|recipient| support::build_support_forecast(hud, aim, skill, recipient))
            .chain(options::build_option_forecast(hud, aim, skill))
            .collect();
    }
    let text = if let TargetedAction::Interact(_) = action {
        "This ends the turn of whoever does it".into()
    } else if action == TargetedAction::Rescue {
        format!("Leaves the map until {} drops it", hud.get_unit_name(unit))
    } else {
        format!("Changes places with {}, whose turn that ends", hud.get_unit_name(unit))
    };
    vec![build_unit_header(hud, target, caption(text))]
}

fn build_knockback_lines(hud: &HudContext, battle: &Battle, skill: &Skill) -> Vec<Element> {
    let prefix = if skill.is_hostile() { "On a hit, " } else { "" };
    let lines = hud.preview.highlights.knockbacks.iter().map(|&knockback| {
        let text = describe::format_knockback(battle, skill, knockback);
        caption(format!("{prefix}{text}")).color(theme::GOLD)
    });
    lines.collect()
}

fn build_status_descriptions(battle: &Battle, skill: &Skill) -> Vec<Element> {
    let descriptions = skill.inflicts.iter().map(|&(id, _)| {
        let status = &battle.data().status_effects[id];
        let effect = describe::format_status_effect(battle, status);
        caption(format!("{}: {effect}", status.label.name)).color(theme::GOLD)
    });
    descriptions.collect()
}
