//! Code that the fuzz targets share.

use sortie::describe::log;
use sortie::rules::Battle;
use sortie::rules::movement::PathCache;
use sortie::simulation::BotPolicy;

/// A larger battle would only slow the fuzzer down.
const MAX_UNIT_COUNT: usize = 200;

/// Plays `battle` to the end of the next turn with the careless bot, and formats each event as text and
/// as JSON.
pub fn play_battle(mut battle: Battle) {
    if battle.units().len() > MAX_UNIT_COUNT {
        return;
    }
    let last_turn = battle.turn() + 1;
    let path_cache = &mut PathCache::default();
    let mut events = Vec::new();
    while battle.turn() <= last_turn {
        let sink = &mut |event| events.push(event);
        let outcome =
            BotPolicy::Careless.advance_battle(&mut battle, path_cache, &mut |_, _| {}, sink);
        if outcome.is_some() {
            break;
        }
    }
    for event in events {
        log::format_text(&battle, event);
        log::format_json(&battle, event);
    }
}
