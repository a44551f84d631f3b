//! Selects the image that shows a character's face.

use super::{Posture, SpriteCell, Team};
use crate::rules::Expression;
use crate::rules::character::Character;

impl SpriteCell {
    /// Returns a square image of `character`: its portrait, or else its sprite in the colors of `team`.
    pub fn for_portrait(character: &Character, team: Team, expression: Expression) -> Self {
        let appearance = &character.appearance;
        if !appearance.portrait.is_empty() {
            return Self::new("portraits", &appearance.portrait, expression as u32);
        }
        let posture =
            if expression == Expression::Angry { Posture::Striking } else { Posture::Standing };
        Self::for_unit_sprite(&appearance.sprite, team, posture)
    }
}
