//! The "How to play" dialog.

mod tips;

use std::sync::Arc;

use bevy::prelude::*;

use super::build_scroll_area;
use crate::content::{load_level, shipped};
use crate::game::assets::SpriteCell;
use crate::game::battle::BattlePlayback;
use crate::game::input::{InputAction, InputDevice, KEY_BINDINGS, get_direction};
use crate::game::state::UserSettings;
use crate::game::ui::widgets::{
    body_text, caption, column, dialog, dialog_header, icon, rich_text, row, section,
};
use crate::game::ui::{DialogStack, Element, Layout, UnhandledAction, View, ViewAppExt, theme};
use crate::rules::Level;
use crate::storage::settings::Settings;
use tips::{Tip, list_tips};

/// In landscape orientation.
const CONTROLS_WIDTH: f32 = 290.0;
const CONTROL_NAME_WIDTH: f32 = 92.0;

const STATS_TIP: &str = "Atk against Def, and Mag against Res, set damage. Skl against Rea sets the odds to hit. A lead in Agi earns more actions.";

/// The name and the effect of each control that cannot be rebound.
type FixedControls = &'static [(&'static str, &'static str)];

const MOUSE_CONTROLS: FixedControls = &[
    ("Click", "Select, confirm"),
    ("Right-click", "Back"),
    ("Drag the map", "Pan"),
    ("Wheel", "Zoom"),
];
const TOUCH_CONTROLS: FixedControls = &[
    ("Tap", "Select, preview"),
    ("Tap again", "Confirm"),
    ("Drag the map", "Pan"),
    ("Pinch", "Zoom"),
];
const GAMEPAD_CONTROLS: FixedControls =
    &[("D-pad, left stick", "Move the cursor"), ("Right stick", "Pan, scroll")];

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_help_dialog).add_observer(open_help_dialog);
}

/// Explains the rules, and the controls of the current input device.
pub struct HelpDialog;

impl View for HelpDialog {}

fn open_help_dialog(action: On<UnhandledAction>, mut dialogs: ResMut<DialogStack>) {
    if action.0 == InputAction::Help {
        dialogs.open(HelpDialog);
    }
}

fn build_help_dialog(
    _: InRef<HelpDialog>,
    settings: Res<UserSettings>,
    device: Res<InputDevice>,
    layout: Res<Layout>,
    playback: Option<Res<BattlePlayback>>,
    mut shipped_level: Local<Option<Arc<Level>>>,
) -> Element {
    if playback.is_none() && shipped_level.is_none() {
        *shipped_level = load_first_shipped_level();
    }
    let level = playback.as_ref().map(|playback| playback.battle().level());
    let level = level.or(shipped_level.as_ref());
    let tips = list_tips(&settings, *device, level.map(|level| &level.data));
    let tips = column(10.0).children(tips.into_iter().map(build_tip)).child(caption(STATS_TIP));

    let controls = build_controls(&settings, *device);
    let content = if layout.is_portrait() {
        column(14.0).children([tips, controls])
    } else {
        row(24.0)
            .style(|node| node.align_items = AlignItems::Start)
            .children([tips.grow(), controls.style(|node| node.width = px(CONTROLS_WIDTH))])
    };
    dialog("help", 860.0, [dialog_header("How to play"), build_scroll_area(0.0).child(content)])
}

/// Outside a battle, the help describes the data of this level.
fn load_first_shipped_level() -> Option<Arc<Level>> {
    load_level(shipped::get_level_source(shipped::list_level_ids().first()?)).level
}

fn build_tip(Tip { icon_name, title, text }: Tip) -> Element {
    let text = column(0.0)
        .grow()
        .children([body_text(title).bold(), rich_text(&text, 14.0, theme::TEXT_MUTED)]);
    row(10.0).children([icon(SpriteCell::icon(icon_name), 28.0), text])
}

fn build_controls(settings: &Settings, device: InputDevice) -> Element {
    let (fixed_controls, button_device) = match device {
        InputDevice::Touch => (TOUCH_CONTROLS, InputDevice::Touch),
        InputDevice::Gamepad => (GAMEPAD_CONTROLS, InputDevice::Gamepad),
        InputDevice::Keyboard => (&[][..], InputDevice::Keyboard),
        InputDevice::Mouse => (MOUSE_CONTROLS, InputDevice::Keyboard),
    };
    let fixed_rows = fixed_controls.iter().map(|(name, effect)| build_control_row(name, effect));
    let direction_row = (device == InputDevice::Keyboard).then(|| {
        let names: Vec<_> = KEY_BINDINGS
            .iter()
            .filter(|binding| get_direction(binding.action).is_some())
            .filter_map(|binding| device.get_control_name(settings, binding.action))
            .collect();
        build_control_row(&names.join(" "), "Move the cursor")
    });
    let bindings = KEY_BINDINGS.iter().filter(|binding| is_listed(binding.action));
    let binding_rows = bindings.filter_map(|binding| {
        let name = button_device.get_control_name(settings, binding.action)?;
        Some(build_control_row(&name, binding.label))
    });

    section("Controls")
        .style(|node| node.row_gap = px(3))
        .children(fixed_rows)
        .children(direction_row)
        .children(binding_rows)
}

/// The directions share one row, and the actions for designers and replays have none.
fn is_listed(action: InputAction) -> bool {
    use InputAction::{Play, Redo, Restart, Simulate, Test};
    get_direction(action).is_none() && !matches!(action, Test | Restart | Redo | Play | Simulate)
}

fn build_control_row(name: &str, effect: &str) -> Element {
    row(12.0).children([
        caption(name).color(theme::GOLD).style(|node| node.width = px(CONTROL_NAME_WIDTH)),
        caption(effect).grow(),
    ])
}
