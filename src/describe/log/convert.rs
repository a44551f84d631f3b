//! Converts events to log entries.

use super::entry::{Coordinates, LogEntry, LogTarget};
use super::reason::format_reason;
use crate::describe::character::{iter_stat_changes, list_new_abilities};
use crate::rules::character::Ability;
use crate::rules::movement_ai::{Decision, SelectedTarget};
use crate::rules::{ActionKind, Battle, Event, EventPayload, Outcome, Pos, UnitId, Value};

/// Resolves the indices in `event`. `battle` can be any state of the battle at or after `event`.
pub(super) fn create_entry(battle: &Battle, event: Event) -> LogEntry<'_> {
    let level = battle.level();
    let data = battle.data();
    let unit_id = |unit| battle.format_unit_id(unit);
    let skill_id = |skill| data.skills[skill].label.id.as_str();
    let status_id = |status| data.status_effects[status].label.id.as_str();
    let item_id = |item| data.items[item].label.id.as_str();
    let payload_text = |payload| battle.get_payload(payload).as_text();
    match event {
        Event::PhaseStarted { turn, side } => LogEntry::Phase { turn, side: &level.sides[side].id },
        Event::UpkeepApplied { unit, status: None, change, hp } => {
            LogEntry::Terrain { unit: unit_id(unit), change, hp }
        }
        Event::UpkeepApplied { unit, status: Some(status), change, hp } => {
            LogEntry::Upkeep { unit: unit_id(unit), state: status_id(status), change, hp }
        }
        Event::Swapped { unit, with } => {
            LogEntry::Swap { unit: unit_id(unit), with: unit_id(with) }
        }
        Event::Traded { unit, to, item } => {
            LogEntry::Trade { unit: unit_id(unit), to: unit_id(to), item: item_id(item) }
        }
        Event::Rescued { unit, passenger } => {
            LogEntry::Rescue { unit: unit_id(unit), passenger: unit_id(passenger) }
        }
        Event::Dropped { unit, passenger, pos } => LogEntry::Drop {
            unit: unit_id(unit),
            passenger: unit_id(passenger),
            at: to_coordinates(pos),
        },
        Event::Refreshed { unit } => LogEntry::Refresh { unit: unit_id(unit) },
        Event::ItemBroke { unit, item } => {
            LogEntry::Break { unit: unit_id(unit), item: item_id(item) }
        }
        Event::DecisionMade { unit, decision } => create_decision_entry(battle, unit, decision),
        Event::Moved { unit, from, to } => LogEntry::Move {
            unit: unit_id(unit),
            from: to_coordinates(from),
            to: to_coordinates(to),
        },
        Event::DefaultAttackSet { unit, selection } => LogEntry::Ready {
            unit: unit_id(unit),
            skill: battle.get_combatant(unit).get_skill_id(selection).map(skill_id),
        },
        Event::DuelStarted { attacker, defender, .. } => {
            LogEntry::Duel { attacker: unit_id(attacker), defender: unit_id(defender) }
        }
        Event::AiPhaseChanged { unit, phase } => LogEntry::Shift {
            unit: unit_id(unit),
            phase: &battle.get_character(unit).battle_ais[phase].name,
        },
        Event::ActionStarted(report) => LogEntry::Act {
            unit: unit_id(report.unit),
            action: get_action_id(report.kind),
            skill: report.skill.map(skill_id),
            target: unit_id(report.target),
            counter: report.is_counter,
        },
        Event::Reflected { unit } => LogEntry::Reflect { unit: unit_id(unit) },
        Event::Absorbed { unit, amount, hp } => {
            LogEntry::Absorb { unit: unit_id(unit), amount, hp }
        }
        Event::StatusAdded { unit, status } => {
            LogEntry::Gain { unit: unit_id(unit), state: status_id(status) }
        }
        Event::StatusResisted { unit, status } => {
            LogEntry::Resist { unit: unit_id(unit), state: status_id(status) }
        }
        Event::StatusRemoved { unit, status } => {
            LogEntry::Lose { unit: unit_id(unit), state: status_id(status) }
        }
        Event::Pushed { unit, from, to } => LogEntry::Push {
            unit: unit_id(unit),
            from: to_coordinates(from),
            to: to_coordinates(to),
        },
        Event::Collided { unit, pos, with } => LogEntry::Collide {
            unit: unit_id(unit),
            at: to_coordinates(pos),
            with: with.map(unit_id),
        },
        Event::TerrainTriggered { unit, terrain } => {
            LogEntry::Hazard { unit: unit_id(unit), terrain: &data.terrain[terrain].label.id }
        }
        Event::BreakOffAttempted { unit, is_success: success } => {
            LogEntry::BreakOff { unit: unit_id(unit), success }
        }
        Event::Escaped { unit } => LogEntry::Leave { unit: unit_id(unit) },
        Event::DuelEnded => LogEntry::DuelEnd,
        Event::Damaged { unit, damage, is_critical, hp } => {
            LogEntry::Hit { unit: unit_id(unit), damage, critical: is_critical, hp }
        }
        Event::Missed { unit } => LogEntry::Miss { unit: unit_id(unit) },
        Event::Healed { unit, amount, hp } => LogEntry::Heal { unit: unit_id(unit), amount, hp },
        Event::Died { unit } => LogEntry::Fall { unit: unit_id(unit) },
        Event::Revived { unit, pos, hp } => {
            LogEntry::Revive { unit: unit_id(unit), at: to_coordinates(pos), hp }
        }
        Event::RetreatAttempted { unit, is_success: success } => {
            LogEntry::Retreat { unit: unit_id(unit), success }
        }
        Event::PoolChanged { unit, stat, change, remaining } => LogEntry::Pool {
            unit: unit_id(unit),
            stat: &data.get_stat(stat).label.id,
            change,
            left: remaining,
        },
        Event::EquipmentChanged { unit, slot, item } => LogEntry::Equip {
            unit: unit_id(unit),
            slot: &data.slots[slot].label.id,
            item: item.map(item_id),
        },
        Event::ExperienceGained { unit, amount } => {
            LogEntry::Experience { unit: unit_id(unit), amount }
        }
        Event::CharacterChanged { unit, payload, .. } => {
            create_growth_entry(battle, unit, battle.get_payload(payload))
        }
        Event::ItemGained { unit, item, is_stored } => {
            LogEntry::Loot { unit: unit_id(unit), item: item_id(item), stored: is_stored }
        }
        Event::PartyVarChanged { var, amount } => {
            LogEntry::Earn { var: &level.vars[var].id, amount }
        }
        Event::ItemRemoved { unit, item } => {
            LogEntry::Part { unit: unit_id(unit), item: item_id(item) }
        }
        Event::ItemStolen { unit, item, thief } => {
            LogEntry::Steal { unit: unit_id(unit), item: item_id(item), by: unit_id(thief) }
        }
        Event::ScriptStarted { script, unit } => {
            LogEntry::Script { id: &level.scripts[script].name, unit: unit.map(unit_id) }
        }
        Event::ScriptLimitExceeded { script } => {
            LogEntry::Runaway { id: &level.scripts[script].name }
        }
        Event::Interacted { unit, script, target } => LogEntry::Command {
            unit: unit_id(unit),
            name: level.scripts[script].get_command_name().unwrap_or_default(),
            target: unit_id(target),
        },
        Event::DialogueShown { unit, payload } => {
            LogEntry::Say { unit: unit.map(unit_id), text: payload_text(payload) }
        }
        Event::CharacterSpoke { character, payload } => LogEntry::SayAs {
            character: &data.characters[character].label.id,
            text: payload_text(payload),
        },
        Event::BackdropChanged { payload } => LogEntry::Backdrop { name: payload_text(payload) },
        Event::ChoiceAnswered { answer_index, payload, .. } => LogEntry::Choice {
            question: payload_text(payload),
            answer: usize::from(answer_index) + 1,
            text: battle.get_payload(payload).get_answer(answer_index),
        },
        Event::CameraMoved { pos } => LogEntry::Camera { at: to_coordinates(pos) },
        Event::MusicChanged { payload } => LogEntry::Music { name: payload_text(payload) },
        Event::SoundPlayed { payload } => LogEntry::Sound { name: payload_text(payload) },
        Event::EffectPlayed { payload, pos } => {
            LogEntry::Effect { name: payload_text(payload), at: to_coordinates(pos) }
        }
        Event::VarSet { var, payload } => LogEntry::Set {
            var: &level.vars[var].id,
            value: to_json_value(battle.get_payload(payload)),
        },
        Event::UnitVarSet { unit, var, value } => {
            LogEntry::SetFor { unit: unit_id(unit), var: &data.unit_vars[var].id, value }
        }
        Event::TargetRemembered { unit, slot, target } => LogEntry::Remember {
            unit: unit_id(unit),
            name: &data.target_slots[slot],
            target: target.map(unit_id),
        },
        Event::ScriptResumed { script, unit } => {
            LogEntry::Resume { id: &level.scripts[script].name, unit: unit.map(unit_id) }
        }
        Event::Appeared { unit, pos } => {
            LogEntry::Appear { unit: unit_id(unit), at: to_coordinates(pos) }
        }
        Event::Withdrawn { unit } => LogEntry::Withdraw { unit: unit_id(unit) },
        Event::Warped { unit, from, to } => LogEntry::Warp {
            unit: unit_id(unit),
            from: to_coordinates(from),
            to: to_coordinates(to),
        },
        Event::SideChanged { unit, side } => {
            LogEntry::Join { unit: unit_id(unit), side: &level.sides[side].id }
        }
        Event::ControllerChanged { unit } => LogEntry::Orders { unit: unit_id(unit) },
        Event::RuleSuspended { unit, rule_index } => {
            LogEntry::Suspend { unit: unit_id(unit), rule: usize::from(rule_index) + 1 }
        }
        Event::TerrainChanged { pos, terrain } => {
            LogEntry::Reshape { at: to_coordinates(pos), terrain: &data.terrain[terrain].label.id }
        }
        Event::BattleEnded { outcome, cause } => LogEntry::End {
            result: outcome,
            reason: cause
                .filter(|_| outcome == Outcome::Defeat)
                .map(|cause| format_reason(battle, outcome, cause)),
        },
    }
}

