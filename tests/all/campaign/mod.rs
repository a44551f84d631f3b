//! Tests of campaigns. The fixture plays three small levels through the same API as the game.

mod deployment;
mod durability;
mod inventory;
mod party;
mod party_merge;
mod persistence;
mod progress;
mod routes;
mod scenes;
mod shop;

use sortie::campaign::party::find_item;
use sortie::campaign::{
    CampaignProgress, Deployment, Destination, InventoryCommand, Trade, create_unique_id,
};
use sortie::content::{Campaign, CampaignOrigin};
use sortie::rules::character::CharacterProgress;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, CommandError, EntryId, ItemId, Level, Outcome, SlotId};
use sortie::simulation::BotPolicy;

use crate::cli::create_temp_directory;

const CAMPAIGN_TEXT: &str = r#"(name: "Tale", levels: [
    (file: "1.ron", shop: ["salve"]), (file: "2.ron", shop: ["blade"]), (file: "3.ron"),
])"#;
const DATA_FILES: [(&str, &str); 5] = [
    ("data/rules.ron", r#"(pack_size: 2, party_vars: { "gold": 30, "fame": 0 })"#),
    ("data/skills.ron", r#"{ "hit": (kind: Physical, power: 5, accuracy: 1000) }"#),
    (
        "data/classes.ron",
        r#"{ "foot": (stats: (hp: 20, mov: 3), growth: (def: To(1)), attack: "hit") }"#,
    ),
    (
        "data/items.ron",
        r#"{ "salve": (price: 20), "medal": (), "blade": (price: 50, tags: ["weapon"], bonus: (atk: 3)),
            "stick": (tags: ["weapon"]) }"#,
    ),
    (
        "data/characters.ron",
        r#"{ "hero": (class: "foot"), "squire": (class: "foot", equipment: { "hand": "stick" }),
            "rat": (class: "foot", stats: (hp: 1), experience: 60, reward: { "gold": 25 }, drops: { "salve": 100 }) }"#,
    ),
];

/// RON text to add to a level in which `hero` kills `rat` on the first turn. `squire` is behind a wall,
/// and takes no part.
#[derive(Clone, Copy)]
struct ChapterFixture<'a> {
    extra_party: &'a str,
    extra_palette: &'a str,
    extra_fields: &'a str,
}

const DEFAULT_CHAPTER: ChapterFixture =
    ChapterFixture { extra_party: "", extra_palette: "", extra_fields: "" };

impl<'a> ChapterFixture<'a> {
    const fn with_fields(extra_fields: &'a str) -> Self {
        Self { extra_fields, ..DEFAULT_CHAPTER }
    }

    const fn with_party(extra_party: &'a str) -> Self {
        Self { extra_party, ..DEFAULT_CHAPTER }
    }

    fn to_ron(self) -> String {
        let Self { extra_party, extra_palette, extra_fields } = self;
        format!(
            r#"(map: ["..#.....", "..#....."], spare_tiles: [(0, 1)],
            party: [(id: "hero", character: "hero", at: [(0, 0)], leader: true),
                (id: "squire", character: "squire", at: [(7, 0)]), {extra_party}],
            palette: [(id: "rat", character: "rat", at: [(1, 0)]), {extra_palette}], {extra_fields})"#
        )
    }
}

/// Formats an `events` field that runs `commands` at the start of the battle.
fn format_start_event(commands: &str) -> String {
    format!("events: [(on: Start, then: [{commands}])]")
}

struct CampaignFixture {
    campaign: Campaign,
    progress: CampaignProgress,
}

impl CampaignFixture {
    #[track_caller]
    fn new() -> Self {
        Self::with_first_chapter(DEFAULT_CHAPTER)
    }

    #[track_caller]
    fn with_first_chapter(chapter: ChapterFixture) -> Self {
        Self::with_chapters([chapter, DEFAULT_CHAPTER, DEFAULT_CHAPTER])
    }

    #[track_caller]
    fn with_chapters(chapters: [ChapterFixture; 3]) -> Self {
        Self::with_campaign(CAMPAIGN_TEXT, &chapters)
    }

