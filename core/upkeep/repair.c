#include "core/upkeep/repair.h"

cairn_status repair_run_task(upkeep_repair *repair, const char *plan, buffer *spec,
                             cairn_error *error) {
    cairn_status status = spec->failed
                              ? OUT_OF_MEMORY(error)
                              : repair->run_task(repair->context, plan, buffer_bytes(spec), error);
    buffer_free(spec);
    return status;
}

static bool belongs_to_a_game(const char *key) {
    return strncmp(key, "kalah/", strlen("kalah/")) == 0 ||
           strncmp(key, "peg/", strlen("peg/")) == 0;
}

/* If the repair ends here, the next audit misses those of them that a table needs. */
static cairn_status delete_unreadable(upkeep_repair *repair, cairn_error *error) {
    const char *key;
    const json_t *finding;
    json_object_foreach(repair->audit->damage, key, finding) {
        damage_kind kind = audit_damage_of(repair->audit, key);
        if (kind != DAMAGE_CHECKSUM && kind != DAMAGE_MALFORMED)
            continue;
        edits_delete(&repair->edits, key);
        if (!belongs_to_a_game(key))
            LOG(repair->losses, "the record %s was deleted", key);
    }
    return edits_commit(&repair->edits, error);
}

static cairn_status repair_all(upkeep_repair *repair, cairn_error *error) {
    TRY(delete_unreadable(repair, error));
    TRY(repair_books(repair, error));
    TRY(repair_kalah_tables(repair, error));
    return repair_peg_tables(repair, error);
}

cairn_status upkeep_repair_all(upkeep_repair *repair, cairn_error *error) {
    upkeep_audit *audit = repair->audit;
    if (audit_found(audit, "", DAMAGE_INDEX))
        return FAIL(error, CAIRN_DAMAGED,
                    "the database's index is damaged, so writing to it could lose more; run `cairn "
                    "copy --salvage NEW` and then `cairn verify --repair --db NEW`");
    TRY(db_snapshot_open(repair->edits.database, &audit->snapshot, error));
    cairn_status status = repair_all(repair, error);
    db_snapshot_close(audit->snapshot);
    audit->snapshot = NULL;
    edits_free(&repair->edits);
    return status;
}