fn create_decision_entry(battle: &Battle, unit: UnitId, decision: Decision) -> LogEntry<'_> {
    LogEntry::Decide {
        unit: battle.format_unit_id(unit),
        rule: decision.selection.map(|(rule_index, _)| rule_index + 1),
        target: decision.selection.map(|(_, target)| match target {
            SelectedTarget::Unit(unit) => LogTarget::Unit(battle.format_unit_id(unit)),
            SelectedTarget::Tile(pos) => LogTarget::Tile(to_coordinates(pos)),
        }),
        to: to_coordinates(decision.destination),
    }
}

fn create_growth_entry<'a>(
    battle: &'a Battle,
    unit: UnitId,
    payload: &EventPayload,
) -> LogEntry<'a> {
    // The rules always attach `Growth`. Any other payload gives an entry without data, not a panic.
    let EventPayload::Growth { before, after } = payload else { return LogEntry::DuelEnd };
    let data = battle.data();
    let get_ability_id = |ability| match ability {
        Ability::Skill(skill) => data.skills[skill].label.id.as_str(),
        Ability::Trait(status) => data.status_effects[status].label.id.as_str(),
    };
    let (_, class_progress) = after.progress.class;
    LogEntry::Grow {
        unit: battle.format_unit_id(unit),
        level: after.level(),
        class: &data.classes[after.class].label.id,
        class_level: class_progress.level,
        gains: iter_stat_changes(data, before, after)
            .map(|(stat, change)| (data.get_stat(stat).label.id.as_str(), change))
            .collect(),
        learns: list_new_abilities(before, after).into_iter().map(get_ability_id).collect(),
    }
}

fn get_action_id(kind: ActionKind) -> &'static str {
    match kind {
        ActionKind::Attack => "attack",
        ActionKind::OffHand => "off_hand",
        ActionKind::Skill => "skill",
        ActionKind::Quick => "quick",
        ActionKind::Guard(_) => "guard",
        ActionKind::Charge(_) => "charge",
        ActionKind::BreakOff => "break_off",
        ActionKind::Escape => "escape",
        ActionKind::Nothing => "nothing",
    }
}

fn to_json_value(payload: &EventPayload) -> serde_json::Value {
    let EventPayload::Value(value) = payload else { return serde_json::Value::Null };
    match value {
        Value::Number(number) => (*number).into(),
        Value::Switch(is_on) => (*is_on).into(),
        Value::Text(text) => text.as_str().into(),
    }
}

fn to_coordinates(pos: Pos) -> Coordinates {
    [pos.x, pos.y]
}