    /// Writes `chapters` to `1.ron`, `2.ron` and so on.
    #[track_caller]
    fn with_campaign(campaign_text: &str, chapters: &[ChapterFixture]) -> Self {
        let levels: Vec<_> = (1..)
            .zip(chapters)
            .map(|(number, chapter)| (format!("{number}.ron"), chapter.to_ron()))
            .collect();
        let mut files = vec![("campaign.ron", campaign_text)];
        files.extend(levels.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let directory = create_temp_directory(&[&files[..], &DATA_FILES].concat());
        let (campaign, diagnostics) = CampaignOrigin::from_path(directory.path()).unwrap().load();
        assert_eq!(diagnostics.render(false), "");
        let campaign = campaign.unwrap();
        let mut progress = CampaignProgress::default();
        progress.add_new_members(&campaign);
        Self { campaign, progress }
    }

    fn get_level(&self, chapter_index: usize) -> &Level {
        &self.campaign.chapters[chapter_index].level
    }

    fn get_last_unlocked_level(&self) -> &Level {
        self.progress.get_last_unlocked_level(&self.campaign)
    }

    fn get_next_level_index(&self) -> usize {
        self.progress.get_next_level_index(&self.campaign)
    }

    fn create_deployment(&self, chapter_index: usize) -> Deployment {
        self.progress.create_deployment(&self.campaign, chapter_index)
    }

    fn create_battle(&self, deployment: &Deployment) -> Battle {
        let chapter_index = self.campaign.find_chapter_index(&deployment.chapter_id).unwrap();
        let level = deployment.apply_to_level(self.get_level(chapter_index)).unwrap();
        Battle::new(level.into(), 1).with_turn_limit(5)
    }

    /// Creates a battle of the level at `chapter_index`, with the default lineup.
    fn start_level(&self, chapter_index: usize) -> Battle {
        self.create_battle(&self.create_deployment(chapter_index))
    }

    /// Wins a battle without recording the victory.
    #[track_caller]
    fn play_to_victory(&self, deployment: &Deployment) -> Battle {
        let mut battle = self.create_battle(deployment);
        let outcome =
            BotPolicy::Careless.play_battle(&mut battle, &mut PathCache::default(), &mut |_| {});
        assert_eq!(outcome, Outcome::Victory);
        battle
    }

    /// Wins the level at `chapter_index`, records the victory, and returns the challenge's reward.
    #[track_caller]
    fn win_level(&mut self, chapter_index: usize) -> Vec<ItemId> {
        let deployment = self.create_deployment(chapter_index);
        assert!(self.record_result(&deployment, &self.play_to_victory(&deployment)));
        self.progress.last_reward_item_ids.iter().map(|id| self.find_item(id)).collect()
    }

    fn record_result(&mut self, deployment: &Deployment, battle: &Battle) -> bool {
        let is_accepted = self.progress.record_result(deployment, battle, &create_unique_id());
        self.progress.add_new_members(&self.campaign);
        is_accepted
    }

    #[track_caller]
    fn finish_scene(&mut self, scene_id: &str, answers: &[u8]) {
        let scene_index = self.campaign.find_scene_index(scene_id).unwrap();
        self.progress.finish_scene(&self.campaign, scene_index, answers).unwrap();
    }

    fn revert_to_level(&mut self, chapter_index: usize) {
        self.progress.revert_to_level(&self.campaign, chapter_index, "reverted");
    }

    fn apply_command(&mut self, command: InventoryCommand) -> Result<(), CommandError> {
        self.progress.party =
            self.progress.preview_command(self.get_last_unlocked_level(), command)?;
        Ok(())
    }

    fn apply_trade(&mut self, trade: Trade) -> Result<(), CommandError> {
        let level = self.progress.get_last_unlocked_level(&self.campaign);
        self.progress.apply_trade(level, trade)
    }

    /// Buys `item` for the party's inventory, and leaves the shop.
    fn buy_item(&mut self, item: ItemId) -> Result<(), CommandError> {
        self.apply_trade(Trade::Buy(item, Destination::PartyInventory))?;
        self.progress.end_shop_visit();
        Ok(())
    }

    fn find_item(&self, id: &str) -> ItemId {
        find_item(&self.get_last_unlocked_level().data, id).unwrap()
    }

    fn find_entry(&self, id: &str) -> EntryId {
        self.get_last_unlocked_level().entries.find(|entry| entry.id == id).unwrap()
    }

    fn find_slot(&self, id: &str) -> SlotId {
        self.get_last_unlocked_level().data.slots.find(|slot| slot.label.id == id).unwrap()
    }

    fn get_member(&self, id: &str) -> CharacterProgress {
        let level = self.get_last_unlocked_level();
        self.progress.party.create_character(level, self.find_entry(id)).unwrap().progress
    }

    fn list_member_ids(&self) -> Vec<&String> {
        self.progress.party.members.keys().collect()
    }

    fn get_inventory(&self) -> &[String] {
        &self.progress.party.inventory
    }

    fn get_money(&self) -> i32 {
        self.progress.party.get_money()
    }
}
