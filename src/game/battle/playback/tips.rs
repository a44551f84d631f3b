//! [`TipTracker`], which keeps an undo from showing a tip a second time.

use std::collections::BTreeSet;

use crate::rules::script::Owner;
use crate::rules::{Battle, ScriptId, UnitId};

/// A script, and the unit that owns it. It is `None` for a script of the level.
type TipKey = (ScriptId, Option<UnitId>);

/// Tracks the [tips](crate::rules::script::Script::is_tip) that run only once. An undo enables such a
/// script again, although the player has read it.
#[derive(Default)]
pub(super) struct TipTracker {
    /// Each tip that has run, with the number of the player's commands at that time.
    shown_tips: Vec<(usize, TipKey)>,
    undone_tips: BTreeSet<TipKey>,
    /// Whether the script that started last is a tip that was undone.
    pub is_repeating: bool,
}

impl TipTracker {
    /// Notes that the script `id` has started for `unit`, after `command_count` commands.
    pub fn start_script(
        &mut self,
        battle: &Battle,
        id: ScriptId,
        unit: Option<UnitId>,
        command_count: usize,
    ) {
        let script = &battle.level().scripts[id];
        let key = (id, unit.filter(|_| script.owner != Owner::Level));
        self.is_repeating = self.undone_tips.remove(&key);
        if script.once && script.is_tip() {
            self.shown_tips.push((command_count, key));
        }
    }

    /// Discards the tips from the command at `command_index` on. Unless `is_undo`, they will be shown
    /// again.
    pub fn truncate_tips(&mut self, command_index: usize, is_undo: bool) {
        let kept_count = self.shown_tips.partition_point(|&(count, _)| count <= command_index);
        self.undone_tips.extend(self.shown_tips.drain(kept_count..).map(|(_, key)| key));
        if !is_undo {
            self.undone_tips.clear();
        }
    }
}
