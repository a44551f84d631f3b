//! The effects of an action or a script, as the clauses of a sentence.

use super::observer::Observer;
use crate::describe::{format_unit_name, get_ability_name, list_new_abilities, list_stat_gains};
use crate::rules::{Battle, Event, EventPayload, SideId, UnitId};

/// A script or the start of a phase may affect thousands of units.
const MAX_PART_COUNT: usize = 8;
/// From this many units to which the same thing happens, they are counted instead of named.
const MIN_COUNTED_UNIT_COUNT: usize = 3;

/// The party's name as the subject of a clause.
const PARTY_NAME: &str = "the party";

pub(super) struct Clause<'a> {
    battle: &'a Battle,
    /// `None` for the whole party.
    subject: Option<UnitId>,
    predicate: String,
}

impl Clause<'_> {
    fn format_text(&self) -> String {
        let name = self.subject.map(|unit| format_unit_name(self.battle, unit));
        format!("{} {}", name.as_deref().unwrap_or(PARTY_NAME), self.predicate)
    }
}

/// Joins `clauses`, naming a subject once for consecutive ones. Returns `None` if there are none.
pub(super) fn join_clauses<'a>(clauses: impl Iterator<Item = Clause<'a>>) -> Option<String> {
    let clauses: Vec<_> = clauses.collect();
    let groups = clauses.chunk_by(|first, second| first.subject == second.subject);
    let merged_clauses: Vec<_> = groups.filter_map(merge_predicates).collect();
    let mut parts = Vec::new();
    for similar in merged_clauses.chunk_by(|first, second| first.predicate == second.predicate) {
        if similar.len() >= MIN_COUNTED_UNIT_COUNT {
            parts.push(format!("each of {} units {}", similar.len(), similar[0].predicate));
        } else {
            parts.extend(similar.iter().map(Clause::format_text));
        }
    }
    if parts.len() > MAX_PART_COUNT {
        parts.truncate(MAX_PART_COUNT);
        parts.push("and more".into());
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// Merges `clauses` that have the same subject: `takes 5 damage and falls`.
fn merge_predicates<'a>(clauses: &[Clause<'a>]) -> Option<Clause<'a>> {
    let (last, others) = clauses.split_last()?;
    let predicates: Vec<_> = others.iter().map(|clause| clause.predicate.as_str()).collect();
    let conjunction = if others.is_empty() { "" } else { " and " };
    let predicate = format!("{}{conjunction}{}", predicates.join(", "), last.predicate);
    Some(Clause { predicate, ..*last })
}

