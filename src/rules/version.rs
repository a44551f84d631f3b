//! Versions of the rules, for replaying old saves.
//!
//! A format 1 save contains only commands, so its migration must replay them under the rules that
//! they were played with. When a code change alters a result, add a [`RuleChange`] here, and keep
//! the previous behaviour for when `has_rule` returns false. Don't compare versions directly.

use serde::{Deserialize, Serialize};

/// The version of the rules that a battle runs under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RulesVersion {
    /// Set only by the format 1 migration, until it reaches the saved position.
    Format1,
    #[default]
    Current,
}

/// A rule that applies in [`RulesVersion::Current`] and not in [`RulesVersion::Format1`].
#[derive(Clone, Copy)]
pub(super) enum RuleChange {
    // Movement AI.
    ImmuneEnemiesRankLast,
    BlockedUnitsReroute,
    LeaderTargetFallsBack,
    FollowersSkipFollowers,
    SplashCountsAsAttack,
    ObstaclesFollowOrders,
    // Outcomes.
    RoutWaitsForEnemies,
    UnwinnableBattleIsLost,
    RecruitsCountAsDefeated,
    SurviveIsTestedBeforeNextTurn,
    ExpiredSummonsDoNotEscape,
    ScriptedWinOverridesDefeat,
    // Movement.
    SpawnsNeedPassableTerrain,
    EntersFiresOnCrossing,
    WarpIgnoresOwnTile,
    FogAllowsFullMovement,
    // Status effects and skills.
    StatusesLastWholeTurns,
    StatusesCanBeRenewed,
    AreaHitsAllEnemies,
    RowsTestTheirTarget,
    AnyWeaponCanAttack,
    // Units and rewards.
    IndirectKillsHaveKiller,
    CarriedItemsSurvive,
    SideChangeResetsAllegiance,
    MoneyIsNonNegative,
    PromotionKeepsStats,
    InventoryOverflowIsStored,
    ExperienceNeedsEffect,
    EquipmentChangeKeepsPools,
}
