//! The buttons and the card for an action that is aimed at a tile.

use super::context::HudContext;
use super::skill_text::format_cost;
use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::input::InputAction;
use crate::game::play::selection::{BattleAction, SelectionMode, TargetedAction};
use crate::game::ui::widgets::{body_text, button, caption, card, icon, primary_button, row};
use crate::game::ui::{Element, theme};
use crate::rules::{Battle, SkillSelection, TileAction, TileEffect, UnitId};

pub(super) fn get_tile_action_icon(
    battle: &Battle,
    unit: UnitId,
    action: TileAction,
) -> SpriteCell {
    match action {
        TileAction::Skill(skill) | TileAction::Send { skill, .. } => {
            TargetedAction::Support(skill).get_icon(battle, unit)
        }
        TileAction::Script(script) => TargetedAction::Interact(script).get_icon(battle, unit),
        TileAction::Drop => TargetedAction::Rescue.get_icon(battle, unit),
    }
}

pub(super) fn format_tile_action_cost(battle: &Battle, unit: UnitId, action: TileAction) -> String {
    let Some(skill) = action.get_skill() else { return String::new() };
    format_cost(&battle.get_combatant(unit), SkillSelection::Skill(skill))
}

pub(super) fn build_tile_aim_menu(battle: &Battle, action: TileAction) -> Element {
    let label = describe::get_tile_action_name(battle, action);
    row(6.0).flex_wrap().children([
        button("Back", BattleAction::Back).shortcut(InputAction::Back),
        primary_button(label, BattleAction::Confirm)
            .shortcut(InputAction::Confirm)
            .style(|node| node.flex_grow = 1.0),
    ])
}

/// Describes the action and its tile. Returns `None` unless the player is aiming at a tile.
pub(super) fn build_tile_aim_card(hud: &HudContext) -> Option<Element> {
    let SelectionMode::AimingAtTile { unit, action, pos } = hud.get_active_mode()? else {
        return None;
    };
    let battle = hud.battle();
    let data = battle.data();
    let header = row(8.0).flex_wrap().children([
        icon(get_tile_action_icon(battle, unit, action), 26.0),
        body_text(describe::format_tile_action(battle, action)).bold(),
        caption(format_tile_action_cost(battle, unit, action)).color(theme::LIGHT_BLUE),
    ]);
    let terrain = describe::format_terrain(data, battle.get_terrain(pos));
    let mut lines = vec![caption(format!("Aimed at {terrain}"))];
    if let Some(skill) = action.get_skill() {
        let skill = &data.skills[skill];
        lines.insert(0, caption(describe::format_skill(data, skill)));
        if let Some(TileEffect::Terrain(terrain)) = skill.tile_effect {
            let terrain = describe::format_terrain(data, &data.terrain[terrain]);
            lines.push(caption(format!("Becomes {terrain}")).color(theme::GOLD));
        }
    }
    Some(card().child(header).children(lines))
}
