//! The dialogs that show a unit's details, and change its equipment.

use bevy::prelude::*;

use crate::describe;
use crate::game::assets::{Expression, SpriteCell, Team};
use crate::game::battle::BattlePlayback;
use crate::game::play::character_sheet::{
    build_ability_unlocks, build_equipment, build_item_entry, build_list_section,
    build_slot_choices, build_stats, build_summary,
};
use crate::game::play::selection::BattleAction;
use crate::game::state::BattleMode;
use crate::game::ui::widgets::{
    column, dialog, dialog_header, list_entry, responsive_columns, row,
};
use crate::game::ui::{DialogAction, Element, Layout, View, ViewAppExt};
use crate::rules::character::{CharacterProgress, Role};
use crate::rules::data::Database;
use crate::rules::{Battle, Command, SlotId, UnitId};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_unit_sheet_dialog).add_view(build_equipment_slot_dialog);
}

/// Shows a unit's stats, abilities, equipment and inventory.
pub struct UnitSheetDialog(pub UnitId);

impl View for UnitSheetDialog {}

/// Lists the items that `unit` can equip in `slot`.
struct EquipmentSlotDialog {
    unit: UnitId,
    slot: SlotId,
}

impl View for EquipmentSlotDialog {}

fn build_unit_sheet_dialog(
    InRef(&UnitSheetDialog(unit)): InRef<UnitSheetDialog>,
    playback: Res<BattlePlayback>,
    battle_mode: Res<State<BattleMode>>,
    layout: Res<Layout>,
) -> Element {
    let battle = playback.battle();
    let data = battle.data();
    let combatant = battle.get_combatant(unit);
    let character = combatant.character;

    let portrait =
        SpriteCell::for_portrait(character, Team::for_unit(battle, unit), Expression::Neutral);
    let left_column = column(10.0)
        .child(build_summary(data, character, portrait))
        .child(build_stats(data, character, |stat| combatant.list_stat_contributions(stat)))
        .children(build_ability_unlocks(data, character));

    let can_equip = *battle_mode.get() != BattleMode::Deploying
        && battle.check_command(Command::Wait { unit }).is_ok();
    let create_slot_action =
        |slot| can_equip.then(|| DialogAction::open(EquipmentSlotDialog { unit, slot }).into());
    let right_column = column(10.0)
        .children(build_equipment(data, character, create_slot_action))
        .children(build_inventory(data, &character.progress))
        .children(build_rewards(battle, unit));

    let columns = responsive_columns(&layout, [left_column, right_column]);
    dialog("sheet", 920.0, [dialog_header(&describe::format_unit_name(battle, unit)), columns])
}

/// For a party member, each item that it cannot use shows the reason.
fn build_inventory(data: &Database, progress: &CharacterProgress) -> Option<Element> {
    let title = format!("Carries ({} of {})", progress.inventory.len(), data.rules.inventory_size);
    let rows = progress.inventory.iter().map(|&item| {
        let suffix = match progress.check_item_allowed(data, item) {
            Err(error) if progress.role == Role::Party => error.to_string(),
            _ => String::new(),
        };
        row(8.0).children(build_item_entry(data, item, &suffix))
    });
    build_list_section(&title, rows)
}

/// Lists what the party gains by defeating `unit`. Returns `None` for a party member.
fn build_rewards(battle: &Battle, unit: UnitId) -> Option<Element> {
    if battle.get_character(unit).progress.role == Role::Party {
        return None;
    }
    let reward = &battle.get_definition(unit).reward;
    let amounts: Vec<_> = reward
        .vars
        .iter()
        .filter(|&&(_, amount)| amount != 0)
        .map(|&(var, amount)| format!("{amount} {}", battle.level().vars[var].id))
        .collect();
    let amounts_row = (!amounts.is_empty()).then(|| {
        row(8.0).children(list_entry(SpriteCell::icon("coin"), &amounts.join(", "), "", ""))
    });
    let drop_rows = reward.drops.iter().map(|&(item, chance)| {
        row(8.0).children(build_item_entry(battle.data(), item, &format!("{chance}%")))
    });
    build_list_section("For felling it", amounts_row.into_iter().chain(drop_rows))
}

fn build_equipment_slot_dialog(
    InRef(&EquipmentSlotDialog { unit, slot }): InRef<EquipmentSlotDialog>,
    playback: Res<BattlePlayback>,
) -> Element {
    let data = playback.battle().data();
    let character = playback.battle().get_character(unit);
    build_slot_choices(
        data,
        character,
        slot,
        &character.progress.inventory,
        |item| character.progress.with_equipment(data, slot, item),
        |item| BattleAction::Equip { unit, slot, item }.into(),
    )
}
