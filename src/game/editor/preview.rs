//! Predicts the first enemy phase against the dummy: a single party member that the designer places
//! on the Test tab.

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::session::EditorSession;
use super::tools::Tab;
use crate::game::play::PREDICTION_FRAME_BUDGET;
use crate::game::state::Screen;
use crate::prediction::enemy_phase::EnemyPhasePrediction;
use crate::rules::condition::Condition;
use crate::rules::movement::PathCache;
use crate::rules::{Battle, Level, Pos, Presence};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PreviewBattle>().add_systems(OnExit(Screen::Editor), clear_preview);
}

/// The battle that the dummy is in, and its prediction. Both are `None` while no dummy is shown.
#[derive(Resource, Default)]
pub struct PreviewBattle {
    key: Option<PreviewKey>,
    pub(super) battle: Option<Battle>,
    pub(super) prediction: Option<EnemyPhasePrediction>,
    path_cache: PathCache,
}

/// The inputs that the battle was created from.
#[derive(Clone, Copy, PartialEq)]
struct PreviewKey {
    revision: Option<u64>,
    dummy_pos: Pos,
}

impl PreviewBattle {
    /// Returns whether there is a prediction, and it is unfinished.
    pub fn is_predicting(&self) -> bool {
        self.prediction.as_ref().is_some_and(|prediction| !prediction.is_finished())
    }
}

fn clear_preview(mut preview: ResMut<PreviewBattle>) {
    *preview = PreviewBattle::default();
}

/// Restarts the prediction if the level or the dummy has changed, and continues it for a time slice.
pub fn update_preview(session: Res<EditorSession>, mut preview: ResMut<PreviewBattle>) {
    let PreviewBattle { key, battle, prediction, path_cache } = &mut *preview;
    let analysis = &session.analysis;
    let dummy_pos = session.dummy_pos.filter(|_| session.tab == Tab::Test);
    let current_key =
        dummy_pos.map(|dummy_pos| PreviewKey { revision: analysis.revision(), dummy_pos });
    if *key != current_key {
        *key = current_key;
        *battle =
            dummy_pos.and_then(|pos| create_dummy_battle(analysis.battle.as_ref()?.level(), pos));
        *prediction =
            battle.as_ref().and_then(|battle| EnemyPhasePrediction::new(battle, None).ok());
    }

    if let Some(prediction) = prediction {
        let start_time = Instant::now();
        prediction.run_while(path_cache, |_| start_time.elapsed() < PREDICTION_FRAME_BUDGET);
    }
}

/// Returns the battle at the player's first turn, with one unit at `dummy_pos` in place of all the
/// player's units. Returns `None` if the player has no unit, or the battle ends before that turn.
fn create_dummy_battle(level: &Level, dummy_pos: Pos) -> Option<Battle> {
    let iter_player_entries =
        || level.entries.iter().filter(|(_, entry)| entry.is_player_controlled());
    // An entry with a single unit is preferred, and among those a leader.
    let (dummy_id, _) =
        iter_player_entries().min_by_key(|(_, entry)| (entry.count != 1, !entry.is_leader))?;

    let mut dummy_level = level.clone();
    for (id, _) in iter_player_entries() {
        dummy_level.entries[id].presence = Presence::Absent;
    }
    let dummy_entry = &mut dummy_level.entries[dummy_id];
    dummy_entry.tiles = vec![dummy_pos];
    dummy_entry.presence = Presence::OnMap;
    dummy_entry.appearance_conditions.clear();
    // With only one unit in the party, the level's own objectives could end the battle at once.
    dummy_level.victory = vec![Condition::Survive(u32::MAX)];
    dummy_level.defeat = default();
    dummy_level.vision = default();

    let mut battle = Battle::new(dummy_level.into(), 0);
    let outcome = battle.run_to_player_turn(&mut PathCache::default(), &mut |_| {});
    outcome.is_none().then_some(battle)
}
