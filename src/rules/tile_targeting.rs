//! Determines which tiles a [`TileAction`] can be aimed at.

use super::character::Flight;
use super::data::Skill;
use super::movement::MovementProfile;
use super::script::Timing;
use super::{
    Battle, CommandError, DistanceSet, Pos, SideId, SkillId, SkillSelection, SkillSummon, Tags,
    TileAction, TileEffect, Unit, UnitId,
};

impl Battle {
    /// The tile actions of `unit` in menu order, including those that it can't use now.
    pub fn list_tile_actions(&self, unit: UnitId) -> Vec<TileAction> {
        let mut scripts = self.list_script_commands();
        scripts.retain(|&script| self.level.scripts[script].get_tile_command_name().is_some());
        let mut actions: Vec<_> = scripts.into_iter().map(TileAction::Script).collect();
        actions.extend(self.get_passenger(unit).map(|_| TileAction::Drop));

        let character = self.get_character(unit);
        for skill in character.iter_learned_skills().chain(character.item_skills.iter().copied()) {
            if self.data().skills[skill].tile_effect.is_some()
                && actions.iter().all(|action| action.get_skill() != Some(skill))
            {
                actions.extend(self.list_skill_actions(unit, skill, 0));
            }
        }
        actions
    }

    /// The named commands called `name` that are aimed at a tile.
    pub fn list_named_tile_commands(&self, name: &str) -> Vec<TileAction> {
        let mut scripts = self.list_script_commands();
        scripts.retain(|&script| self.level.scripts[script].get_tile_command_name() == Some(name));
        scripts.into_iter().map(TileAction::Script).collect()
    }

    /// The actions with which `unit` aims `skill` at a tile after a move of up to
    /// `max_move_distance` tiles. A skill that sends has one for each ally that it may be next to,
    /// or an unusable one if there is no such ally.
    pub(super) fn list_skill_actions(
        &self,
        unit: UnitId,
        skill: SkillId,
        max_move_distance: u32,
    ) -> Vec<TileAction> {
        let mut actions = Vec::new();
        if let Some(TileEffect::Send) = self.data().skills[skill].tile_effect {
            let Unit { side, pos, .. } = *self.get_unit(unit);
            let allies = self.list_units_near(&[side], pos, max_move_distance + 1).into_iter();
            let allies = allies.filter(|&ally| self.can_send(unit, ally));
            actions.extend(allies.map(|ally| TileAction::Send { skill, ally }));
        }
        if actions.is_empty() {
            actions.push(TileAction::Skill(skill));
        }
        actions
    }

    /// The distances from its user at which `action` can be aimed.
    pub fn get_tile_action_distances(&self, action: TileAction) -> DistanceSet {
        match action {
            TileAction::Skill(skill) | TileAction::Send { skill, .. } => {
                self.data().skills[skill].get_distances()
            }
            TileAction::Drop => DistanceSet::ADJACENT,
            TileAction::Script(script) => match &self.level.scripts[script].on {
                Timing::CommandAt(command) => {
                    DistanceSet::from_range(command.range.0, command.range.1)
                }
                _ => DistanceSet::EMPTY,
            },
        }
    }

    /// The tiles that `unit` can aim `action` at from its current tile, nearest first.
    pub fn list_tile_targets(&self, unit: UnitId, action: TileAction) -> Vec<Pos> {
        self.list_tile_targets_from(unit, self.get_unit(unit).pos, action)
    }

    /// Like [`Battle::list_tile_targets`], as if `unit` were at `origin`.
    pub fn list_tile_targets_from(
        &self,
        unit: UnitId,
        origin: Pos,
        action: TileAction,
    ) -> Vec<Pos> {
        let mut tiles = Vec::new();
        if self.check_tile_action_usable(unit, action).is_ok() {
            self.get_tile_action_distances(action).for_each_around(origin, |pos| {
                if self.check_tile_target(unit, origin, action, pos).is_ok() {
                    tiles.push(pos);
                }
            });
        }
        tiles
    }

    /// The checks of `action` that don't depend on the tile.
    pub fn check_tile_action_usable(
        &self,
        unit: UnitId,
        action: TileAction,
    ) -> Result<(), CommandError> {
        (!self.is_moving_on(unit)).ok_or(CommandError::AlreadyActed)?;
        match action {
            TileAction::Skill(skill) | TileAction::Send { skill, .. } => {
                self.check_tile_skill_usable(unit, skill, action.get_sent_ally())
            }
            TileAction::Drop if self.get_passenger(unit).is_none() => {
                Err(CommandError::NoPassenger)
            }
            TileAction::Drop | TileAction::Script(_) => {
                (!self.get_combatant(unit).has_disabled_tag(Tags::ACT))
                    .ok_or(CommandError::Disabled)
            }
        }
    }

