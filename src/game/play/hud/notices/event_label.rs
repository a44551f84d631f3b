//! The text that each battle event shows over a unit.

use bevy::color::Color;

use crate::describe;
use crate::game::ui::theme::{GOLD, GREEN, LIGHT_BLUE, ORANGE, TEXT, TEXT_MUTED, get_color_or};
use crate::rules::{ActionKind, ActionReport, Battle, Event, SideId, StatId, UnitId};

pub(super) struct EventLabel {
    pub unit: UnitId,
    pub text: String,
    pub color: Color,
    pub font_size: f32,
}

impl EventLabel {
    fn new(unit: UnitId, text: impl Into<String>, color: Color, font_size: f32) -> Self {
        Self { unit, text: text.into(), color, font_size }
    }
}

/// Returns `None` if `event` has no label. A change to a party variable is shown over `script_unit`.
pub(super) fn create_event_label(
    battle: &Battle,
    event: Event,
    script_unit: Option<UnitId>,
) -> Option<EventLabel> {
    create_combat_label(battle, event).or_else(|| create_progress_label(battle, event, script_unit))
}

fn create_combat_label(battle: &Battle, event: Event) -> Option<EventLabel> {
    let get_change_color = |stat, is_gain: bool, fallback| {
        let appearance = &battle.data().get_stat(stat).appearance;
        get_color_or(if is_gain { appearance.gain_color } else { appearance.loss_color }, fallback)
    };
    let healing_color = get_change_color(StatId::HP, true, GREEN);
    Some(match event {
        Event::ActionStarted(action) => {
            EventLabel::new(action.unit, format_action(battle, &action)?, LIGHT_BLUE, 14.0)
        }
        Event::AiPhaseChanged { unit, phase } => {
            EventLabel::new(unit, &battle.get_character(unit).battle_ais[phase].name, ORANGE, 18.0)
        }
        Event::StatusAdded { unit, status } => {
            EventLabel::new(unit, &battle.data().status_effects[status].label.name, GOLD, 15.0)
        }
        Event::StatusResisted { unit, .. } => EventLabel::new(unit, "Resists", TEXT_MUTED, 15.0),
        Event::Collided { unit, .. } => EventLabel::new(unit, "Collides", ORANGE, 15.0),
        Event::TerrainTriggered { unit, terrain } => {
            EventLabel::new(unit, &battle.data().terrain[terrain].label.name, ORANGE, 15.0)
        }
        Event::Reflected { unit } => EventLabel::new(unit, "Reflects", LIGHT_BLUE, 15.0),
        Event::BreakOffAttempted { unit, is_success: success } => {
            EventLabel::new(unit, if success { "Breaks off" } else { "Can't get away" }, TEXT, 15.0)
        }
        Event::Damaged { unit, damage, is_critical: true, .. } => {
            EventLabel::new(unit, format!("Critical {damage}"), GOLD, 22.0)
        }
        Event::Damaged { unit, damage, .. } => EventLabel::new(
            unit,
            damage.to_string(),
            get_change_color(StatId::HP, false, TEXT),
            22.0,
        ),
        Event::Revived { unit, .. } => EventLabel::new(unit, "Rises", GREEN, 18.0),
        Event::RetreatAttempted { unit, is_success } => EventLabel::new(
            unit,
            if is_success { "Retreat!" } else { "Can't get away" },
            TEXT,
            17.0,
        ),
        Event::Missed { unit } => EventLabel::new(unit, "Miss", TEXT_MUTED, 16.0),
        Event::Healed { unit, amount, .. } if amount > 0 => {
            EventLabel::new(unit, format!("+{amount}"), healing_color, 22.0)
        }
        Event::Absorbed { unit, amount, .. } => {
            let text = if amount > 0 { format!("Absorbs +{amount}") } else { "Absorbs".into() };
            EventLabel::new(unit, text, healing_color, 18.0)
        }
        Event::UpkeepApplied { unit, change, .. } => {
            let color = if change < 0 {
                get_change_color(StatId::HP, false, ORANGE)
            } else {
                healing_color
            };
            EventLabel::new(unit, format!("{change:+}"), color, 18.0)
        }
        Event::PoolChanged { stat, .. } if !battle.data().is_stat_visible(stat) => return None,
        Event::PoolChanged { unit, stat, change, .. } if change.abs() > 1 || stat.is_built_in() => {
            let stat_name = describe::get_stat_name(battle.data(), stat);
            EventLabel::new(
                unit,
                format!("{change:+} {stat_name}"),
                get_change_color(stat, change > 0, LIGHT_BLUE),
                15.0,
            )
        }
        _ => return None,
    })
}

/// Returns `None` for a plain attack, and for doing nothing.
fn format_action(battle: &Battle, action: &ActionReport) -> Option<String> {
    match action.kind {
        _ if action.is_counter => Some("Counter".into()),
        ActionKind::Attack | ActionKind::OffHand | ActionKind::Nothing => None,
        _ => Some(describe::format_action_name(battle, action)),
    }
}

fn create_progress_label(
    battle: &Battle,
    event: Event,
    script_unit: Option<UnitId>,
) -> Option<EventLabel> {
    let get_item_name = |item| &battle.data().items[item].label.name;
    Some(match event {
        Event::ExperienceGained { unit, amount } => {
            EventLabel::new(unit, format!("+{amount} Exp"), LIGHT_BLUE, 15.0)
        }
        Event::ItemGained { unit, item, is_stored } => {
            let suffix = if is_stored { ", to the stores" } else { "" };
            EventLabel::new(unit, format!("{}{suffix}", get_item_name(item)), GOLD, 17.0)
        }
        Event::ItemRemoved { unit, item } | Event::ItemStolen { unit, item, .. } => {
            EventLabel::new(unit, format!("− {}", get_item_name(item)), TEXT_MUTED, 15.0)
        }
        Event::Traded { to, item, .. } => EventLabel::new(to, get_item_name(item), GOLD, 15.0),
        Event::ItemBroke { unit, item } => {
            EventLabel::new(unit, format!("{} breaks", get_item_name(item)), ORANGE, 17.0)
        }
        Event::Refreshed { unit } => EventLabel::new(unit, "Acts again", GOLD, 17.0),
        Event::SideChanged { unit, side } => {
            let text = if side == SideId::PARTY { "Joins you" } else { "Changes sides" };
            EventLabel::new(unit, text, GOLD, 17.0)
        }
        Event::ControllerChanged { unit } => EventLabel::new(unit, "New orders", ORANGE, 15.0),
        Event::PartyVarChanged { var, amount } if amount != 0 => {
            let text = format!("{amount:+} {}", battle.level().vars[var].id);
            EventLabel::new(script_unit?, text, GOLD, 17.0)
        }
        _ => return None,
    })
}
