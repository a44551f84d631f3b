//! Reads the input as settings, a bestiary, an archive, and progress in the shipped campaign.
#![no_main]

use std::io;
use std::sync::{Arc, LazyLock};

use sortie::campaign::{CampaignProgress, Destination, InventoryCommand, Trade};
use sortie::content::{Campaign, CampaignOrigin};
use sortie::rules::Battle;
use sortie::storage::{SaveRepository, Store};

static CAMPAIGN: LazyLock<Campaign> = LazyLock::new(|| CampaignOrigin::Shipped.load().0.unwrap());

/// A store in which every file has this content, and which ignores writes.
struct ConstantStore(Vec<u8>);

impl Store for ConstantStore {
    fn list_names(&self) -> io::Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn read(&self, _: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(self.0.clone()))
    }

    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn remove(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn format_display_path(&self, name: &str) -> String {
        name.into()
    }
}

/// Tries each kind of inventory command with the shop's items and the party's members.
fn apply_inventory_commands(progress: &mut CampaignProgress) {
    let level = progress.get_last_unlocked_level(&CAMPAIGN);
    let (slot, _) = level.data.slots.iter().next().unwrap();
    let shop_items = progress.list_shop_items(&CAMPAIGN);
    for (item, (member, _)) in shop_items.into_iter().zip(progress.party.list_member_entries(level))
    {
        let trades = [
            Trade::Refund(item, member),
            Trade::Buy(item, Destination::Slot(member, slot)),
            Trade::Sell(item),
            Trade::BuyBack(item),
            Trade::Buy(item, Destination::PartyInventory),
        ];
        for trade in trades {
            _ = progress.apply_trade(level, trade);
        }
        let commands = [
            InventoryCommand::GiveToMember(member, item),
            InventoryCommand::TakeFromMember(member, item),
            InventoryCommand::Equip(member, slot, Some(item)),
        ];
        for command in commands {
            if let Ok(party) = progress.preview_command(level, command) {
                progress.party = party;
            }
        }
    }
}

/// Deploys the party in the last unlocked level, and plays one turn.
fn play_last_unlocked_level(progress: &CampaignProgress) {
    let deployment =
        progress.create_deployment(&CAMPAIGN, progress.get_last_unlocked_index(&CAMPAIGN));
    if let Ok(level) = deployment.apply_to_level(progress.get_last_unlocked_level(&CAMPAIGN)) {
        let battle = Battle::new(level.into(), 1);
        deployment.party.with_battle_result(&battle, false);
        sortie_fuzz::play_battle(battle.with_turn_limit(1));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let repository = SaveRepository(Arc::new(ConstantStore(bytes.into())));
    let _ = repository.read_settings();
    let _ = repository.read_bestiary();
    let _ = repository.import_archive("any", bytes);
    let Ok(Some(mut progress)) = repository.read_progress("any") else { return };
    progress.add_new_members(&CAMPAIGN);
    apply_inventory_commands(&mut progress);
    play_last_unlocked_level(&progress);
    progress.revert_to_level(&CAMPAIGN, 0, "next");
});
