//! A campaign's own title screen.

use std::fs;

use super::{CAMPAIGN, TestStore, create_campaign_directory};

#[test]
fn a_campaign_with_a_title_opens_on_its_own_title_screen() {
    let directory = create_campaign_directory();
    let path = directory.path().join("tale");
    let campaign = CAMPAIGN.replacen('(', r#"(art: (title: "title.png"), "#, 1);
    fs::write(path.join("campaign.ron"), campaign).unwrap();
    fs::write(path.join("title.png"), include_bytes!("../../../../assets/sheets/logo.png"))
        .unwrap();

    let store = TestStore::new();
    let mut game = store.open_game(path);
    game.expect_menu("title").expect_text("Tale");
    assert!(!game.has_button("Campaign"));
    game.press_buttons(&["Play", "Begin"]).expect_menu("camp");
    game.press_buttons(&["Leave", "Other games"]);
    assert!(game.has_button("Campaign") && !game.has_button("Play"));
    game.press_buttons(&["Tale", "Leave", "Play"]).expect_menu("camp");
}
