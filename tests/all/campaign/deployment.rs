//! Which members deploy, and on which tiles.

use sortie::campaign::{Deployment, DeploymentError};
use sortie::rules::{Pos, Presence};

use super::{CampaignFixture, ChapterFixture};
use crate::support::find_unit;

const CHAPTER_WITH_RESERVE: ChapterFixture =
    ChapterFixture::with_party(r#"(id: "page", character: "hero", reserve: true)"#);
const MEMBER_IDS: [&str; 3] = ["hero", "squire", "page"];
const FIRST_TILE: Option<Pos> = Some(Pos::new(0, 0));
const SECOND_TILE: Option<Pos> = Some(Pos::new(7, 0));
const SPARE_TILE: Option<Pos> = Some(Pos::new(0, 1));

fn get_positions(deployment: &Deployment) -> [Option<Pos>; 3] {
    MEMBER_IDS.map(|id| deployment.get_position(id))
}

#[test]
fn an_invalid_placement_leaves_the_lineup_unchanged() {
    let fixture = CampaignFixture::with_first_chapter(CHAPTER_WITH_RESERVE);
    let mut deployment = fixture.create_deployment(0);
    let cases = [
        ("hero", None, DeploymentError::LeaderMissing),
        ("page", FIRST_TILE, DeploymentError::LeaderMissing),
        ("page", SPARE_TILE, DeploymentError::TooManyMembers),
        ("squire", Some(Pos::new(6, 0)), DeploymentError::InvalidTile),
    ];
    for (member_id, destination, expected_error) in cases {
        let result = deployment.place_member(fixture.get_level(0), member_id, destination);
        assert_eq!(result, Err(expected_error));
        assert_eq!(get_positions(&deployment), [FIRST_TILE, SECOND_TILE, None]);
    }
}

#[test]
fn placing_a_member_on_an_occupied_tile_swaps_the_two() {
    let fixture = CampaignFixture::with_first_chapter(CHAPTER_WITH_RESERVE);
    let mut deployment = fixture.create_deployment(0);
    let steps = [
        ("hero", FIRST_TILE, [FIRST_TILE, SECOND_TILE, None]),
        ("hero", SECOND_TILE, [SECOND_TILE, FIRST_TILE, None]),
        ("page", FIRST_TILE, [SECOND_TILE, None, FIRST_TILE]),
        ("page", None, [SECOND_TILE, None, None]),
        ("page", SPARE_TILE, [SECOND_TILE, None, SPARE_TILE]),
    ];
    for (member_id, destination, expected) in steps {
        deployment.place_member(fixture.get_level(0), member_id, destination).unwrap();
        assert_eq!(get_positions(&deployment), expected);
    }

    let battle = fixture.create_battle(&deployment);
    let [hero, squire, page] = MEMBER_IDS.map(|id| battle.get_unit(find_unit(&battle, id)));
    assert_eq!(Some(hero.pos), SECOND_TILE);
    assert_eq!(squire.presence, Presence::Reserve);
    assert_eq!(Some(page.pos), SPARE_TILE);
}

#[test]
fn a_reserve_takes_the_tile_of_a_dead_member() {
    let mut fixture = CampaignFixture::with_first_chapter(CHAPTER_WITH_RESERVE);
    fixture.progress.party.members.remove("squire");
    fixture.progress.party.dead_member_ids.insert("squire".into());
    assert_eq!(get_positions(&fixture.create_deployment(0)), [FIRST_TILE, None, SECOND_TILE]);
}

#[test]
fn a_member_left_in_reserve_stays_in_the_party() {
    let mut fixture = CampaignFixture::with_first_chapter(CHAPTER_WITH_RESERVE);
    fixture.progress.revives_dead = false;
    fixture.win_level(0);
    assert_eq!(fixture.list_member_ids(), ["hero", "page", "squire"]);
}

#[test]
fn a_member_that_must_deploy_can_move_but_not_leave() {
    let party = r#"(id: "page", character: "hero", at: [(7, 1)], must_deploy: true),
        (id: "cook", character: "hero", reserve: true)"#;
    let fixture = CampaignFixture::with_first_chapter(ChapterFixture::with_party(party));
    let mut deployment = fixture.create_deployment(0);
    let steps = [
        ("page", None, Err(DeploymentError::RequiredMemberMissing)),
        ("page", SPARE_TILE, Ok(())),
        ("cook", SPARE_TILE, Err(DeploymentError::RequiredMemberMissing)),
    ];
    for (member_id, destination, expected) in steps {
        assert_eq!(deployment.place_member(fixture.get_level(0), member_id, destination), expected);
    }
}
