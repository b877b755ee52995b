"""What a player may reach, stated by hand. Every other route must refuse them.

The list is deliberately not derived from the views: a test that asked a view's decorator whether
the view is the GM's could never notice the wrong decorator.
"""

OPEN_TO_ANYONE = {
    "campaign:invite_cover",
    "campaign:join",
    "healthz",
    "login",
    "logout",
    "notifications:push_worker",
    "password_reset",
    "set_up",
}

FOR_ANY_ACCOUNT = {
    "campaign:create",
    "campaign:home",
    "notifications:device",
    "notifications:push_renewal",
    "notifications:test_push",
    "notifications:turn_off_push",
    "notifications:turn_on_push",
    "password_change",
    "transfer:archive_progress",
    "transfer:import_archive",
}

FOR_PLAYERS = {
    # Campaign
    "campaign:calendar",
    "campaign:end_preview",
    "campaign:leave",
    "campaign:cover",
    "campaign:mark_read",
    "campaign:settings",
    # Characters
    "characters:add_counter",
    "characters:ask_to_play",
    "characters:change_counters",
    "characters:copy",
    "characters:counters",
    "characters:counters_of",
    "characters:create",
    "characters:edit",
    "characters:edit_counter",
    "characters:ledger",
    "characters:list",
    "characters:own_sheet",
    "characters:plan",
    "characters:preview_plan",
    "characters:propose_skill",
    "characters:remove_counter",
    "characters:retire",
    "characters:rules",
    "characters:export_game",
    "characters:set_status",
    "characters:sheet",
    "characters:withdraw",
    # Rolls and history
    "rolls:action",
    "rolls:answer_call",
    "rolls:check",
    "rolls:dice",
    "rolls:dismiss_notice",
    "rolls:export_history",
    "rolls:history",
    "rolls:improve",
    "rolls:odds",
    "rolls:push",
    "rolls:untrained",
    "rolls:recap",
    "rolls:roll",
    "rolls:sessions",
    "rolls:show_call",
    "rolls:statistics",
    # Knowledge
    "rolls:annotate",
    "rolls:entry",
    "rolls:examine",
    "rolls:journal",
    "rolls:offer",
    "rolls:research",
    "rolls:retell",
    # Story
    "story:character_notes",
    "story:chronicle",
    "story:complete",
    "story:notes",
    "story:page",
    "story:pages",
    "story:people",
    "story:person",
    "story:picture",
    "story:portrait",
    "story:search",
    # The Table
    "table:log",
    "table:table",
    # Imports and exports
    "transfer:export_chronicle",
    "transfer:export_journal",
    "transfer:export_sheet",
    "transfer:export_sheets",
    "transfer:export_skills",
    "transfer:import_sheet",
}

REACHABLE = OPEN_TO_ANYONE | FOR_ANY_ACCOUNT | FOR_PLAYERS
