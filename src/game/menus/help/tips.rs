//! The help's short explanations, worded for an input device.

use crate::describe::capitalize;
use crate::game::input::{InputAction, InputDevice};
use crate::rules::data::Database;
use crate::storage::settings::Settings;

pub struct Tip {
    pub icon_name: &'static str,
    pub title: &'static str,
    pub text: String,
}

/// The sentences that differ between devices.
struct DeviceWording {
    movement: String,
    action: String,
    inspection: &'static str,
}

fn get_device_wording(settings: &Settings, device: InputDevice) -> DeviceWording {
    let get_name = |action| device.get_control_name(settings, action).unwrap_or_default();
    match device {
        InputDevice::Mouse => DeviceWording {
            movement: "Click a unit. Point at a blue tile to preview it, and click to go.".into(),
            action:
                "Drag a unit onto its target. Or click the unit, the target, and the target again."
                    .into(),
            inspection: "Point at a foe",
        },
        InputDevice::Touch => DeviceWording {
            movement: "Tap a unit. Tap a blue tile to preview it, and again to go.".into(),
            action:
                "Drag a unit onto its target. Or tap the unit, the target, and the target again."
                    .into(),
            inspection: "Tap a foe",
        },
        InputDevice::Keyboard | InputDevice::Gamepad => {
            let confirm = get_name(InputAction::Confirm);
            let next = get_name(InputAction::Next);
            DeviceWording {
                movement: format!(
                    "{next} selects a unit. Put the cursor on a blue tile to preview it, and press \
                     {confirm} to go."
                ),
                action: format!(
                    "Press {confirm} on the unit, on its target, and once more. {next} changes the \
                     skill."
                ),
                inspection: "Put the cursor on a foe",
            }
        }
    }
}

/// Lists the tips for `device`. The last describes the style advantages of `data`, if it has any.
pub fn list_tips(settings: &Settings, device: InputDevice, data: Option<&Database>) -> Vec<Tip> {
    let DeviceWording { movement, action, inspection } = get_device_wording(settings, device);
    // A mouse comes with a keyboard.
    let key_device = if device == InputDevice::Mouse { InputDevice::Keyboard } else { device };
    let format_control = |button: &str, action| match key_device.get_control_name(settings, action)
    {
        Some(key) => format!("*{button}* ({key})"),
        None if device == InputDevice::Gamepad => format!("*{button}* (through the menu)"),
        None => format!("*{button}*"),
    };
    let foresight = format_control("Foresight", InputAction::Foresight);
    let undo = format_control("Undo", InputAction::Undo);
    let rewind = format_control("Rewind", InputAction::Rewind);
    let log = format_control("Log", InputAction::Log);

    let tips = [
        (
            "eye",
            "See what is coming",
            format!(
                "Arrows show what the enemy would do if your turn ended now. {foresight} hides them."
            ),
        ),
        ("boot", "Move", movement),
        ("sword", "Attack, heal or help", action),
        (
            "target",
            "Read their orders",
            format!("A foe follows the first order that it can. {inspection} to read them."),
        ),
        (
            "counter",
            "Duels",
            "Both sides strike, if they can reach. The badge on your unit is its reply.".into(),
        ),
        (
            "hourglass",
            "Take it back",
            format!(
                "{undo} is free until someone strikes or heals. {rewind} goes further, a few times \
                 a battle. {log} lists what has happened."
            ),
        ),
    ];
    let triangle = data.and_then(format_style_advantages).map(|text| ("axe", "Weapons", text));
    tips.into_iter()
        .chain(triangle)
        .map(|(icon_name, title, text)| Tip { icon_name, title, text })
        .collect()
}

/// Returns `None` if no style beats another.
fn format_style_advantages(data: &Database) -> Option<String> {
    let rules = &data.rules;
    let pairs: Vec<_> = rules
        .style_advantages
        .iter()
        .map(|&(winner, loser)| format!("{} beats {}", data.styles[winner], data.styles[loser]))
        .collect();
    (!pairs.is_empty()).then(|| {
        format!(
            "{}. The winner gets {:+} damage and {:+}% to hit, and the loser the opposite.",
            capitalize(&pairs.join(", ")),
            rules.advantage_power,
            rules.advantage_hit,
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join_tips(device: InputDevice) -> String {
        list_tips(&Settings::default(), device, None).into_iter().map(|tip| tip.text).collect()
    }

    #[test]
    fn the_tips_name_only_the_controls_of_the_device() {
        let phrases = [
            (InputDevice::Mouse, "Click a unit"),
            (InputDevice::Touch, "Tap a unit"),
            (InputDevice::Keyboard, "Press Enter"),
            (InputDevice::Gamepad, "Press A"),
        ];
        for (device, _) in phrases {
            let text = join_tips(device);
            for (owner, phrase) in phrases {
                assert_eq!(text.contains(phrase), owner == device, "`{phrase}` in: {text}");
            }
        }
        assert!(!join_tips(InputDevice::Touch).contains('('));
    }
}
