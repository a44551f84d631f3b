//! [`BoardPrediction`], the arrows that show the predicted enemy phase.

use bevy::prelude::*;

use crate::game::assets::SpriteCell;
use crate::prediction::enemy_phase::{IntentAction, PhaseSummary};
use crate::rules::{Pos, UnitId};

/// A less probable turn is listed in the panel, but would only clutter the map.
const MIN_ARROW_PROBABILITY: f64 = 0.1;
/// If more plain moves than this are on screen, none is drawn.
const MAX_MOVE_ARROW_COUNT: usize = 24;

/// The predicted enemy phase. Write it with `set_if_neq`.
#[derive(Resource, Default, PartialEq)]
pub struct BoardPrediction {
    pub(super) arrows: Vec<Arrow>,
    /// The tile of the unit that a line of the panel refers to.
    pub(super) highlighted_tile: Option<Pos>,
    /// A translucent sprite of the selected unit, on the tile that the prediction assumes.
    pub ghost: Option<(SpriteCell, Pos)>,
}

/// The unit whose routes are emphasized.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum RouteFocus {
    #[default]
    None,
    /// The unit under the cursor. The other routes are unchanged.
    Cursor(UnitId),
    /// The unit on a line of the panel. Routes that target it are included, and the others are dimmed.
    Panel(UnitId),
}

/// One unit's predicted turn.
#[derive(PartialEq)]
pub(super) struct Arrow {
    pub path: Vec<Pos>,
    pub action: IntentAction,
    pub target_pos: Pos,
    /// From 1 to 4. It is rounded up, so that each new sample doesn't cause a redraw.
    pub probability_quarters: u8,
    pub emphasis: Emphasis,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Emphasis {
    Dimmed,
    Normal,
    Highlighted,
}

impl RouteFocus {
    fn get_emphasis(self, unit: UnitId, action: IntentAction) -> Emphasis {
        match self {
            Self::Cursor(focused) | Self::Panel(focused) if focused == unit => {
                Emphasis::Highlighted
            }
            Self::Panel(focused) if action.get_target() == Some(focused) => Emphasis::Highlighted,
            Self::Panel(_) => Emphasis::Dimmed,
            Self::None | Self::Cursor(_) => Emphasis::Normal,
        }
    }
}

impl BoardPrediction {
    /// Has an arrow for each probable or focused route that includes a tile for which `is_on_screen` is
    /// true.
    pub fn new(
        summary: &PhaseSummary,
        focus: RouteFocus,
        is_on_screen: impl Fn(Pos) -> bool,
    ) -> Self {
        let mut arrows = Vec::new();
        for (&unit, intent) in &summary.intents {
            for route in &intent.routes {
                let emphasis = focus.get_emphasis(unit, route.action);
                if (route.probability >= MIN_ARROW_PROBABILITY || emphasis == Emphasis::Highlighted)
                    && route.path.iter().chain([&route.target_pos]).any(|&pos| is_on_screen(pos))
                {
                    arrows.push(Arrow {
                        path: route.path.clone(),
                        action: route.action,
                        target_pos: route.target_pos,
                        probability_quarters: (4.0 * route.probability).ceil() as u8,
                        emphasis,
                    });
                }
            }
        }
        let is_plain_move = |arrow: &Arrow| {
            arrow.action == IntentAction::Move && arrow.emphasis != Emphasis::Highlighted
        };
        if arrows.iter().filter(|arrow| is_plain_move(arrow)).count() > MAX_MOVE_ARROW_COUNT {
            arrows.retain(|arrow| !is_plain_move(arrow));
        }

        let highlighted_tile = match focus {
            RouteFocus::Panel(unit) => {
                let party_pos = summary.risks.get(&unit).map(|risk| risk.pos);
                party_pos.or(summary.intents.get(&unit).map(|intent| intent.pos))
            }
            RouteFocus::None | RouteFocus::Cursor(_) => None,
        };
        Self { arrows, highlighted_tile, ghost: None }
    }
}
