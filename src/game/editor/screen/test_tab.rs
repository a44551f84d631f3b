//! The tab that shows the prediction for the dummy, and the simulation's results.

use crate::describe::format_count;
use crate::game::editor::action::EditorAction;
use crate::game::editor::preview::PreviewBattle;
use crate::game::editor::session::EditorSession;
use crate::game::editor::simulation::{BATTLES_PER_BOT, BotResult, SimulationTask};
use crate::game::editor::tools::HeatMapMode;
use crate::game::editor::widgets::{
    build_chip, build_label, build_panel, build_panel_title, build_toggle_chip,
};
use crate::game::play::build_prediction_card;
use crate::game::ui::widgets::{caption, column, row};
use crate::game::ui::{Element, theme};
use crate::rules::Outcome;
use crate::simulation::{BotPolicy, compute_wilson_interval};

pub fn build_panels(
    session: &EditorSession,
    preview: &PreviewBattle,
    simulation: &SimulationTask,
) -> Vec<Element> {
    vec![
        build_dummy_prediction(preview).unwrap_or_else(|| build_dummy_hint(session)),
        build_simulation_panel(simulation, session.heat_map_mode),
    ]
}

/// Returns `None` until a dummy has been placed, and its prediction has a sample.
fn build_dummy_prediction(preview: &PreviewBattle) -> Option<Element> {
    let battle = preview.battle.as_ref()?;
    let prediction = preview.prediction.as_ref()?;
    let dummy = battle.iter_actionable_units().next()?;
    build_prediction_card(prediction, battle, dummy)
}

fn build_dummy_hint(session: &EditorSession) -> Element {
    let hint = if session.analysis.battle.is_some() {
        "Press the map to put one of the party there alone. Drag it about to see who would wake and \
         attack."
    } else {
        "It needs a level with no errors."
    };
    build_panel().children([build_panel_title("Dummy"), caption(hint)])
}

fn build_simulation_panel(simulation: &SimulationTask, heat_map_mode: HeatMapMode) -> Element {
    let toggle_label = if simulation.is_running() { "Stop" } else { "Run" };
    let header = row(4.0)
        .child(build_panel_title("Simulation").grow())
        .child(build_chip(toggle_label, EditorAction::ToggleSimulation));
    let panel = build_panel().child(header);
    if simulation.results.is_empty() {
        return panel.child(caption(format!(
            "Two bots play {BATTLES_PER_BOT} battles each. The gap between them says how much the \
             level rewards thought."
        )));
    }

    let mode_chips = HeatMapMode::ALL.map(|mode| {
        let action = EditorAction::SelectHeatMap(mode);
        build_toggle_chip(mode.get_label(), mode == heat_map_mode, action)
            .style(|node| node.flex_grow = 1.0)
    });
    panel
        .children(simulation.results.iter().map(build_win_rate))
        .child(row(4.0).flex_wrap().child(caption("Heat map").no_wrap()).children(mode_chips))
        .child(caption("Blue where it is mostly the party, and red where it is mostly others."))
}

/// Shows one bot's win rate, with its confidence interval.
fn build_win_rate(BotResult { policy, counters }: &BotResult) -> Element {
    let bot_name = if *policy == BotPolicy::Careless { "Careless" } else { "Careful" };
    let battle_count = counters.count_battles();
    if battle_count == 0 {
        return caption(format!("{bot_name}: no battle yet"));
    }

    let win_count = counters.count_outcome(Outcome::Victory) as f64;
    let win_percent = 100.0 * win_count / battle_count as f64;
    let header = row(6.0).child(build_label(bot_name).bold().grow()).child(
        Element::text(format!("wins {win_percent:.0}%"), 17.0, theme::GOLD).bold().no_wrap(),
    );

    let [low, high] =
        compute_wilson_interval(win_count, battle_count as f64).map(|rate| (100.0 * rate).round());
    let mut details = format!("{low}% to {high}%, from {}", format_count(battle_count, "battle"));
    let undecided_count = counters.count_outcome(Outcome::Undecided);
    if undecided_count > 0 {
        details += &format!(", {undecided_count} undecided");
    }
    column(0.0).children([header, caption(details)])
}
