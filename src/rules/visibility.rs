//! Fog of war, and previews that contain only what the party knows.

use std::sync::Arc;

use super::{
    Battle, Command, DistanceSet, Pos, Presence, PreviewMode, SeededRng, SideId, TileAction, UnitId,
};

impl Battle {
    /// Whether `pos` is within the sight radius of a party unit. Always true without fog.
    #[inline]
    pub fn is_tile_visible(&self, pos: Pos) -> bool {
        let Some(vision) = self.level.vision else { return true };
        let party = self.get_roster(SideId::PARTY);
        party.iter().map(|&unit| self.get_unit(unit)).any(|viewer| {
            viewer.pos.distance(pos) <= viewer.character.vision.unwrap_or(vision)
                && self.map.contains(pos)
                && self.has_line_of_sight(viewer.pos, pos)
        })
    }

    /// Whether the party would see the unit `id` at `pos`, whether or not it is active.
    pub fn is_in_view_at(&self, id: UnitId, pos: Pos) -> bool {
        self.get_unit(id).side == SideId::PARTY
            || (self.is_tile_visible(pos) && !self.is_concealed_at(id, pos, SideId::PARTY))
    }

    /// Whether the party would see the unit `id` on its current or last tile, or is in a duel with
    /// it.
    pub fn is_in_view(&self, id: UnitId) -> bool {
        self.is_in_view_at(id, self.get_unit(id).pos) || self.is_in_duel_with_party(id)
    }

    /// Whether the level has fog, or a unit on the map is concealed from the party.
    pub fn has_limited_view(&self) -> bool {
        self.level.vision.is_some() || self.iter_concealed_units().next().is_some()
    }

    fn iter_concealed_units(&self) -> impl Iterator<Item = UnitId> {
        let rosters = if self.status_usage.has_unseen { self.rosters.rows() } else { &[] };
        rosters
            .iter()
            .flatten()
            .copied()
            .filter(|&unit| self.is_concealed_from(unit, SideId::PARTY))
    }

    /// Whether the moves of `unit` are planned without some units. It may be true needlessly.
    #[inline]
    pub(super) fn may_overlook_units(&self, unit: UnitId) -> bool {
        (self.level.vision.is_some() || self.status_usage.has_unseen)
            && self.is_player_controlled(unit)
    }

    /// Whether the moves of `unit` are planned around `other`. The movement AI knows every tile's
    /// occupant.
    pub(super) fn is_known_to(&self, other: UnitId, unit: UnitId) -> bool {
        !self.may_overlook_units(unit) || self.is_unit_visible(other)
    }

    /// In a preview, whether the real battle may have enemies on the map that the preview omits.
    pub fn may_have_unseen_enemies(&self) -> bool {
        self.may_have_unseen_enemies
    }

    /// Whether the unit `id` is active, and [in view](Battle::is_in_view).
    pub fn is_unit_visible(&self, id: UnitId) -> bool {
        self.get_unit(id).is_active() && self.is_in_view(id)
    }

    fn is_in_duel_with_party(&self, id: UnitId) -> bool {
        let Some((attacker, defender)) = self.get_duel_units() else { return false };
        let duel_units = [attacker, defender];
        duel_units.contains(&id)
            && duel_units.iter().any(|&unit| self.get_unit(unit).side == SideId::PARTY)
    }

    /// The unit at `pos`, if the party can see it.
    pub fn get_visible_unit_at(&self, pos: Pos) -> Option<UnitId> {
        self.get_unit_at(pos).filter(|&unit| self.is_unit_visible(unit))
    }

    /// The last turn in which the party saw `pos`. 0 if it never has, or if the level has no fog.
    pub fn get_last_seen_turn(&self, pos: Pos) -> u32 {
        self.last_seen_turns.as_ref().map_or(0, |turns| turns[pos])
    }

    /// A counter that increases whenever hidden information is revealed to the player. Undoing a
    /// move that changed it would leak that information.
    pub fn reveal_count(&self) -> u32 {
        self.reveal_count
    }

    /// Counts the player's `command` as revealing if it puts a unit on another tile while any unit
    /// is concealed. Finding no unit there is information too, like seeing an empty tile in fog.
    #[inline]
    pub(super) fn count_search_for_concealed_units(&mut self, command: Command) {
        if !self.status_usage.has_unseen || self.is_preview() {
            return;
        }
        let is_search = match command {
            Command::Move { unit, to } => to != self.get_unit(unit).pos,
            Command::UseOnTile { action: TileAction::Drop, .. } => true,
            _ => false,
        };
        if is_search && self.iter_concealed_units().next().is_some() {
            self.reveal_count += 1;
        }
    }

    /// Marks the tiles around `unit` as seen in this turn, if it belongs to the party.
    pub(super) fn update_visibility(&mut self, unit: UnitId) {
        if self.units[unit].side != SideId::PARTY || self.is_preview() {
            return;
        }
        self.reveal_count += u32::from(self.is_revealing_unseen_unit(unit));
        let Some(level_vision) = self.level.vision else { return };
        let vision = self.units[unit].character.vision.unwrap_or(level_vision);
        let centre = self.units[unit].pos;
        let Some(last_seen_turns) = &mut self.last_seen_turns else { return };
        DistanceSet::from_range(0, vision).for_each_around(centre, |pos| {
            if last_seen_turns.get(pos).is_some_and(|&turn| turn != self.turn)
                && self.level.data.has_line_of_sight(&self.map, centre, pos)
            {
                Arc::make_mut(last_seen_turns)[pos] = self.turn;
                self.reveal_count += 1;
            }
        });
    }

    /// Whether this battle is a copy from [`Battle::create_preview`].
    pub fn is_preview(&self) -> bool {
        self.preview_mode.is_some()
    }

    pub(super) fn runs_scripts(&self) -> bool {
        self.preview_mode != Some(PreviewMode::NoScripts)
    }

    /// Creates a [preview](Battle::create_preview) in which no script runs.
    pub fn clone_for_prediction(&self, seed: u64) -> Self {
        self.create_preview(seed, PreviewMode::NoScripts)
    }

    /// Creates a copy of the battle for prediction. It has a new RNG from `seed`, and omits the
    /// units that the party can't see, so it leaks no hidden information.
    pub fn create_preview(&self, seed: u64, mode: PreviewMode) -> Self {
        let has_fog = self.level.vision.is_some();
        let mut preview =
            Self { rng: SeededRng::new(seed), preview_mode: Some(mode), ..self.clone() };
        if mode == PreviewMode::NoScripts || !self.is_preview() {
            preview.script_queue.clear();
        }
        if has_fog && mode == PreviewMode::PublicScripts {
            preview.may_have_unseen_enemies = true;
        }
        if !self.is_preview() && self.has_limited_view() {
            for &unit in self.rosters.rows().iter().flatten() {
                if self.get_unit(unit).is_active() && !self.is_unit_visible(unit) {
                    preview.may_have_unseen_enemies |=
                        !self.is_obstacle(unit) && self.is_concealed_from(unit, SideId::PARTY);
                    preview.units[unit].presence = Presence::Hidden;
                    preview.remove_if_inactive(unit);
                }
            }
            for body in self.iter_bodies().filter(|&body| !self.is_body_visible(body)) {
                preview.remove_from_off_map_index(body);
            }
        }
        preview
    }
}
