//! Gives the UI the battle's variables, for the placeholders in its texts.

use bevy::prelude::*;

use crate::game::battle::BattlePlayback;
use crate::game::state::{FrameSet, Screen};
use crate::game::ui::TextVariables;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnExit(Screen::Battle), |mut variables: ResMut<TextVariables>| {
        variables.clear()
    })
    .add_systems(
        Update,
        copy_variables.in_set(FrameSet::UpdateDerivedState).run_if(in_state(Screen::Battle)),
    );
}

fn copy_variables(playback: Res<BattlePlayback>, mut variables: ResMut<TextVariables>) {
    let battle = playback.battle();
    let names = battle.level().vars.rows().iter().map(|var| &var.id);
    variables.set_variables(names.zip(battle.vars().rows()));
}
