//! The selected unit's menus: its actions, and its default attack.

use bevy::prelude::*;

use super::aim_menu::build_aim_menu;
use super::context::HudContext;
use super::menu_position::find_menu_position;
use super::skill_text::format_cost;
use super::tile_aim::{build_tile_aim_menu, format_tile_action_cost, get_tile_action_icon};
use crate::describe::{format_tile_action, format_unit_name};
use crate::game::assets::SpriteCell;
use crate::game::input::{InputAction, InputDevice};
use crate::game::play::dialogs::{RetreatDialog, SwitchDialog, TradeDialog, UnitSheetDialog};
use crate::game::play::selection::{
    BattleAction, PendingPress, SelectionMode, TargetedAction, find_command_icon,
    find_command_name, list_default_attacks,
};
use crate::game::ui::widgets::{
    badge, body_text, button, caption, card, column, empty_button, icon, primary_button, row,
};
use crate::game::ui::{Action, DialogAction, Element, theme};
use crate::rules::data::{MenuAction, MenuCommand};
use crate::rules::{Battle, InteractionPoint, SkillKind, TileAction, UnitId};

const MENU_WIDTH: f32 = 210.0;
/// The floating menu's height is limited to an estimate from these, which its position allows for.
const ROW_HEIGHT: f32 = 50.0;
const FRAME_HEIGHT: f32 = 16.0;
/// On a shorter screen the menu would cover most of the board, so it is in the panel.
const MIN_FLOATING_SCREEN_HEIGHT: f32 = 520.0;

struct Menu {
    name: &'static str,
    explanation: Option<&'static str>,
    rows: Vec<Element>,
}

impl Menu {
    /// Returns `None` in a selection mode that has no menu, and during a drag.
    fn for_selection(hud: &HudContext) -> Option<Self> {
        match hud.get_active_mode().filter(|_| hud.selection.drag.is_none())? {
            SelectionMode::ChoosingAction(unit) => Some(Self {
                name: "actions",
                explanation: None,
                rows: build_action_rows(hud, unit),
            }),
            SelectionMode::ChoosingDefaultAttack(unit) => Some(Self {
                name: "replies",
                explanation: Some("When attacked, reply with this. Changing it is free."),
                rows: build_default_attack_rows(hud.battle(), unit),
            }),
            _ => None,
        }
    }

    /// Returns the bounds of the menu over the board, or `None` if it belongs in the panel.
    fn find_floating_rect(&self, hud: &HudContext) -> Option<Rect> {
        if hud.layout.is_portrait() || hud.layout.size.y < MIN_FLOATING_SCREEN_HEIGHT {
            return None;
        }
        let row_count = self.rows.len() + usize::from(self.explanation.is_some());
        let size = Vec2::new(MENU_WIDTH, row_count as f32 * ROW_HEIGHT + FRAME_HEIGHT);
        find_menu_position(hud, size).map(|position| Rect::from_corners(position, position + size))
    }

    /// Each row takes at least `row_width`, so the rows form as many columns as fit.
    fn build_card(self, row_width: Val) -> Element {
        let rows = self.rows.into_iter().map(|menu_row| {
            menu_row.style(|node| {
                node.flex_basis = row_width;
                node.flex_grow = 1.0;
            })
        });
        let grid = row(4.0).flex_wrap().style(|node| node.align_items = AlignItems::Stretch);
        card()
            .padding(6.0, 6.0)
            .style(|node| node.row_gap = px(4))
            .menu(self.name)
            .children(
                self.explanation.map(|text| column(0.0).padding(8.0, 2.0).child(caption(text))),
            )
            .child(grid.children(rows))
    }
}

/// The top of the side panel: the buttons for the aimed action or the previewed move, or the menu if
/// it doesn't float.
pub(super) fn build_panel_menu(hud: &HudContext) -> Option<Element> {
    let mode = hud.get_active_mode().filter(|_| hud.selection.drag.is_none())?;
    if let Some(aimed) = hud.selection.get_aimed_action(hud.battle()) {
        return Some(build_aim_menu(hud, aimed));
    }
    if let SelectionMode::AimingAtTile { action, .. } = mode {
        return Some(build_tile_aim_menu(hud.battle(), action));
    }
    if let SelectionMode::Moving(_) = mode {
        // A touch screen has no other way to go back.
        let confirm_button =
            hud.selection.pending_press.map(|_| primary_button("Move here", BattleAction::Confirm));
        let buttons = [button("Cancel", BattleAction::Back)].into_iter().chain(confirm_button);
        return (*hud.device == InputDevice::Touch)
            .then(|| row(6.0).children(buttons.map(Element::grow)));
    }
    let menu = Menu::for_selection(hud)?;
    menu.find_floating_rect(hud).is_none().then(|| menu.build_card(percent(45)))
}

