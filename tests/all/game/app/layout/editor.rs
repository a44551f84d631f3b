//! The editor's tabs and dialogs.

use std::fs;

use sortie::game::{DocumentSource, OpenRequest};

use super::LayoutTest;
use crate::cli::create_temp_directory;
use crate::game::app::TestStore;

const SHIPPED_LEVEL: &str = include_str!("../../../../../levels/03_the_wood.ron");

fn open_editor(store: &TestStore, directory: &tempfile::TempDir) -> LayoutTest {
    let source = DocumentSource::Path(directory.path().join("a.ron"));
    LayoutTest::start(store, Some(OpenRequest::Document(source)))
}

#[test]
fn the_tabs_fit() {
    let directory = create_temp_directory(&[("a.ron", SHIPPED_LEVEL)]);
    let mut test = open_editor(&TestStore::new(), &directory);
    for tab in ["Terrain", "Places", "Level", "Test", "Units"] {
        test.press_buttons(&[tab]).inspect_screen(tab);
    }
    test.press_buttons(&["reeve"]).inspect_screen("an entry's form");
    test.assert_no_faults();
}

#[test]
fn the_dialogs_fit() {
    let store = TestStore::new();
    let directory = create_temp_directory(&[("a.ron", SHIPPED_LEVEL)]);
    let mut test = open_editor(&store, &directory);
    test.go_back().inspect_menu("leave").go_back();
    test.press_buttons(&["Help"]).inspect_menu("help").go_back();
    test.press_buttons(&["Findings"]).inspect_menu("findings").go_back();
    test.click_tile(5, 1).press_buttons(&["Units", "reeve"]);
    test.press_buttons(&["Id"]).inspect_menu("typing").go_back();
    test.press_buttons(&["Character"]).inspect_menu("characters").go_back();
    test.press_buttons(&["Orders", "Add a rule"]).inspect_menu("orders");
    test.press_buttons(&["Template"]).inspect_menu("choices").go_back().go_back();
    test.press_buttons(&["Leave"]).inspect_menu("unsaved").assert_no_faults();
    drop(test);

    fs::write(directory.path().join("a.ron"), crate::game::app::LEVEL).unwrap();
    let mut test = open_editor(&store, &directory);
    test.inspect_menu("overruled").go_back();
    test.press_buttons(&["Versions"]).inspect_menu("versions").go_back();
    test.press_buttons(&["Leave", "Level editor"]).inspect_menu("editor start");
    test.assert_no_faults();
}
