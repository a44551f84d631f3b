//! The layout of a choice, and of the script queue that waits for its answer.

use serde_json::Value;

use crate::replay::recording::codec::{
    Codec, Decoder, Encoder, Result, create_error, decode_next, enum_codec, get_items, struct_codec,
};
use crate::rules::ChoicePrompt;
use crate::rules::script::{PendingScripts, ScriptTrigger, Task};

struct_codec!(ChoicePrompt { question, answers });
struct_codec!(PendingScripts { tasks, chain_length, chained_trigger_count, is_ending });

enum_codec!(Task {
    "evaluate" => Evaluate { trigger, is_chained },
    "execute" => Execute { invocation, instruction_index },
    "await_answer" => AwaitAnswer { invocation, instruction_index },
    "close_scene" => CloseScene,
});
enum_codec!(ScriptTrigger {
    "start" => Start,
    "decided" => Decided(outcome),
    "phase_start" => PhaseStart,
    "phase_end" => PhaseEnd,
    "moved" => Moved { unit, from, last_step_start, to, is_own_move, pusher },
    "crossed" => Crossed { unit, from, to, pusher },
    "acted" => Acted(unit),
    "before_duel" => BeforeDuel(units),
    "after_duel" => AfterDuel(units),
    "damage" => Damage { unit, attacker },
    "strike" => Strike { unit, attacker },
    "push" => Push { unit, pusher },
    "death" => Death(unit),
    "command" => Command { script, unit, target },
    "tile_command" => TileCommand { script, unit, pos },
});