/// The menu beside the selected unit, or the cue on a tile that a second tap confirms.
pub(super) fn build_floating_menu(hud: &HudContext) -> Option<Element> {
    let Some(menu) = Menu::for_selection(hud) else { return build_tap_cue(hud) };
    let rect = menu.find_floating_rect(hud)?;
    Some(menu.build_card(percent(100)).position(rect.min).scroll_y().style(|node| {
        node.width = px(rect.width());
        node.max_height = px(rect.height());
    }))
}

fn build_tap_cue(hud: &HudContext) -> Option<Element> {
    hud.build_anchored_label(find_tap_cue_anchor(hud)?, badge("Tap again", theme::GOLD))
}

/// Returns the center of the cue's top edge, or `None` if no cue is shown.
pub(super) fn find_tap_cue_anchor(hud: &HudContext) -> Option<Vec2> {
    let Some(PendingPress::Tile(pos)) = hud.selection.pending_press else { return None };
    let tile = hud.get_tile_rect(pos);
    let is_in_viewport = (0.0..hud.get_viewport_size().y).contains(&tile.center().y);
    let top = (tile.max.y - 6.0).min(hud.get_viewport_size().y - 18.0);
    (*hud.device == InputDevice::Touch && is_in_viewport).then(|| Vec2::new(tile.center().x, top))
}

fn build_row(cell: SpriteCell, label: &str, detail: &str, action: Action) -> Element {
    let detail = (!detail.is_empty()).then(|| caption(detail).color(theme::LIGHT_BLUE));
    let texts = column(0.0).style(|node| node.flex_shrink = 1.0);
    empty_button(label, action)
        .padding(8.0, 2.0)
        .children([icon(cell, 22.0), texts.child(body_text(label)).children(detail)])
}

fn build_action_rows(hud: &HudContext, unit: UnitId) -> Vec<Element> {
    let battle = hud.battle();
    let mut rows: Vec<_> = hud
        .preview
        .menu_actions
        .iter()
        .filter_map(|(action, targets)| build_targeted_action_row(battle, unit, *action, targets))
        .collect();
    for &(action, has_target) in &hud.preview.menu_tile_actions {
        rows.extend(build_tile_action_row(battle, unit, action, has_target));
    }

    rows.extend(list_trade_rows(battle, unit));
    let wait_row = build_row(SpriteCell::icon("hourglass"), "Wait", "", BattleAction::Wait.into());
    rows.push(wait_row.autofocus(true));

    let combatant = battle.get_combatant(unit);
    if list_default_attacks(battle, unit).len() > 1
        && let Some(selection) = combatant.select_default_attack(None)
        && let Some(skill) = combatant.get_skill(selection)
    {
        let action = BattleAction::OpenDefaultAttackMenu.into();
        rows.push(build_row(SpriteCell::icon("shield"), "Reply with", &skill.label.name, action));
    }

    let commands = battle.iter_menu_commands(unit).filter(|_| !battle.is_moving_on(unit));
    rows.extend(commands.filter_map(|command| build_party_command_row(battle, unit, command)));

    let open_sheet = DialogAction::open(UnitSheetDialog(unit));
    rows.push(build_row(SpriteCell::icon("bag"), "Gear", "", open_sheet.into()));

    let has_moved = hud.playback.history().find_moved_unit(battle) == Some(unit);
    let back_label = if has_moved { "Take move back" } else { "Back" };
    let back_row = build_row(SpriteCell::icon("boot"), back_label, "", BattleAction::Back.into());
    rows.push(back_row.shortcut(InputAction::Back));
    rows
}

/// Returns a row for each neighbour that `unit` can trade with, unless neither has an item.
fn list_trade_rows(battle: &Battle, unit: UnitId) -> Vec<Element> {
    let Some(name) = find_command_name(battle, unit, MenuAction::Trade) else { return Vec::new() };
    let has_items = |unit| !battle.get_character(unit).progress.inventory.is_empty();
    let neighbours = battle
        .get_unit(unit)
        .pos
        .neighbours()
        .into_iter()
        .filter_map(|pos| battle.get_unit_at(pos));
    neighbours
        .filter(|&partner| {
            !battle.is_moving_on(unit)
                && battle.check_trade_partner(unit, partner).is_ok()
                && (has_items(unit) || has_items(partner))
        })
        .map(|partner| {
            let label = format!("{name}: {}", format_unit_name(battle, partner));
            let action = DialogAction::open(TradeDialog { unit, partner, offered_item: None });
            let icon_name = find_command_icon(battle, unit, MenuAction::Trade).unwrap_or("bag");
            build_row(SpriteCell::icon(icon_name), &label, "", action.into())
        })
        .collect()
}

