//! Resolves one event into a script.

use std::mem::take;

use super::Resolver;
use super::condition::Context;
use super::event_links::EventReference;
use crate::content::file::{EventFile, TimingFile, UnitSelectorField, UnitSelectorFile};
use crate::content::source::Span;
use crate::rules::condition::{Condition, UnitRef, UnitSelector};
use crate::rules::script::{Instruction, Owner, Phase, Script, Timing};
use crate::rules::{Id, ScriptId, SideId};

impl Resolver<'_> {
    /// Resolves an event of `owner`, as the next of [`Resolver::scripts`]. `uses` are the uses of
    /// shared events that it results from.
    pub(super) fn resolve_event(
        &mut self,
        file: &EventFile,
        span: Span,
        owner: Owner,
        name: String,
        uses: &[&EventFile],
        references: &mut Vec<EventReference>,
    ) -> Script {
        let timing = self
            .require_field(&file.on, "on", span)
            .and_then(|(timing, _)| self.resolve_timing(timing, owner));
        // An invalid timing gets the widest context, so that it causes no further errors.
        let context =
            timing.as_ref().map_or(Context::UnitPair, |timing| get_context(timing, owner));
        self.has_aimed_tile = matches!(timing, None | Some(Timing::CommandAt(_)));
        self.require_field(&file.then, "then", span);
        let is_ending = matches!(timing, Some(Timing::Victory | Timing::Defeat));
        let program = self.resolve_instructions(&file.then, owner, context, is_ending);
        let script = ScriptId::new(self.scripts.len());
        for (instruction_index, event_id, span) in program.event_references {
            references.push(EventReference { script, instruction_index, event_id, span });
        }
        let mut script = Script {
            name,
            owner,
            on: timing.unwrap_or(Timing::Start),
            when: self.resolve_conditions(&file.when, context),
            then: program.instructions,
            exclusive: file.exclusive.value.clone(),
            once: file.once.value.unwrap_or(matches!(file.on.value, Some(TimingFile::Meets(..)))),
            test_only: file.test_only.is_true(),
            starts_enabled: file.enabled.value.unwrap_or(true),
            act_at_once: file.act_at_once.is_true(),
            is_secret: file.secret.is_true(),
            sprite: self.resolve_icon(&file.look, None),
        };
        for use_file in uses {
            self.apply_use_fields(use_file, context, &mut script);
        }
        script
    }

    /// Applies the fields of `use_file` to one of the scripts that it expands to.
    fn apply_use_fields(&mut self, use_file: &EventFile, context: Context, script: &mut Script) {
        script.when.extend(self.resolve_conditions(&use_file.when, context));
        script.starts_enabled &= use_file.enabled.value.unwrap_or(true);
        script.test_only |= use_file.test_only.is_true();
        script.is_secret |= use_file.secret.is_true();
    }

    fn resolve_timing(&mut self, file: &TimingFile, owner: Owner) -> Option<Timing> {
        Some(match file {
            TimingFile::Start => Timing::Start,
            TimingFile::Victory => Timing::Victory,
            TimingFile::Defeat => Timing::Defeat,
            TimingFile::PhaseStart(side) => Timing::PhaseStart(self.resolve_phase(side, owner)?),
            TimingFile::PhaseEnd(side) => Timing::PhaseEnd(self.resolve_phase(side, owner)?),
            TimingFile::Moved => Timing::Moved,
            TimingFile::Acted => Timing::Acted,
            TimingFile::BeforeDuel => Timing::BeforeDuel,
            TimingFile::AfterDuel => Timing::AfterDuel,
            TimingFile::Meets(first, second) => {
                let context = get_context(&Timing::Start, owner);
                let first = self.resolve_unit_selector(first, context);
                let second = self.resolve_unit_selector(second, context);
                Timing::Meets(first?, second?)
            }
            TimingFile::DealsDamage => Timing::DealsDamage,
            TimingFile::TakesDamage => Timing::TakesDamage,
            TimingFile::Strikes => Timing::Strikes,
            TimingFile::Struck => Timing::Struck,
            TimingFile::Pushes => Timing::Pushes,
            TimingFile::Pushed => Timing::Pushed,
            TimingFile::Falls => Timing::Falls,
            TimingFile::Enters(region) => Timing::Enters(self.resolve_region(region.get()?)?),
            TimingFile::StopsIn(region) => Timing::StopsIn(self.resolve_region(region.get()?)?),
            TimingFile::Command(name) => Timing::Command(self.resolve_name(name, "")),
            TimingFile::CommandOn(name) => Timing::CommandOn(self.resolve_name(name, "")),
            TimingFile::CommandAt(command) => {
                Timing::CommandAt(self.resolve_tile_command(command.get()?).into())
            }
        })
    }

    /// Resolves the argument of `PhaseStart` or `PhaseEnd`: a side, or `Me` in a unit's event.
    fn resolve_phase(&mut self, side: &UnitSelectorField, owner: Owner) -> Option<Phase> {
        if matches!(side.value, Some(UnitSelectorFile::Me)) && owner != Owner::Level {
            return Some(Phase::Own);
        }
        self.resolve_side(side).map(Phase::Of)
    }

    /// Adds a script for each region of a `Seize` condition. It offers the Seize command to a
    /// leader in that region, or to any unit if the party has no leader.
    pub(super) fn add_seize_scripts(&mut self) {
        let has_leader =
            self.entries.rows().iter().any(|entry| entry.is_leader && entry.side == SideId::PARTY);
        for region in take(&mut self.seize_regions) {
            let mut conditions = vec![Condition::Is(UnitRef::Me, UnitSelector::In(region))];
            if has_leader {
                conditions.push(Condition::Is(UnitRef::Me, UnitSelector::Leader));
            }
            self.scripts.push(Script {
                name: "seize".into(),
                owner: Owner::Level,
                on: Timing::Command("Seize".into()),
                when: conditions,
                then: vec![Instruction::Seize(region)],
                exclusive: None,
                once: true,
                test_only: false,
                starts_enabled: true,
                act_at_once: false,
                is_secret: false,
                sprite: String::new(),
            });
        }
    }
}

/// Returns the context of the conditions and instructions of an event.
fn get_context(timing: &Timing, owner: Owner) -> Context {
    match timing {
        Timing::Start
        | Timing::Victory
        | Timing::Defeat
        | Timing::PhaseStart(_)
        | Timing::PhaseEnd(_) => match owner {
            Owner::Level => Context::Level,
            Owner::Entry(_) | Owner::Character(_) => Context::Unit,
        },
        Timing::Moved
        | Timing::Acted
        | Timing::Enters(_)
        | Timing::StopsIn(_)
        | Timing::Command(_) => Context::Unit,
        Timing::BeforeDuel
        | Timing::AfterDuel
        | Timing::Meets(..)
        | Timing::DealsDamage
        | Timing::TakesDamage
        | Timing::Strikes
        | Timing::Struck
        | Timing::Pushes
        | Timing::Pushed
        | Timing::Falls
        | Timing::CommandAt(_)
        | Timing::CommandOn(_) => Context::UnitPair,
    }
}
