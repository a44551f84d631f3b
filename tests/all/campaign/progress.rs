//! Which victories count, challenge rewards, and reverting to an earlier level.

use super::{CampaignFixture, ChapterFixture};

/// Its challenge requires level 2, which `hero` reaches in the second victory.
const CHALLENGE_CHAPTER: ChapterFixture = ChapterFixture::with_fields(
    r#"challenge: (description: "Grow.", when: [Level(Unit("hero"), AtLeast(2))], prize: ["medal"])"#,
);

fn is_first_challenge_met(fixture: &CampaignFixture) -> bool {
    fixture.progress.completed_levels["1.ron"].is_challenge_met
}

#[test]
fn levels_unlock_in_order_and_a_completed_one_can_be_replayed() {
    let mut fixture = CampaignFixture::new();
    for (chapter_index, expected_next_index, expected_money) in
        [(0, 1, 55), (0, 1, 80), (1, 2, 105), (2, 3, 130), (1, 3, 155)]
    {
        fixture.win_level(chapter_index);
        assert_eq!(fixture.get_next_level_index(), expected_next_index);
        assert_eq!(fixture.get_money(), expected_money);
    }
    assert_eq!(fixture.progress.completed_levels["1.ron"].best_turn_count, 1);
}

#[test]
fn a_challenge_gives_its_reward_once() {
    let mut fixture = CampaignFixture::with_first_chapter(CHALLENGE_CHAPTER);
    for (expected_reward_count, expected_is_met) in [(0, false), (1, true), (0, true)] {
        assert_eq!(fixture.win_level(0).len(), expected_reward_count);
        assert_eq!(is_first_challenge_met(&fixture), expected_is_met);
    }
    assert_eq!(fixture.get_inventory().iter().filter(|item| *item == "medal").count(), 1);
}

#[test]
fn an_unfinished_battle_does_not_count() {
    let mut fixture = CampaignFixture::new();
    let initial_progress = fixture.progress.clone();
    let deployment = fixture.create_deployment(0);
    assert!(!fixture.record_result(&deployment, &fixture.create_battle(&deployment)));
    assert_eq!(fixture.progress, initial_progress);
}

#[test]
fn a_victory_with_another_progress_key_does_not_count() {
    let mut fixture = CampaignFixture::new();
    let initial_progress = fixture.progress.clone();
    let deployment =
        fixture.progress.clone().with_key("Another").create_deployment(&fixture.campaign, 0);
    assert!(!fixture.record_result(&deployment, &fixture.play_to_victory(&deployment)));
    assert_eq!(fixture.progress, initial_progress);
}

#[test]
fn a_battle_that_began_before_the_latest_victory_does_not_count() {
    let mut fixture = CampaignFixture::new();
    let stale_deployment = fixture.create_deployment(0);
    fixture.win_level(0);
    assert!(!fixture.record_result(&stale_deployment, &fixture.play_to_victory(&stale_deployment)));
    assert_eq!(fixture.get_money(), 55);
}

#[test]
fn reverting_undoes_that_level_and_all_later_ones() {
    let mut fixture = CampaignFixture::new();
    fixture.win_level(0);
    let expected_party = fixture.progress.party.clone();
    let earlier_deployment = fixture.create_deployment(1);
    fixture.win_level(1);
    fixture.win_level(2);
    let later_deployment = fixture.create_deployment(0);

    fixture.revert_to_level(1);
    assert_eq!(fixture.get_next_level_index(), 1);
    assert_eq!(fixture.progress.party.members, expected_party.members);
    assert_eq!(fixture.progress.party.vars, expected_party.vars);
    assert!(!fixture.progress.accepts_victory(&earlier_deployment));
    assert!(!fixture.progress.accepts_victory(&later_deployment));

    fixture.win_level(1);
    assert_eq!(fixture.get_next_level_index(), 2);
}

#[test]
fn a_reward_can_be_won_again_only_if_reverting_removed_it() {
    let mut fixture = CampaignFixture::with_first_chapter(CHALLENGE_CHAPTER);
    fixture.win_level(0);
    fixture.win_level(1);
    assert_eq!(fixture.win_level(0).len(), 1);
    fixture.revert_to_level(1);
    assert!(fixture.get_inventory().is_empty());
    assert!(!is_first_challenge_met(&fixture));
    assert_eq!(fixture.win_level(0).len(), 1);

    // This time the reward precedes the reverted level, so it is kept.
    fixture.win_level(1);
    fixture.revert_to_level(1);
    assert_eq!(fixture.win_level(0).len(), 0);
}
