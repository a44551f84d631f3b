//! The `Backdrop` instruction, and the scripts that run when the battle has been decided.

use super::queue::{ScriptTrigger, Task};
use crate::rules::stage::BattleStage;
use crate::rules::{Battle, Event, EventPayload, EventSink, Outcome};

impl Battle {
    /// The name or path of the image that a scene shows in place of the board.
    pub fn get_backdrop(&self) -> Option<&str> {
        self.script_queue.backdrop.as_deref()
    }

    pub(super) fn set_backdrop(&mut self, backdrop: Option<String>, emit: &mut dyn EventSink) {
        let name = backdrop.clone().unwrap_or_default();
        self.script_queue.backdrop = backdrop;
        emit(Event::BackdropChanged { payload: self.store_payload(EventPayload::AssetName(name)) });
    }

    /// Queues the `Victory` or `Defeat` scripts, and returns whether there are any. No preview runs
    /// them, since they can't change what it predicts.
    pub(in crate::rules) fn queue_ending_scripts(&mut self, outcome: Outcome) -> bool {
        let previous_task_count = self.script_queue.tasks.len();
        if !self.is_preview() {
            self.queue_matching_scripts(ScriptTrigger::Decided(outcome));
        }
        self.script_queue.is_ending |= self.script_queue.tasks.len() > previous_task_count;
        self.script_queue.is_ending
    }

    /// Continues after the last task: closes the scene, ends the battle, or resumes it.
    pub(super) fn finish_scripts(&mut self, emit: &mut impl EventSink) {
        // The scene closes in a step of its own, so the backdrop is set while its last line is shown.
        if self.script_queue.backdrop.is_some() {
            self.script_queue.tasks.push_back(Task::CloseScene);
            return;
        }
        self.script_queue.chain_length = 0;
        self.script_queue.chained_trigger_count = 0;
        if std::mem::take(&mut self.script_queue.is_ending)
            && let BattleStage::Finished(outcome) = self.stage
        {
            self.needs_outcome_check = false;
            emit(Event::BattleEnded { outcome, cause: self.end_cause });
        } else {
            self.resume_after_scripts(emit);
        }
    }
}
