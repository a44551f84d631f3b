//! The forecast for an attack: each unit's actions, remaining HP and chance of death.

use bevy::prelude::*;

use super::unit_header::build_unit_header;
use crate::describe;
use crate::game::play::hud::context::{Aim, HudContext};
use crate::game::play::hud::hp_chart::build_hp_chart;
use crate::game::play::hud::skill_text::{
    format_damage, get_action_icon, list_attack_stats, list_inflicted_statuses,
};
use crate::game::play::hud::weapon_triangle::find_matchup;
use crate::game::ui::widgets::{body_text, caption, column, icon, row, spacer};
use crate::game::ui::{Element, theme};
use crate::prediction::forecast::{ActionForecast, CombatantForecast, DuelForecast};
use crate::rules::data::Skill;
use crate::rules::{ActionKind, Battle, SideId, SkillKind, SkillSelection, UnitId};

pub(super) fn build_duel_forecast(
    hud: &HudContext,
    aim: Aim,
    forecast: &DuelForecast,
) -> Vec<Element> {
    let selection = aim.action.get_skill_selection();
    let mut children = Vec::new();
    if hud.is_panel_short() {
        children.push(build_summary(hud, forecast));
    }
    for combatant in [&forecast.attacker, &forecast.defender] {
        children.push(build_combatant_forecast(hud, aim.battle, combatant, forecast.is_exact));
    }
    for (&bystander, &death_chance) in &forecast.bystander_death_chances {
        let text = format_bystander(aim.battle, aim.unit, selection, bystander, death_chance);
        children.push(caption(text));
    }
    if forecast.attacker.has_secret_threat || forecast.defender.has_secret_threat {
        children.push(caption("These odds leave out a secret move."));
    }
    if !forecast.is_exact {
        children.push(caption("These odds are approximate."));
    }
    children
}

/// Both units' chances of death, on one line.
fn build_summary(hud: &HudContext, forecast: &DuelForecast) -> Element {
    let labels = [&forecast.defender, &forecast.attacker].map(|combatant| {
        let (text, color) = format_death_chance(hud.battle(), combatant, forecast.is_exact);
        let name = hud.get_unit_name(combatant.unit);
        Element::text(format!("{name}: {text}"), 14.0, color).bold()
    });
    row(0.0).flex_wrap().style(|node| node.column_gap = px(14)).children(labels)
}

/// Describes the effect on a unit that is in the attack's area, but not in the duel.
fn format_bystander(
    battle: &Battle,
    attacker: UnitId,
    selection: Option<SkillSelection>,
    bystander: UnitId,
    death_chance: f64,
) -> String {
    let target = battle.get_combatant(bystander);
    let mut text = format!("Also reached: {}", describe::format_unit_name(battle, bystander));
    if battle.are_enemies(attacker, bystander)
        && let Some(selection) = selection
        && let Some(stats) = battle.get_combatant(attacker).compute_attack_stats(selection, &target)
    {
        text += &format!(", {}", format_damage((stats.damage, stats.damage)));
    }
    if death_chance > 0.0 {
        text += &format!(", {} to fall", describe::format_percent(death_chance));
    }
    text
}

/// Returns the text, and the color to show it in.
fn format_death_chance(
    battle: &Battle,
    forecast: &CombatantForecast,
    is_exact: bool,
) -> (String, Color) {
    let death_chance = forecast.get_death_chance();
    let is_in_party = battle.get_unit(forecast.unit).side == SideId::PARTY;
    if death_chance > 0.0 {
        let color = if is_in_party { theme::ORANGE } else { theme::GOLD };
        (format!("{} to fall", describe::format_percent(death_chance)), color)
    } else if forecast.has_secret_threat {
        ("looks safe".into(), theme::TEXT_MUTED)
    } else if !is_exact {
        ("under 1% to fall".into(), theme::TEXT_MUTED)
    } else if is_in_party {
        ("safe in this duel".into(), theme::GREEN)
    } else {
        ("survives".into(), theme::TEXT_MUTED)
    }
}

