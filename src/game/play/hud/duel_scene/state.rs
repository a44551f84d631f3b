//! Tracks the duel that is being shown, through its published events.

use bevy::prelude::*;

use crate::game::assets::Expression;
use crate::game::battle::{
    BattleEvent, BattlePlayback, BattleRewound, BattleStarted, SCENE_FADE_SECONDS, reset_resource,
};
use crate::game::state::{FrameSet, Screen};
use crate::rules::{ActionReport, Battle, Event, UnitId};

pub fn plugin(app: &mut App) {
    app.init_resource::<DuelSceneState>()
        .add_observer(reset_resource::<BattleStarted, DuelSceneState>)
        .add_observer(reset_resource::<BattleRewound, DuelSceneState>)
        .add_systems(
            Update,
            (track_duel, fade_duel_scene)
                .chain()
                .in_set(FrameSet::SyncEntities)
                .run_if(in_state(Screen::Battle)),
        );
}

/// The current duel, as of the last published event. A duel on the map is tracked too.
#[derive(Resource, Default)]
pub struct DuelSceneState {
    /// The attacker and the defender. It is `None` once the scene has faded out.
    pub units: Option<[UnitId; 2]>,
    /// The actor and the round of each action.
    pub(super) action_order: Vec<(UnitId, i32)>,
    pub(super) started_action_count: usize,
    pub(super) current_action: Option<ActionReport>,
    pub(super) is_ranged: bool,
    /// The expression of each of `units`.
    expressions: [Expression; 2],
    /// From 0 to 1.
    pub(super) opacity: f32,
    has_ended: bool,
}

impl DuelSceneState {
    fn new(battle: &Battle, units: [UnitId; 2], action_order: Vec<(UnitId, i32)>) -> Self {
        let [attacker, defender] = units;
        let is_ranged = battle.get_distance(attacker, defender) > 1;
        Self { units: Some(units), action_order, is_ranged, ..default() }
    }

    pub(super) fn get_expression(&self, unit: UnitId) -> Expression {
        self.find_index(unit).map_or_default(|index| self.expressions[index])
    }

    fn find_index(&self, unit: UnitId) -> Option<usize> {
        self.units?.iter().position(|&other| other == unit)
    }

    fn update_expressions(&mut self, event: Event) {
        use Expression::{Angry, Happy, Hurt, Neutral};
        let (unit, expression, opponent_expression) = match event {
            Event::ActionStarted(ActionReport { unit, attack_stats: Some(_), .. }) => {
                (unit, Angry, Some(Neutral))
            }
            Event::ActionStarted(ActionReport { unit, .. }) => (unit, Neutral, Some(Neutral)),
            Event::Damaged { unit, damage: 1.., .. } => (unit, Hurt, None),
            Event::Damaged { unit, .. }
            | Event::Missed { unit }
            | Event::Healed { unit, .. }
            | Event::Absorbed { unit, .. } => (unit, Happy, None),
            Event::Died { unit } => (unit, Hurt, Some(Happy)),
            _ => return,
        };
        let Some(index) = self.find_index(unit) else { return };
        self.expressions[index] = expression;
        if let Some(expression) = opponent_expression {
            self.expressions[1 - index] = expression;
        }
    }

    /// A counter is not in `action_order`, so it doesn't advance the timeline.
    fn start_action(&mut self, action: ActionReport) {
        self.current_action = Some(action);
        let entry = (action.unit, action.round);
        if !action.is_counter
            && let Some(index) = self.action_order.iter().position(|&other| other == entry)
        {
            self.started_action_count = index + 1;
        }
    }
}

fn track_duel(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    mut scene: ResMut<DuelSceneState>,
) {
    let battle = playback.battle();
    for &BattleEvent(event) in events.read() {
        scene.update_expressions(event);
        match event {
            Event::DuelStarted { attacker, defender, action_counts } => {
                let units = [attacker, defender];
                *scene = DuelSceneState::new(battle, units, list_actions(units, action_counts));
            }
            Event::ActionStarted(action) => scene.start_action(action),
            Event::Pushed { .. } => scene.is_ranged = true,
            Event::DuelEnded => scene.has_ended = true,
            _ => {}
        }
    }

    if playback.is_awaiting_duel_action() {
        scene.expressions = default();
    }

    // A battle that is resumed during a duel has no event for the duel's start.
    if scene.units.is_none()
        && playback.is_awaiting_duel_action()
        && let Some((attacker, defender)) = battle.get_duel_units()
    {
        let action_order = battle.iter_remaining_actions().collect();
        *scene = DuelSceneState::new(battle, [attacker, defender], action_order);
    }
}

/// Returns the actor and the round of each action. `units` alternate for as long as both have actions.
fn list_actions(units: [UnitId; 2], action_counts: [i32; 2]) -> Vec<(UnitId, i32)> {
    let mut actions = Vec::new();
    for round in 1..=action_counts[0].max(action_counts[1]) {
        for (unit, action_count) in units.into_iter().zip(action_counts) {
            if round <= action_count {
                actions.push((unit, round));
            }
        }
    }
    actions
}

fn fade_duel_scene(playback: Res<BattlePlayback>, mut scene: ResMut<DuelSceneState>) {
    let step = playback.delta_seconds() / SCENE_FADE_SECONDS;
    let change = if scene.has_ended { -step } else { step };
    scene.opacity = (scene.opacity + change).clamp(0.0, 1.0);
    if (scene.has_ended && scene.opacity == 0.0) || playback.is_awaiting_command() {
        scene.units = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Id;

    #[test]
    fn expressions_follow_a_miss_a_hit_and_a_death() {
        use Expression::{Happy, Hurt, Neutral};
        let units @ [_, unit] = [0, 1].map(UnitId::new);
        let mut scene = DuelSceneState { units: Some(units), ..default() };
        let hit = Event::Damaged { unit, damage: 5, is_critical: false, hp: 0 };
        let expressions = [Event::Missed { unit }, hit, Event::Died { unit }].map(|event| {
            scene.update_expressions(event);
            units.map(|unit| scene.get_expression(unit))
        });
        assert_eq!(expressions, [[Neutral, Happy], [Neutral, Hurt], [Happy, Hurt]]);
    }
}
