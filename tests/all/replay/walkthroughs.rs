//! Stored commands win each shipped level, and each route of the campaign. After changing a level or
//! the data, update them: `cargo run --release --no-default-features --example record_walkthroughs`.

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::Path;

use serde::de::DeserializeOwned;
use sortie::content::story::SceneKind;
use sortie::content::{Campaign, CampaignOrigin};
use sortie::replay::{RouteWalkthrough, Walkthrough};
use sortie::rules::{Level, Outcome, PendingStep};

use crate::support::{get_repository_root, list_files};

fn load_shipped_campaign() -> Campaign {
    let (campaign, _) = CampaignOrigin::Shipped.load();
    campaign.unwrap()
}

fn read_file<T: DeserializeOwned>(path: &Path) -> T {
    let text = read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    ron::from_str(&text).unwrap()
}

#[test]
fn each_level_is_won_with_its_own_party() {
    let directory = get_repository_root().join("tests/walkthroughs/alone");
    for chapter in &load_shipped_campaign().chapters {
        let walkthrough: Walkthrough = read_file(&directory.join(&chapter.id));
        let result = walkthrough.replay(chapter, Level::clone(&chapter.level));
        let pending_step = result.map(|battle| battle.get_pending_step());
        assert_eq!(pending_step, Ok(PendingStep::Finished(Outcome::Victory)), "{}", chapter.id);
    }
}

#[test]
fn one_party_wins_each_route_and_the_routes_cover_every_level_and_ending() {
    let campaign = load_shipped_campaign();
    let endings = campaign.scenes().iter().filter(|scene| scene.kind == SceneKind::Ending);
    let level_ids = campaign.chapters.iter().map(|chapter| &chapter.id);
    let mut uncovered_ids: BTreeSet<_> = level_ids.chain(endings.map(|scene| &scene.id)).collect();
    for path in list_files("tests/walkthroughs/routes", "ron") {
        let result = read_file::<RouteWalkthrough>(&path).replay(&campaign);
        let progress = result.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        assert!(progress.is_complete(&campaign));
        let last_level = progress.get_last_unlocked_level(&campaign);
        let leader = last_level.entries.find(|entry| entry.is_leader).unwrap();
        assert!(progress.party.create_character(last_level, leader).unwrap().level() > 10);
        assert!(progress.party.get_money() > 1_000);

        let scene_ids = progress.journal.iter().map(|record| &record.id);
        for id in progress.completed_levels.keys().chain(scene_ids) {
            uncovered_ids.remove(id);
        }
    }
    assert_eq!(uncovered_ids, BTreeSet::new());
}
