//! Lists a battle's story, victory conditions, defeat conditions and challenge.

use bevy::prelude::*;

use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::ui::widgets::{body_text, caption, column, icon, rich_text, row};
use crate::game::ui::{Element, theme};
use crate::rules::Battle;

/// Returns the level's description, if it has one, and then its objectives.
pub fn build_briefing(battle: &Battle) -> Vec<Element> {
    let description = &battle.level().description;
    let story = (!description.is_empty()).then(|| rich_text(description, 14.0, theme::TEXT_MUTED));
    story.into_iter().chain(build_objectives(battle)).collect()
}

/// Returns a row for the defeat conditions, and one each for the victory conditions and the challenge
/// if the level has them.
pub fn build_objectives(battle: &Battle) -> Vec<Element> {
    let mut rows = Vec::new();
    if let Some(conditions) = describe::format_victory_conditions(battle) {
        rows.push(build_objective("flag", "To win", theme::GOLD, &conditions));
    }

    let conditions = describe::capitalize(&describe::list_defeat_conditions(battle).join(", or "));
    rows.push(build_objective("shield", "You lose if", theme::ORANGE, &conditions));

    if let Some(challenge) = &battle.level().challenge {
        let title = "Challenge, if you like";
        rows.push(build_objective("trophy", title, theme::LIGHT_BLUE, &challenge.description));
    }
    rows
}

fn build_objective(icon_name: &str, title: &str, title_color: Color, text: &str) -> Element {
    let title = caption(title).color(title_color).bold();
    let details = column(0.0).grow().children([title, body_text(text)]);
    row(10.0).children([icon(SpriteCell::icon(icon_name), 30.0), details])
}
