//! The player's progress in a campaign: completed levels, victories and reverting to an earlier level.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::FORMAT_VERSION;
use super::deployment::{Deployment, Lineup};
use super::identity::CampaignIdentity;
use super::party::{Party, format_item_id};
use super::scene_record::SceneRecord;
use super::shop_visit::ShopVisit;
use crate::content::Campaign;
use crate::rules::character::Difficulty;
use crate::rules::{Battle, Outcome};

/// The content of a campaign's progress file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Journey", default, deny_unknown_fields)]
pub struct CampaignProgress {
    format: u32,
    pub identity: CampaignIdentity,
    /// The members' random seeds are derived from this one.
    pub seed: u64,
    pub difficulty: Difficulty,
    /// Whether a member that dies in a battle returns for the next one.
    #[serde(rename = "fallen_return")]
    pub revives_dead: bool,
    #[serde(rename = "company")]
    pub party: Party,
    /// Keyed by the name of each level's file.
    #[serde(rename = "cleared")]
    pub completed_levels: BTreeMap<String, LevelCompletion>,
    /// The last lineup used in each level, keyed by the name of its file.
    lineups: BTreeMap<String, Lineup>,
    /// The ids of the items that the challenge of the latest victory awarded.
    #[serde(rename = "last_prize")]
    pub last_reward_item_ids: Vec<String>,
    #[serde(skip_serializing_if = "ShopVisit::is_empty")]
    pub(super) shop_visit: ShopVisit,
    /// The finished scenes, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub journal: Vec<SceneRecord>,
}

/// The record of a level that has been won at least once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Clear", default, deny_unknown_fields)]
pub struct LevelCompletion {
    /// The lowest number of turns in which the level was won.
    #[serde(rename = "turns")]
    pub best_turn_count: u32,
    #[serde(rename = "challenge")]
    pub is_challenge_met: bool,
    /// The party's `victory_count` at the start of the battle that met the challenge.
    #[serde(rename = "challenge_from")]
    victory_count_before_challenge: u32,
    /// The party at the start of the first victory. [`CampaignProgress::revert_to_level`] restores it.
    #[serde(rename = "before")]
    pub(super) party_before: Party,
    /// The members of `party_before` that were not in the party until that battle.
    #[serde(rename = "joined", skip_serializing_if = "Vec::is_empty")]
    joined_member_ids: Vec<String>,
}

impl Default for CampaignProgress {
    fn default() -> Self {
        Self {
            format: FORMAT_VERSION,
            identity: CampaignIdentity::default(),
            seed: 0,
            difficulty: Difficulty::Normal,
            revives_dead: true,
            party: Party::default(),
            completed_levels: BTreeMap::new(),
            lineups: BTreeMap::new(),
            last_reward_item_ids: Vec::new(),
            shop_visit: ShopVisit::default(),
            journal: Vec::new(),
        }
    }
}

impl CampaignProgress {
    /// Sets the identity's `key`. A format 1 file has no identity, and its key is also the campaign's name.
    pub fn with_key(mut self, key: &str) -> Self {
        if self.identity.key.is_empty() {
            self.identity.name = key.into();
        }
        self.identity.key = key.into();
        self
    }

    /// Sets the format version to [`FORMAT_VERSION`], in preparation for writing.
    pub(crate) fn with_current_format(self) -> Self {
        Self { format: FORMAT_VERSION, ..self }
    }

    /// Creates the deployment for the level at `chapter_index`. It has the stored lineup if that is
    /// still valid, or else the level's default one.
    pub fn create_deployment(&self, campaign: &Campaign, chapter_index: usize) -> Deployment {
        let chapter = &campaign.chapters[chapter_index];
        let mut party = self.party.clone();
        party.add_new_members(&chapter.level, self.seed, true);
        let mut deployment = Deployment {
            campaign_name: campaign.name.clone(),
            key: Some(self.identity.key.clone()),
            directory: None,
            chapter_id: chapter.id.clone(),
            party,
            lineup: Lineup::new(),
        };
        deployment.reset_lineup(&chapter.level);
        if let Some(lineup) = self.lineups.get(&chapter.id) {
            deployment.restore_lineup(&chapter.level, lineup);
        }
        deployment
    }

    /// Stores the lineup of `deployment` for the next attempt at its level.
    pub fn store_lineup(&mut self, deployment: &Deployment) {
        self.lineups.insert(deployment.chapter_id.clone(), deployment.lineup.clone());
    }

    /// Returns whether there has been no victory, retreat or revert since `party` was copied from this progress.
    pub fn is_current(&self, party: &Party) -> bool {
        party.victory_count == self.party.victory_count && party.epoch == self.party.epoch
    }

    /// Returns whether winning a battle that began from `deployment` would count for this progress.
    pub fn accepts_victory(&self, deployment: &Deployment) -> bool {
        deployment.get_progress_key() == self.identity.key && self.is_current(&deployment.party)
    }

