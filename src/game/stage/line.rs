//! A line of dialogue, with everything that is needed to show it.

use crate::describe::format_unit_name;
use crate::game::assets::{SpriteCell, Team};
use crate::rules::character::{Category, Character, CharacterProgress, Role};
use crate::rules::{Battle, CharacterId, Event, Expression, UnitId};

#[derive(Clone)]
pub struct StageLine {
    /// `None` for narration.
    pub speaker: Option<Speaker>,
    pub text: String,
}

#[derive(Clone)]
pub struct Speaker {
    /// It also identifies the speaker within a scene.
    pub name: String,
    pub team: Team,
    /// It has the expression of the line.
    pub portrait: SpriteCell,
    /// Whether the speaker is visible in the lower half of the map.
    pub is_in_lower_half: bool,
}

impl StageLine {
    /// Returns the line that `event` of `battle` shows, if it is a line of dialogue.
    pub fn from_event(battle: &Battle, event: Event) -> Option<Self> {
        let (Event::DialogueShown { payload, .. } | Event::CharacterSpoke { payload, .. }) = event
        else {
            return None;
        };
        let payload = battle.get_payload(payload);
        let expression = payload.get_expression();
        let speaker = match event {
            Event::DialogueShown { unit: Some(unit), .. } => {
                Some(Speaker::from_unit(battle, unit, expression))
            }
            Event::CharacterSpoke { character, .. } => {
                Some(Speaker::from_character(battle, character, expression))
            }
            _ => None,
        };
        Some(Self { speaker, text: payload.as_text().into() })
    }
}

impl Speaker {
    fn from_unit(battle: &Battle, unit: UnitId, expression: Expression) -> Self {
        let team = Team::for_unit(battle, unit);
        Self {
            name: format_unit_name(battle, unit),
            team,
            portrait: SpriteCell::for_portrait(battle.get_character(unit), team, expression),
            is_in_lower_half: battle.is_unit_visible(unit)
                && 2 * battle.get_unit(unit).pos.y > battle.map().height(),
        }
    }

    fn from_character(battle: &Battle, id: CharacterId, expression: Expression) -> Self {
        let data = battle.data();
        let team = match data.characters[id].category {
            Category::Ally | Category::Both => Team::Party,
            Category::Enemy => Team::Enemy,
            Category::Neither => Team::Guest,
        };
        let character = Character::new(data, CharacterProgress::new(data, id, None, Role::Party));
        let portrait = SpriteCell::for_portrait(&character, team, expression);
        Self { name: character.label.name, team, portrait, is_in_lower_half: false }
    }
}
