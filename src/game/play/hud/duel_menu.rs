//! The side panel during a duel: the menu of duel actions, or the cards of the two units.

use bevy::prelude::*;

use super::card_parts::build_card_title;
use super::context::HudContext;
use super::skill_text::{format_cost, list_attack_stats, list_inflicted_statuses};
use super::unit_card::build_compact_unit_card;
use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::input::InputAction;
use crate::game::play::selection::BattleAction;
use crate::game::ui::widgets::{body_text, button, caption, card, column, empty_button, icon, row};
use crate::game::ui::{Element, theme};
use crate::prediction::forecast::DuelForecast;
use crate::rules::data::{MenuAction, Skill};
use crate::rules::{ActionKind, Combatant, DuelAction, DuelOption, SkillSelection, StatId, UnitId};

pub(super) fn build_duel_cards(
    hud: &HudContext,
    [attacker, defender]: [UnitId; 2],
) -> Vec<Element> {
    if hud.playback.is_awaiting_duel_action()
        && let Some(unit) = hud.battle().get_choosing_unit()
    {
        let opponent = if unit == attacker { defender } else { attacker };
        return vec![build_duel_menu(hud, unit, opponent)];
    }
    let skip_button = button("Skip the duel", BattleAction::SkipDuel).shortcut(InputAction::Back);
    let buttons = [Some(skip_button), build_duel_prompt_button(hud, &[attacker, defender])];
    let grow = |button: Element| button.style(|node| node.flex_grow = 1.0);
    vec![
        row(6.0).flex_wrap().children(buttons.into_iter().flatten().map(grow)),
        build_compact_unit_card(hud, attacker),
        build_compact_unit_card(hud, defender),
    ]
}

/// Returns `None` unless the player could select the duel actions of one of `units`.
pub(super) fn build_duel_prompt_button(hud: &HudContext, units: &[UnitId]) -> Option<Element> {
    let can_request = |&unit: &UnitId| hud.playback.duel_prompt.can_request(hud.battle(), unit);
    (!hud.playback.is_replay() && units.iter().any(can_request)).then(|| {
        button("Step by step", BattleAction::RequestDuelPrompts)
            .shortcut(InputAction::Details)
            .tooltip("Pick each action of this duel: guard, charge, use an item or break off")
    })
}

fn build_duel_menu(hud: &HudContext, unit: UnitId, opponent: UnitId) -> Element {
    let battle = hud.battle();
    let actor = battle.get_combatant(unit);
    let target = battle.get_combatant(opponent);
    let default_action = battle.get_default_duel_action();

    let buttons = battle.list_duel_options().into_iter().enumerate().map(|(index, option)| {
        let forecast = hud.preview.duel_option_forecasts.get(index).and_then(Option::as_ref);
        let death_chances = forecast.and_then(|forecast| build_death_chances(forecast, unit));
        build_option_button(&actor, &target, option, death_chances)
            .autofocus(option.action.ok() == default_action)
    });
    card()
        .padding(8.0, 8.0)
        .style(|node| node.row_gap = px(4))
        .menu("duel")
        .child(build_header(&actor, &target))
        .children(buttons)
}

fn build_header(actor: &Combatant, target: &Combatant) -> Element {
    let [actor_name, target_name] =
        [actor, target].map(|combatant| describe::format_unit_name(combatant.battle, combatant.id));
    let title = format!("{actor_name} against {target_name}");
    let is_sp_visible = actor.data().is_stat_visible(StatId::SP);
    let sp = if is_sp_visible { format!(" · SP {}", actor.unit.sp) } else { String::new() };
    let pools = format!("HP {}{sp} · foe's HP {}", actor.unit.hp, target.unit.hp);
    row(8.0)
        .style(|node| node.padding = UiRect { left: px(6), bottom: px(4), ..default() })
        .child(column(0.0).grow().children([build_card_title(title), caption(pools)]))
        .child(button("Finish", BattleAction::FinishDuel).shortcut(InputAction::EndTurn))
}