    /// Checks that `unit`, if it were at `origin`, could aim the usable `action` at `pos`.
    pub fn check_tile_target(
        &self,
        unit: UnitId,
        origin: Pos,
        action: TileAction,
        pos: Pos,
    ) -> Result<(), CommandError> {
        let is_in_range = self.map.contains(pos)
            && self.get_tile_action_distances(action).contains(origin.distance(pos));
        is_in_range.ok_or(CommandError::OutOfRange)?;
        if self.is_player_controlled(unit) && !self.is_tile_visible(pos) {
            return Err(CommandError::TileNotVisible);
        }
        if action.get_sent_ally().is_some_and(|ally| self.get_unit(ally).pos.distance(origin) != 1)
        {
            return Err(CommandError::NoAdjacentAlly);
        }
        if let Some(skill) = action.get_skill()
            && !self.has_line_of_fire(&self.data().skills[skill], origin, pos)
        {
            return Err(CommandError::NoLineOfSight);
        }
        let is_valid = match action {
            TileAction::Skill(skill) | TileAction::Send { skill, .. } => {
                let subject = action.get_sent_ally().unwrap_or(unit);
                pos != origin
                    && self.appears_free_to(unit, pos)
                    && self.accepts_tile_skill(subject, &self.data().skills[skill], pos)
            }
            TileAction::Drop => self.can_drop_on(unit, pos),
            TileAction::Script(script) => self.is_tile_command_available(script, unit, pos),
        };
        is_valid.ok_or(CommandError::InvalidTile)
    }

    /// The tiles that `action` of `unit` changes if it is aimed at the valid target `centre`.
    pub fn list_affected_tiles(&self, unit: UnitId, action: TileAction, centre: Pos) -> Vec<Pos> {
        let TileAction::Skill(skill) = action else { return vec![centre] };
        let skill = &self.data().skills[skill];
        let mut tiles = Vec::new();
        DistanceSet::from_range(0, skill.area_radius).for_each_around(centre, |pos| {
            if self.get_unit_at(pos).is_none() && self.accepts_tile_skill(unit, skill, pos) {
                tiles.push(pos);
            }
        });
        tiles
    }

    fn check_tile_skill_usable(
        &self,
        unit: UnitId,
        id: SkillId,
        sent_ally: Option<UnitId>,
    ) -> Result<(), CommandError> {
        let user = self.get_combatant(unit);
        let effect = self.data().skills[id].tile_effect.as_ref();
        let effect = effect.filter(|_| user.character.knows_skill(id));
        let effect = effect.ok_or(CommandError::InvalidSkill)?;
        self.check_usable(unit, SkillSelection::Skill(id))?;
        match effect {
            TileEffect::Send => sent_ally
                .is_some_and(|ally| self.can_send(unit, ally))
                .ok_or(CommandError::NoAdjacentAlly),
            _ if sent_ally.is_some() => Err(CommandError::InvalidSkill),
            TileEffect::Warp if user.has_disabled_tag(Tags::MOVE) => Err(CommandError::Disabled),
            TileEffect::Warp | TileEffect::Terrain(_) => Ok(()),
            TileEffect::Summon(summon) => {
                self.can_summon_more(unit, summon).ok_or(CommandError::TooManySummons)
            }
        }
    }

    /// Ignores the distance to `ally`. A unit with orders never sends one of the player's units.
    fn can_send(&self, user: UnitId, ally: UnitId) -> bool {
        ally != user
            && self.check_on_map(ally).is_ok()
            && self.are_allies(user, ally)
            && (self.is_player_controlled(user) || !self.is_player_controlled(ally))
    }

    fn can_summon_more(&self, user: UnitId, summon: &SkillSummon) -> bool {
        let Some(entry) = summon.entry else { return false };
        let count_copies = || {
            let roster = self.get_roster(self.get_skill_summon_side(user, summon)).iter();
            let units = roster.map(|&unit| self.get_unit(unit));
            let initial_count = self.level.entries[entry].count;
            units.filter(|unit| unit.entry == entry && unit.index >= initial_count).count()
        };
        self.units.len() < Self::MAX_UNITS
            && summon.max_count.is_none_or(|max_count| count_copies() < max_count as usize)
    }

    /// A summoned unit joins the side of `user`, unless it is an obstacle.
    pub(super) fn get_skill_summon_side(&self, user: UnitId, summon: &SkillSummon) -> SideId {
        match summon.entry.map(|entry| self.level.entries[entry].side) {
            Some(SideId::OBSTACLES) => SideId::OBSTACLES,
            _ => self.get_unit(user).side,
        }
    }

    /// Rejecting the tile of a concealed unit would reveal it to the player. A warp or a summon
    /// that is aimed there uses the nearest free tile.
    fn appears_free_to(&self, unit: UnitId, pos: Pos) -> bool {
        self.get_unit_at(pos).is_none_or(|occupant| {
            self.is_player_controlled(unit) && self.is_concealed_from(occupant, SideId::PARTY)
        })
    }

    /// Whether the terrain at `pos`, which may be off the map, allows the tile effect of `skill`.
    /// `subject` is the ally that it sends, or else its user.
    fn accepts_tile_skill(&self, subject: UnitId, skill: &Skill, pos: Pos) -> bool {
        let (Some(effect), Some(&terrain)) = (&skill.tile_effect, self.map.get(pos)) else {
            return false;
        };
        let is_listed = skill.target_terrain.contains(&terrain);
        if !is_listed && !skill.target_terrain.is_empty() {
            return false;
        }
        let can_enter =
            |profile: MovementProfile| profile.get_entry_cost(self.get_terrain(pos)).is_some();
        let mut profile = MovementProfile::for_unit_without_statuses(self, subject);
        match effect {
            TileEffect::Warp | TileEffect::Send => can_enter(profile),
            TileEffect::Terrain(new_terrain) => {
                // Otherwise a flier could replace water with any terrain.
                profile.flight = Flight::None;
                terrain != *new_terrain && (is_listed || can_enter(profile))
            }
            TileEffect::Summon(summon) => summon.entry.is_some_and(|entry| {
                can_enter(MovementProfile::for_character(&self.level.entries[entry].character))
            }),
        }
    }
}