fn build_combatant_forecast(
    hud: &HudContext,
    battle: &Battle,
    forecast: &CombatantForecast,
    is_exact: bool,
) -> Element {
    let unit = battle.get_unit(forecast.unit);
    let action_count = describe::format_count(forecast.action_count as u64, "action");
    let subtitle = caption(format!("HP {} · {action_count}", unit.hp)).no_wrap();

    let (death_chance, color) = format_death_chance(battle, forecast, is_exact);
    let footer = row(0.0).flex_wrap().children([
        body_text(death_chance).color(color).bold().no_wrap(),
        spacer(),
        caption(describe::format_hp_range(&forecast.hp_distribution)).no_wrap(),
    ]);

    let mut matchups = Vec::new();
    for ActionForecast { report, .. } in &forecast.actions {
        let [user, target] = [report.unit, report.target].map(|id| battle.get_combatant(id));
        let skill = report.attack_stats.and(report.skill).map(|id| &battle.data().skills[id]);
        let matchup = skill.and_then(|skill| find_matchup(&user, skill, &target));
        matchups.extend(matchup.filter(|matchup| !matchups.contains(matchup)));
    }

    column(4.0)
        .padding(10.0, 8.0)
        .background(theme::BACKGROUND)
        .corner_radius(8.0)
        .child(build_unit_header(hud, forecast.unit, subtitle))
        .children(forecast.actions.iter().map(|action| build_action_row(battle, forecast, action)))
        .children(matchups.iter().map(|matchup| matchup.build_element()))
        .child(build_hp_chart(&forecast.hp_distribution, unit.max_hp()))
        .child(footer)
}

fn build_action_row(
    battle: &Battle,
    forecast: &CombatantForecast,
    action: &ActionForecast,
) -> Element {
    let report = &action.report;
    let is_only_action = forecast.actions.len() == 1;
    if is_only_action && report.kind == ActionKind::Nothing {
        return caption("It can't reply");
    }

    let name = describe::format_action_name(battle, report);
    let header = row(6.0)
        .child(icon(get_action_icon(battle.data(), report), 18.0))
        .child(Element::text(name, 14.0, theme::TEXT).bold().no_wrap())
        .children((!is_only_action).then(|| caption(format_timing(forecast, action))));
    let effects = report
        .skill
        .map(|skill| format_effects(battle, action, &battle.data().skills[skill]))
        .filter(|text| !text.is_empty())
        .map(|text| Element::text(text, 14.0, theme::TEXT));
    column(0.0).child(header).children(effects)
}

/// Describes in which rounds of the duel `action` may be taken, and with what probability.
fn format_timing(forecast: &CombatantForecast, action: &ActionForecast) -> String {
    let rounds: Vec<_> = forecast
        .iter_round_chances(action)
        .map(|(round, chance)| (round, describe::format_percent(chance)))
        .collect();
    let Some((_, first_percent)) = rounds.first() else { return String::new() };
    let is_uniform = rounds.len() > 1
        && rounds.len() as i32 == forecast.action_count
        && rounds.iter().all(|(_, percent)| percent == first_percent);

    match action.report.kind {
        _ if action.report.is_counter => "as a counter".into(),
        ActionKind::OffHand => "second weapon".into(),
        ActionKind::Quick => format!("quick, {first_percent}"),
        _ if is_uniform => format!("{first_percent} each time"),
        _ => {
            let parts = rounds.iter().map(|(round, percent)| format_round(*round, percent));
            parts.collect::<Vec<_>>().join(", ")
        }
    }
}

/// Formats `round` as an ordinal, followed by `percent` unless that is 100%.
fn format_round(round: i32, percent: &str) -> String {
    let suffix = match round {
        1 => "st",
        2 => "nd",
        3 => "rd",
        _ => "th",
    };
    if percent == "100%" {
        format!("{round}{suffix}")
    } else {
        format!("{round}{suffix} {percent}")
    }
}

fn format_effects(battle: &Battle, action: &ActionForecast, skill: &Skill) -> String {
    let report = &action.report;
    let target = battle.get_combatant(report.target);
    let mut parts = Vec::new();

    if let Some(stats) = report.attack_stats {
        if target.reflects_skill(skill) {
            return "It is reflected".into();
        }
        parts = list_attack_stats(skill, stats, action.damage_range);
    }
    if skill.kind == SkillKind::Heal {
        let is_self = report.unit == report.target;
        let recipient = if is_self {
            "itself".into()
        } else {
            describe::format_unit_name(battle, report.target)
        };
        parts.push(format!("heals {recipient}"));
    }
    parts.extend(list_inflicted_statuses(skill, &target));
    if target.compute_knockback_distance(skill) > 0 {
        parts.push(describe::get_knockback_verb(skill).into());
    }
    parts.join(" · ")
}
