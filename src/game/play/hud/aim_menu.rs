//! The buttons that confirm, change or cancel the aimed action.

use bevy::prelude::*;

use super::context::HudContext;
use super::duel_menu::build_duel_prompt_button;
use super::skill_text::format_cost;
use crate::describe::format_unit_name;
use crate::game::input::InputAction;
use crate::game::play::selection::{BattleAction, PlannedAction, TargetedAction};
use crate::game::ui::widgets::{
    body_text, button, caption, column, empty_button, icon, primary_button, row,
};
use crate::game::ui::{Element, theme};
use crate::rules::{Battle, SkillKind, UnitId};

/// In a short panel with more actions than this, only the current one's button shows its name.
const MAX_NAMED_ACTION_COUNT: usize = 4;

pub(super) fn build_aim_menu(hud: &HudContext, aimed: PlannedAction) -> Element {
    let PlannedAction { unit, action, .. } = aimed;
    let battle = hud.battle();

    let secondary_button = if let TargetedAction::Attack(_) = action {
        build_duel_prompt_button(hud, &[unit])
    } else {
        hud.selection.get_selectable_target(battle).map(|ally| {
            let label = format!("Select {}", format_unit_name(battle, ally));
            button(label, BattleAction::SelectUnit(ally)).shortcut(InputAction::Details)
        })
    };
    let confirm_button = primary_button(get_confirm_label(battle, aimed), BattleAction::Confirm)
        .shortcut(InputAction::Confirm)
        .style(|node| node.flex_grow = 1.0);
    let command_row = row(6.0)
        .flex_wrap()
        .child(button("Back", BattleAction::Back).shortcut(InputAction::Back))
        .children(secondary_button)
        .child(confirm_button);

    // The forecast's card has the buttons for a skill's options.
    let action = action.with_option(0);
    let mut actions = hud.preview.aimable_actions.clone();
    actions.retain(|&other| other == other.with_option(0));
    let action_row = (actions.len() > 1).then(|| {
        let shows_names = !hud.is_panel_short() || actions.len() <= MAX_NAMED_ACTION_COUNT;
        let build_button =
            |&other| build_action_button(battle, unit, other, other == action, shows_names);
        row(6.0).flex_wrap().children(actions.iter().map(build_button))
    });
    column(6.0).child(command_row).children(action_row)
}

fn get_confirm_label(battle: &Battle, aimed: PlannedAction) -> &str {
    let skill = aimed.action.get_skill(battle, aimed.unit);
    match aimed.action {
        TargetedAction::Attack(_) => "Attack",
        TargetedAction::Support(_) if skill.is_some_and(|skill| skill.revives) => "Revive",
        TargetedAction::Support(_) if skill.is_some_and(|skill| skill.kind == SkillKind::Heal) => {
            "Heal"
        }
        TargetedAction::Support(_) | TargetedAction::SupportOption(..) => "Use",
        TargetedAction::Swap => "Swap",
        TargetedAction::Rescue | TargetedAction::Interact(_) => {
            aimed.action.get_name(battle, aimed.unit)
        }
    }
}

/// A button that switches to `action`.
fn build_action_button(
    battle: &Battle,
    unit: UnitId,
    action: TargetedAction,
    is_current: bool,
    shows_names: bool,
) -> Element {
    let cost = action
        .get_skill_selection()
        .map_or_default(|selection| format_cost(&battle.get_combatant(unit), selection));
    let name = action.get_name(battle, unit);
    empty_button(name, BattleAction::ChooseAction(action))
        .background(if is_current { theme::BLUE } else { theme::BUTTON })
        .padding(8.0, 4.0)
        .center()
        .style(|node| {
            node.flex_grow = 1.0;
            node.column_gap = px(5);
            node.max_width = percent(100);
        })
        .accessible_label(format!("{name} {cost}"))
        .child(icon(action.get_icon(battle, unit), 20.0))
        .children((is_current || shows_names).then(|| body_text(name)))
        .child(caption(cost).color(theme::TEXT).no_wrap())
}