fn build_option_button(
    actor: &Combatant,
    target: &Combatant,
    option: DuelOption,
    death_chances: Option<Element>,
) -> Element {
    let data = actor.data();
    let command = &data.commands[option.command.command];
    let skill = option.selection.and_then(|selection| actor.get_skill(selection));
    let is_item = skill.is_some_and(|skill| skill.item.is_some());
    let cell = match skill {
        _ if !command.sprite.is_empty() && !is_item => SpriteCell::icon(&command.sprite),
        Some(skill) => SpriteCell::for_skill(data, skill),
        None => SpriteCell::for_action(get_action_kind(&command.action)),
    };
    // A command that is bound to one skill keeps its own name.
    let name = match skill {
        Some(skill) if !matches!(command.action, MenuAction::UseSkill(_)) => &skill.label.name,
        _ => &command.label.name,
    };

    let mut cost = option.selection.map_or_default(|selection| format_cost(actor, selection));
    if option.is_quick {
        cost += " quick";
    }
    let header = row(0.0)
        .flex_wrap()
        .style(|node| node.column_gap = px(6))
        .children([body_text(name).bold(), caption(cost.trim()).color(theme::LIGHT_BLUE)]);
    let effect = format_option_effect(actor, target, option, skill)
        .unwrap_or_else(|| command.label.description.clone());
    let details = column(0.0).grow().children([header, caption(effect)]).children(death_chances);

    empty_button(name, BattleAction::ChooseDuelAction(option.command))
        .padding(8.0, 4.0)
        .children([icon(cell, 24.0), details])
        .enabled(option.action.is_ok())
}

/// Converts a command that uses no skill.
fn get_action_kind(action: &MenuAction) -> ActionKind {
    match *action {
        MenuAction::Guard(percent) => ActionKind::Guard(percent),
        MenuAction::Charge(percent) => ActionKind::Charge(percent),
        MenuAction::BreakOff(_) => ActionKind::BreakOff,
        _ => ActionKind::Nothing,
    }
}

/// Describes what `option` would do, or why it is unavailable. Returns `None` if it has no values to
/// show.
fn format_option_effect(
    actor: &Combatant,
    target: &Combatant,
    option: DuelOption,
    skill: Option<&Skill>,
) -> Option<String> {
    Some(match option.action {
        Err(error) => error.to_string(),
        Ok(DuelAction::UseSkill { selection, .. }) => {
            format_skill_effect(actor, target, selection, skill?)
        }
        Ok(DuelAction::Guard(percent)) => format!("Take {percent}% less until the next action"),
        Ok(DuelAction::Charge(percent)) => format!("Next normal attack: Atk +{percent}%"),
        Ok(DuelAction::BreakOff(percent)) => format!("{percent}% to end the duel now"),
        Ok(_) => return None,
    })
}

fn format_skill_effect(
    actor: &Combatant,
    target: &Combatant,
    selection: SkillSelection,
    skill: &Skill,
) -> String {
    match actor.compute_attack_stats(selection, target) {
        Some(_) if target.reflects_skill(skill) => "It would be reflected".into(),
        Some(stats) if skill.is_attack() || skill.is_hostile() => {
            let mut parts = list_attack_stats(skill, stats, (stats.damage, stats.damage));
            if !skill.is_attack() {
                parts.extend(list_inflicted_statuses(skill, target));
            }
            parts.join(" · ")
        }
        _ => describe::format_skill(actor.data(), skill),
    }
}

/// Shows the chances that the opponent and `unit` die in the duel. Returns `None` if both are 0.
fn build_death_chances(forecast: &DuelForecast, unit: UnitId) -> Option<Element> {
    let (own, opponent) = if forecast.attacker.unit == unit {
        (&forecast.attacker, &forecast.defender)
    } else {
        (&forecast.defender, &forecast.attacker)
    };
    let qualifier = if forecast.is_exact { "" } else { "about " };

    let mut labels = Vec::new();
    for (chance, text, color) in [
        (opponent.get_death_chance(), "Foe falls", theme::GOLD),
        (own.get_death_chance(), "You fall", theme::ORANGE),
    ] {
        if chance > 0.0 {
            let percent = describe::format_percent(chance);
            labels.push(caption(format!("{text} {qualifier}{percent}")).color(color).no_wrap());
        }
    }
    if labels.is_empty() {
        return None;
    }
    Some(row(0.0).flex_wrap().style(|node| node.column_gap = px(12)).children(labels))
}