/// Returns `None` if the log omits `event`, or the party doesn't see it.
pub(super) fn format_clause(observer: Observer<'_>, event: Event) -> Option<Clause<'_>> {
    let Observer(battle) = observer;
    let (subject, predicate) = match event {
        Event::PartyVarChanged { var, amount } if amount != 0 => {
            let name = battle.level().vars[var].id.replace('_', " ");
            (None, format!("{} {name}", format_change(amount)))
        }
        Event::ItemGained { item, is_stored: true, .. } => {
            (None, format!("stores {}", battle.data().items[item].label.name))
        }
        Event::Withdrawn { unit } if observer.can_see_last_tile(unit) => {
            (Some(unit), "leaves".into())
        }
        _ => {
            let (unit, predicate) = format_predicate(battle, event)?;
            (Some(observer.can_see(unit).then_some(unit)?), predicate)
        }
    };
    Some(Clause { battle, subject, predicate })
}

fn format_predicate(battle: &Battle, event: Event) -> Option<(UnitId, String)> {
    let data = battle.data();
    let get_status_name = |status| &data.status_effects[status].label.name;
    Some(match event {
        Event::Damaged { unit, damage, is_critical, .. } => {
            (unit, format!("takes {damage}{} damage", if is_critical { " critical" } else { "" }))
        }
        Event::Missed { unit } => (unit, "dodges".into()),
        Event::Reflected { unit } => (unit, "reflects it".into()),
        Event::Absorbed { unit, amount: 0, .. } => (unit, "absorbs it".into()),
        Event::Absorbed { unit, amount, .. } => (unit, format!("absorbs it for {amount} HP")),
        Event::Healed { unit, amount, .. } if amount > 0 => (unit, format!("recovers {amount} HP")),
        Event::UpkeepApplied { unit, status, change, .. } if change != 0 => {
            let terrain_name = &battle.get_terrain(battle.get_unit(unit).pos).label.name;
            let source = status.map_or(terrain_name, get_status_name);
            (unit, format!("{} HP from {source}", format_change(change)))
        }
        Event::StatusAdded { unit, status } => (unit, format!("gains {}", get_status_name(status))),
        Event::StatusResisted { unit, status } => {
            (unit, format!("resists {}", get_status_name(status)))
        }
        Event::StatusRemoved { unit, status } if !battle.get_unit(unit).is_dead() => {
            (unit, format!("loses {}", get_status_name(status)))
        }
        Event::Pushed { unit, .. } => (unit, "is knocked back".into()),
        Event::Refreshed { unit } => (unit, "gets another turn".into()),
        Event::ItemBroke { unit, item } => {
            (unit, format!("wears out {}", data.items[item].label.name))
        }
        Event::Collided { unit, .. } => (unit, "collides".into()),
        Event::TerrainTriggered { unit, terrain } => {
            (unit, format!("lands on {}", data.terrain[terrain].label.name))
        }
        Event::Warped { unit, .. } => (unit, "is moved".into()),
        Event::BreakOffAttempted { unit, is_success } => {
            (unit, if is_success { "gets away" } else { "can't get away" }.into())
        }
        Event::Died { unit } if battle.is_obstacle(unit) => (unit, "breaks".into()),
        Event::Died { unit } => (unit, "falls".into()),
        Event::Revived { unit, hp, .. } => (unit, format!("rises with {hp} HP")),
        Event::Escaped { unit } => (unit, "escapes".into()),
        Event::Appeared { unit, .. } => (unit, "appears".into()),
        Event::AiPhaseChanged { unit, phase } => {
            (unit, format!("changes to {}", battle.get_character(unit).battle_ais.get(phase)?.name))
        }
        Event::SideChanged { unit, side: SideId::PARTY } => (unit, "joins you".into()),
        Event::SideChanged { unit, .. } => (unit, "changes sides".into()),
        Event::ControllerChanged { unit } => (unit, "has new orders".into()),
        Event::ExperienceGained { unit, amount } if amount > 0 => {
            (unit, format!("gains {amount} experience"))
        }
        Event::CharacterChanged { unit, payload, .. } => {
            (unit, format_growth(battle, battle.get_payload(payload))?)
        }
        Event::ItemGained { unit, item, .. } => {
            (unit, format!("gets {}", data.items[item].label.name))
        }
        Event::ItemStolen { unit, item, .. } => {
            (unit, format!("is robbed of {}", data.items[item].label.name))
        }
        Event::RuleSuspended { unit, rule_index } => {
            (unit, format!("has order {} switched off", usize::from(rule_index) + 1))
        }
        Event::ItemRemoved { unit, item } => {
            (unit, format!("gives up {}", data.items[item].label.name))
        }
        _ => return None,
    })
}

fn format_change(amount: i32) -> String {
    format!("{} {}", if amount < 0 { "loses" } else { "gains" }, amount.unsigned_abs())
}

fn format_growth(battle: &Battle, payload: &EventPayload) -> Option<String> {
    let EventPayload::Growth { before, after } = payload else { return None };
    let data = battle.data();
    let summary = if after.class != before.class {
        format!("takes the class {}", data.classes[after.class].label.name)
    } else if after.level() != before.level() {
        format!("reaches level {}", after.level())
    } else if after.progress.battle_boosts != before.progress.battle_boosts {
        "changes for this battle".into()
    } else {
        "improves".into()
    };
    let mut gains = list_stat_gains(data, before, after);
    let abilities = list_new_abilities(before, after).into_iter();
    gains.extend(abilities.map(|ability| format!("learns {}", get_ability_name(data, ability))));
    Some(if gains.is_empty() { summary } else { format!("{summary} ({})", gains.join(", ")) })
}
