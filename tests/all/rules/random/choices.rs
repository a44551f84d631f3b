//! A choice can interrupt any event, and a save at that choice resumes identically.

use sortie::replay::recording::is_same_state;
use sortie::rules::Command;
use sortie::rules::movement::PathCache;
use sortie::simulation::BotPolicy;
use sortie::storage::{SaveFile, SaveKind};

use super::{get_seeds, scripted};
use crate::replay::RecordedBattle;
use crate::support::serialize_save;

const CHOICE: &str = r#"Backdrop("hall"), Choice("", [("a", []), ("b", [Add("gold", 1)])])"#;
const MAX_COMMAND_COUNT: usize = 30;

#[test]
fn a_save_at_any_choice_resumes_identically() {
    let mut choice_count = 0;
    for seed in get_seeds(20) {
        let text = scripted::generate_level(seed).replace("then: [", &format!("then: [{CHOICE}, "));
        let mut recorded = RecordedBattle::new(&text, seed, None);
        for _ in 0..MAX_COMMAND_COUNT {
            let battle = &recorded.battle;
            if battle.is_awaiting_answer() {
                let text = serialize_save(SaveKind::Save, "a", &recorded.history, battle);
                let result = SaveFile::parse("a", text.as_bytes()).unwrap().open();
                let resumed = result.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
                let mut resumed = RecordedBattle::from(resumed);
                resumed.play_commands(&[Command::Answer(1)]);
                recorded.play_commands(&[Command::Answer(1)]);
                assert!(is_same_state(&resumed.battle, &recorded.battle), "seed {seed}");
                choice_count += 1;
            } else if battle.get_choosing_unit().is_some() {
                recorded.play_commands(&[Command::DuelAction(None)]);
            } else if battle.get_outcome().is_none() {
                let commands =
                    BotPolicy::Careless.select_commands(battle, &mut PathCache::default());
                recorded.play_commands(&commands[..1]);
            }
        }
    }
    assert!(choice_count > 100, "only {choice_count} choices were saved");
}
