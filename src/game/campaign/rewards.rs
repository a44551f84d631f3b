//! The part of the victory dialog that lists what the party has gained and lost.

use bevy::prelude::*;

use super::widgets::list_variable_changes;
use crate::campaign::CampaignProgress;
use crate::campaign::party::find_item;
use crate::describe::format_unit_names;
use crate::game::assets::SpriteCell;
use crate::game::battle::BattlePlayback;
use crate::game::persistence::SaveManager;
use crate::game::play::VictoryRewards;
use crate::game::ui::widgets::{caption, column, icon, row};
use crate::game::ui::{Element, ViewAppExt, theme};
use crate::rules::character::CharacterProgress;
use crate::rules::data::Database;
use crate::rules::{Battle, Command, ItemId, SideId, Unit, UnitId};

const UNMET_CHALLENGE_OPACITY: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_victory_rewards);
}

/// It also serves a battle outside any campaign, for which `progress` is `None`.
fn build_victory_rewards(
    _: InRef<VictoryRewards>,
    playback: Res<BattlePlayback>,
    saves: Res<SaveManager>,
) -> Element {
    let history = playback.history();
    let deployment = history.deployment.as_ref();
    // A victory that counts makes its session's id the party's epoch.
    let progress = deployment
        .and_then(|deployment| saves.get_progress(deployment.get_progress_key()))
        .filter(|progress| progress.party.epoch == history.session_id);
    if deployment.is_some() && progress.is_none() {
        return caption(
            "The campaign has moved on since this battle began, so nothing is added to it.",
        );
    }

    let battle = playback.battle();
    column(4.0)
        .children(build_variable_row(battle))
        .children(build_item_row(battle, history.commands()))
        .children(build_challenge_row(battle, progress))
        .children(progress.and_then(|progress| build_death_row(battle, progress)))
}

fn build_row(icon_name: &str, text: String, color: Color) -> Element {
    row(8.0)
        .child(icon(SpriteCell::icon(icon_name), 24.0))
        .child(Element::text(text, 14.0, color).grow())
}

fn iter_members(battle: &Battle) -> impl Iterator<Item = (UnitId, &Unit)> {
    let units = battle.units().iter();
    units.filter(|&(id, unit)| unit.side == SideId::PARTY && battle.is_player_controlled(id))
}

fn build_variable_row(battle: &Battle) -> Option<Element> {
    let changes = list_variable_changes(battle);
    (!changes.is_empty()).then(|| build_row("coin", changes.join(" · "), theme::TEXT))
}

fn build_item_row(battle: &Battle, commands: &[Command]) -> Option<Element> {
    let mut items: Vec<_> =
        iter_members(battle).flat_map(|(id, _)| list_gained_items(battle, id, commands)).collect();
    items.extend(battle.stored_items());
    let names = format_item_names(battle.data(), &items);
    (!names.is_empty()).then(|| build_row("bag", format!("Found: {names}"), theme::TEXT))
}

/// Returns the items that `unit` has gained in `battle` and not used up, whatever their wear. The
/// trades in `commands` are reversed, since they add nothing to the party.
fn list_gained_items(battle: &Battle, unit: UnitId, commands: &[Command]) -> Vec<ItemId> {
    let list_items = |progress: &CharacterProgress| -> Vec<_> {
        progress.inventory.iter().chain(progress.equipment.values()).copied().collect()
    };
    let mut initial_items = list_items(&battle.get_entry(unit).character.progress);
    let mut items = list_items(&battle.get_character(unit).progress);
    for &command in commands {
        if let Command::Trade { unit: trader, with, give, take } = command
            && (unit == trader || unit == with)
        {
            let (given, received) = if unit == trader { (give, take) } else { (take, give) };
            items.extend(given);
            initial_items.extend(received);
        }
    }
    for initial in initial_items {
        if let Some(index) =
            items.iter().position(|item| item.without_wear() == initial.without_wear())
        {
            items.remove(index);
        }
    }
    items
}

fn format_item_names(data: &Database, items: &[ItemId]) -> String {
    let names: Vec<_> = items.iter().map(|&item| data.items[item].label.name.as_str()).collect();
    names.join(", ")
}

/// Returns `None` if the level has no challenge.
fn build_challenge_row(battle: &Battle, progress: Option<&CampaignProgress>) -> Option<Element> {
    let description = &battle.level().challenge.as_ref()?.description;
    if !battle.is_challenge_met() {
        let row = build_row("trophy", format!("Not met: {description}"), theme::TEXT_MUTED);
        return Some(row.opacity(UNMET_CHALLENGE_OPACITY));
    }

    let data = battle.data();
    let prize_ids = progress.into_iter().flat_map(|progress| &progress.last_reward_item_ids);
    let prizes: Vec<_> = prize_ids.filter_map(|id| find_item(data, id)).collect();
    let text = if prizes.is_empty() {
        format!("Challenge met: {description}")
    } else {
        format!("Challenge met. Prize: {}", format_item_names(data, &prizes))
    };
    Some(build_row("trophy", text, theme::GOLD))
}

/// Lists the members who died in `battle` and don't return.
fn build_death_row(battle: &Battle, progress: &CampaignProgress) -> Option<Element> {
    let dead_ids = &progress.party.dead_member_ids;
    let dead_units = iter_members(battle)
        .filter(|&(id, unit)| unit.is_dead() && dead_ids.contains(&battle.get_entry(id).id))
        .map(|(id, _)| id);
    let names = format_unit_names(battle, dead_units);
    (!names.is_empty())
        .then(|| build_row("skull", format!("Lost for good: {names}"), theme::ORANGE))
}