    /// Applies the results of `battle` if it is a victory or a retreat that counts, and returns whether
    /// it is. Only a victory completes the level. `session_id` becomes the party's epoch.
    ///
    /// It reads no campaign files, so a victory counts even if they cannot be loaded.
    pub fn record_result(
        &mut self,
        deployment: &Deployment,
        battle: &Battle,
        session_id: &str,
    ) -> bool {
        let outcome = battle.get_outcome();
        if !outcome.is_some_and(Outcome::keeps_results) || !self.accepts_victory(deployment) {
            return false;
        }
        self.end_shop_visit();
        let is_first_victory = outcome == Some(Outcome::Victory)
            && !self.completed_levels.contains_key(&deployment.chapter_id);
        self.last_reward_item_ids = match outcome {
            Some(Outcome::Victory) => self.record_completion(deployment, battle),
            _ => Vec::new(),
        };
        let mut party_after_battle =
            deployment.party.clone().with_battle_result(battle, self.revives_dead);
        // Playing a level again must not change the route, or repeat an increment.
        if is_first_victory {
            party_after_battle.store_campaign_vars(battle);
        }
        self.party =
            party_after_battle.merge_camp_changes(&deployment.party, &self.party, battle.data());
        self.party.epoch = session_id.into();
        self.party.inventory.extend(self.last_reward_item_ids.iter().cloned());
        true
    }

    /// Updates the level's [`LevelCompletion`]. Returns the ids of the challenge's reward items if
    /// `battle` is the first to meet it.
    fn record_completion(&mut self, deployment: &Deployment, battle: &Battle) -> Vec<String> {
        let completion =
            self.completed_levels.entry(deployment.chapter_id.clone()).or_insert_with(|| {
                LevelCompletion {
                    best_turn_count: u32::MAX,
                    party_before: deployment.party.clone(),
                    joined_member_ids: (deployment.party.members.keys())
                        .filter(|id| !self.party.members.contains_key(*id))
                        .cloned()
                        .collect(),
                    ..LevelCompletion::default()
                }
            });
        completion.best_turn_count = completion.best_turn_count.min(battle.turn());

        let Some(challenge) = &battle.level().challenge else { return Vec::new() };
        if completion.is_challenge_met || !battle.is_challenge_met() {
            return Vec::new();
        }
        completion.is_challenge_met = true;
        completion.victory_count_before_challenge = deployment.party.victory_count;
        challenge.reward_items.iter().map(|&item| format_item_id(battle.data(), item)).collect()
    }

    /// Lists the file names of the levels whose first victory is not earlier than that of the level
    /// at `chapter_index`, in the order of those victories. If that level is not won, the next won
    /// one in `campaign` replaces it.
    pub fn list_victories_since(&self, campaign: &Campaign, chapter_index: usize) -> Vec<String> {
        let mut chapters = campaign.chapters.iter().skip(chapter_index);
        let first = chapters.find(|chapter| self.completed_levels.contains_key(&chapter.id));
        let victories = self.list_victories(campaign).into_iter();
        victories.skip_while(|id| Some(*id) != first.map(|chapter| &chapter.id)).cloned().collect()
    }

    /// Lists the file names of the won levels, in the order of their first victories.
    pub fn list_victories(&self, campaign: &Campaign) -> Vec<&String> {
        let mut ids: Vec<_> = self.completed_levels.keys().collect();
        ids.sort_by_cached_key(|&id| {
            (self.completed_levels[id].party_before.victory_count, campaign.find_chapter_index(id))
        });
        ids
    }

    /// Removes the completions of [`Self::list_victories_since`], and restores the party from before
    /// the first of them. `epoch` must be a new unique id.
    pub fn revert_to_level(&mut self, campaign: &Campaign, chapter_index: usize, epoch: &str) {
        let removed_completions: Vec<_> =
            (self.list_victories_since(campaign, chapter_index).iter())
                .filter_map(|id| self.completed_levels.remove(id))
                .collect();
        let Some(LevelCompletion { mut party_before, joined_member_ids, .. }) =
            removed_completions.into_iter().next()
        else {
            return;
        };
        self.end_shop_visit();
        // The restored party lacks any reward that was won later, so that challenge can be met again.
        for completion in self.completed_levels.values_mut() {
            if completion.victory_count_before_challenge >= party_before.victory_count {
                completion.is_challenge_met = false;
            }
        }
        // The snapshot includes the members that joined with that battle.
        party_before.members.retain(|id, _| !joined_member_ids.contains(id));
        self.restore_party(party_before, epoch);
    }

    /// Removes every victory and scene, and the party. The options stay. `epoch` must be a new
    /// unique id.
    pub fn start_over(&mut self, epoch: &str) {
        self.end_shop_visit();
        self.completed_levels.clear();
        self.restore_party(Party::default(), epoch);
    }

    /// Replaces the party with the earlier `party`, and removes the scenes that it does not include.
    fn restore_party(&mut self, party: Party, epoch: &str) {
        self.journal.truncate(party.scene_count);
        // The count keeps increasing, so that no save from the abandoned branch counts.
        let victory_count = self.party.victory_count.saturating_add(1);
        self.party = Party { victory_count, epoch: epoch.into(), ..party };
    }
}