/// An action that `unit` cannot use is shown disabled, with the reason. Returns `None` for a usable
/// one that has no target.
fn build_targeted_action_row(
    battle: &Battle,
    unit: UnitId,
    action: TargetedAction,
    targets: &[UnitId],
) -> Option<Element> {
    let selection = action.get_skill_selection();
    let error = selection.and_then(|selection| battle.check_usable(unit, selection).err());
    let cost =
        selection.map_or_default(|selection| format_cost(&battle.get_combatant(unit), selection));
    let detail = match (&error, targets) {
        (Some(error), _) => error.to_string(),
        (None, []) => return None,
        // The player isn't asked for the only target, so the row names it.
        (None, &[target]) if target != unit || matches!(action, TargetedAction::Support(_)) => {
            let separator = if cost.is_empty() { "" } else { " · " };
            format!("{}{separator}{cost}", format_unit_name(battle, target))
        }
        (None, _) => cost,
    };
    let row = build_row(
        action.get_icon(battle, unit),
        action.get_name(battle, unit),
        &detail,
        BattleAction::ChooseAction(action).into(),
    );
    Some(row.autofocus(is_situational(battle, unit, action)).enabled(error.is_none()))
}

/// Like [`build_targeted_action_row`], for an action that is aimed at a tile.
fn build_tile_action_row(
    battle: &Battle,
    unit: UnitId,
    action: TileAction,
    has_target: bool,
) -> Option<Element> {
    let detail = match battle.check_tile_action_usable(unit, action) {
        Ok(()) if has_target => format_tile_action_cost(battle, unit, action),
        Err(error) if action.get_skill().is_some() => error.to_string(),
        Ok(()) | Err(_) => return None,
    };
    let row = build_row(
        get_tile_action_icon(battle, unit, action),
        &format_tile_action(battle, action),
        &detail,
        BattleAction::ChooseTileAction(action).into(),
    );
    Some(row.enabled(has_target))
}

/// Returns `None` unless `command` is a retreat, or a switch for which there is a reserve.
fn build_party_command_row(
    battle: &Battle,
    unit: UnitId,
    command: &MenuCommand,
) -> Option<Element> {
    let (icon_name, action, detail) = match command.action {
        MenuAction::Switch if battle.iter_substitutes(unit).next().is_some() => {
            let detail = battle.check_switch_out(unit).map(|()| String::new());
            ("swap", DialogAction::open(SwitchDialog(unit)), detail)
        }
        MenuAction::Retreat(_) => {
            let detail = battle.get_retreat_chance(unit).map(|chance| format!("{chance}%"));
            ("flee", DialogAction::open(RetreatDialog(unit)), detail)
        }
        _ => return None,
    };
    let is_enabled = detail.is_ok();
    let detail = detail.unwrap_or_else(|error| error.to_string());
    let cell = SpriteCell::icon_or(&command.sprite, icon_name);
    Some(build_row(cell, &command.label.name, &detail, action.into()).enabled(is_enabled))
}

/// A buff, an item, a swap or a command without an interaction point is nearly always available, so
/// the menu gives the focus to Wait rather than to those.
fn is_situational(battle: &Battle, unit: UnitId, action: TargetedAction) -> bool {
    match action {
        TargetedAction::Attack(_)
        | TargetedAction::Support(_)
        | TargetedAction::SupportOption(..) => {
            let skill = action.get_skill(battle, unit);
            skill.is_none_or(|skill| skill.kind != SkillKind::Buff && skill.item.is_none())
        }
        TargetedAction::Swap | TargetedAction::Rescue => false,
        TargetedAction::Interact(script) => {
            let scripts = &battle.level().scripts;
            let points = InteractionPoint::find_all(battle);
            points.iter().any(|point| scripts[point.script].on == scripts[script].on)
        }
    }
}

fn build_default_attack_rows(battle: &Battle, unit: UnitId) -> Vec<Element> {
    let mut rows = Vec::new();
    let combatant = battle.get_combatant(unit);
    let current_selection = combatant.select_default_attack(None);
    for selection in list_default_attacks(battle, unit) {
        if let Some(skill) = combatant.get_skill(selection) {
            let skill_row = build_row(
                SpriteCell::for_skill(battle.data(), skill),
                &skill.label.name,
                &format_cost(&combatant, selection),
                BattleAction::SetDefaultAttack(selection).into(),
            );
            let is_current = current_selection == Some(selection);
            rows.push(skill_row.background(if is_current { theme::BLUE } else { theme::BUTTON }));
        }
    }

    rows.push(button("Back", BattleAction::Back).shortcut(InputAction::Back));
    rows
}
