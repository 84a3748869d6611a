/* cairn verify */
#include "core/upkeep/verify.h"
#include "cli/output.h"
#include "cli/task.h"
#include "cli/upkeep_progress.h"
#include "core/base/machine.h"
#include "core/base/units.h"
#include "core/upkeep/repair.h"

#define HOW_TO_FINISH "`cairn info` shows what is unfinished, and `cairn build` resumes it"

enum {
    MOST_LISTED = 100,
    MOST_REPAIRS = 3 /* a deep audit sees past a damaged block only once that is mended */
};

typedef struct {
    const cli *call;
    db *database;
    upkeep_progress progress;
    upkeep_audit audit;
    bool repairs;
    json_t *findings, *losses; /* of all the audits and repairs */
    size_t damaged;
    uint64_t jobs;
} verification;

static cairn_status read_options(verification *self, cairn_error *error) {
    const params *given = &self->call->options;
    upkeep_audit *audit = &self->audit;
    audit->seed = machine_random() >> 32;
    TRY(params_flag(given, "deep", &audit->deep, error));
    TRY(params_flag(given, "repair", &self->repairs, error));
    TRY(params_u64(given, "sample", 1, INT64_MAX, &audit->sample, error));
    TRY(params_u64(given, "seed", 0, INT64_MAX, &audit->seed, error));
    audit->deep |= audit->sample > 0;
    if (params_get(given, "seed") && !audit->sample)
        return FAIL(error, CAIRN_BAD_INPUT, "--seed chooses a sample; give --sample N too");
    if (audit->sample && self->repairs)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "a sample cannot show where a wrong value began; use --deep --repair without "
                    "--sample");
    return CAIRN_OK;
}

static size_t damage_left(const verification *self) {
    return json_object_size(self->audit.damage);
}

static cairn_status examine(verification *self, cairn_error *error) {
    cairn_status status = upkeep_verify(self->database, &self->audit, error);
    progress_clear(&self->progress.bar);
    TRY(status);
    self->damaged += damage_left(self);
    json_t *found =
        audit_findings_json(&self->audit, MOST_LISTED - json_array_size(self->findings));
    for (size_t i = 0; i < json_array_size(found) && !self->call->json; i++)
        puts(json_string_value(json_object_get(json_array_get(found, i), "message")));
    if (damage_left(self) > json_array_size(found) && !self->call->json)
        printf("and %s more\n", units_count(damage_left(self) - json_array_size(found)).text);
    fflush(stdout);
    status = json_array_extend(self->findings, found) == 0 ? CAIRN_OK : OUT_OF_MEMORY(error);
    json_decref(found);
    return status;
}

static cairn_status run_task(void *context, const char *plan, bytes spec, cairn_error *error) {
    verification *self = context;
    task_outcome outcome;
    cairn_status status = cli_run_task(self->call, self->database, plan, spec, &outcome, error);
    self->jobs += outcome.jobs;
    buffer_free(&outcome.answer);
    if (status == CAIRN_INTERRUPTED)
        return FAIL(error, status, "interrupted with the damage taken out; " HOW_TO_FINISH);
    return status;
}

static void note_loss(void *context, const char *line) {
    verification *self = context;
    progress_clear(&self->progress.bar);
    json_array_append_new(self->losses, json_string(line));
    if (!self->call->json)
        puts(line);
}

static void print_text(const verification *self) {
    const upkeep_audit *audit = &self->audit;
    if (self->damaged > 0)
        printf("Repaired (jobs done again: %s).\n", units_count(self->jobs).text);
    printf("%s is sound (tables: %s, blocks: %s, %s), checked in %s.\n", self->call->db_path,
           units_count(audit->tables).text, units_count(audit->size.blocks).text,
           units_size(audit->size.bytes).text,
           units_seconds(machine_seconds() - self->call->started).text);
    if (audit->deep)
        printf("Entries that follow from the rules: %s", units_count(audit->derived).text);
    if (audit->sample)
        printf(", on a sample (--seed %llu)", (unsigned long long)audit->seed);
    if (audit->deep)
        puts(".");
    if (audit->unfinished > 0)
        printf("Unfinished tables: %s; " HOW_TO_FINISH ".\n", units_count(audit->unfinished).text);
}

/* With damage left it is the command's error object too, so that there is one line either way. */
static cairn_status print_json(const verification *self, cairn_status status, cairn_error *error) {
    const upkeep_audit *audit = &self->audit;
    bool sound = status == CAIRN_OK;
    json_t *report = json_pack(
        "{sb sI sI sI sb sI so sI sO sb sI sO sf ss* ss*}", "sound", sound, "tables",
        (json_int_t)audit->tables, "blocks", (json_int_t)audit->size.blocks, "bytes",
        (json_int_t)audit->size.bytes, "deep", audit->deep, "derived", (json_int_t)audit->derived,
        "seed", audit->sample ? json_integer((json_int_t)audit->seed) : json_null(), "damaged",
        (json_int_t)self->damaged, "damage", self->findings, "repaired", sound && self->damaged > 0,
        "jobs", (json_int_t)self->jobs, "lost", self->losses, "seconds",
        machine_seconds() - self->call->started, "error", sound ? NULL : error->message, "code",
        sound ? NULL : error_code(status));
    if (!sound)
        fprintf(stderr, "cairn: %s\n", error->message);
    error->message[0] = '\0';
    TRY(cli_print_json(report, error));
    return status;
}

/* In a new file, what was damaged is missing, and what a damaged index hid is there again. */
static cairn_status move_to_new_file(verification *self, upkeep_repair *repair,
                                     cairn_error *error) {
    upkeep_audit *audit = &self->audit;
    TRY(upkeep_repair_file(repair, error));
    db_close(self->database);
    TRY(db_open(self->call->db_path, DB_WRITE, &self->database, error));
    repair->edits.database = self->database;
    bool deep = audit->deep;
    audit->deep = audit_found(audit, "", DAMAGE_WRONG);
    cairn_status status = upkeep_verify(self->database, audit, error);
    audit->deep = deep;
    return status;
}

static cairn_status mend(verification *self, cairn_error *error) {
    upkeep_repair repair = {.audit = &self->audit,
                            .edits = {.database = self->database},
                            .run_task = run_task,
                            .context = self,
                            .losses = {note_loss, self}};
    cairn_status status =
        self->audit.pages_suspect ? move_to_new_file(self, &repair, error) : CAIRN_OK;
    progress_clear(&self->progress.bar);
    return status == CAIRN_OK ? upkeep_repair_all(&repair, error) : status;
}

static cairn_status judge(verification *self, cairn_error *error) {
    TRY(examine(self, error));
    for (int round = 0; self->repairs && damage_left(self) && round < MOST_REPAIRS; round++) {
        TRY(mend(self, error));
        TRY(examine(self, error));
    }
    if (damage_left(self) == 0)
        return CAIRN_OK;
    if (self->repairs)
        return FAIL(error, CAIRN_DAMAGED,
                    "%s is still damaged after %d repairs; suspect this machine's disk or memory",
                    self->call->db_path, MOST_REPAIRS);
    return FAIL(error, CAIRN_DAMAGED, "%s is damaged (findings: %s); run `cairn verify%s --repair`",
                self->call->db_path, units_count(damage_left(self)).text,
                self->audit.deep ? " --deep" : "");
}

static cairn_status verify(verification *self, cairn_error *error) {
    const cli *call = self->call;
    if (!self->findings || !self->losses)
        return OUT_OF_MEMORY(error);
    TRY(read_options(self, error));
    bool exists = db_exists(call->db_path);
    TRY(db_open(call->db_path, self->repairs && exists ? DB_WRITE : DB_READ, &self->database,
                error));
    if (!exists)
        cli_note(call, "there is no database in %s, which counts as an empty one", call->db_path);
    cairn_status status = judge(self, error);
    if (call->json && (status == CAIRN_OK || status == CAIRN_DAMAGED))
        return print_json(self, status, error);
    if (status == CAIRN_OK)
        print_text(self);
    return status;
}

static cairn_status run(const cli *call, cairn_error *error) {
    verification self = {.call = call, .findings = json_array(), .losses = json_array()};
    upkeep_progress_begin(&self.progress, call);
    self.audit = (upkeep_audit){.threads = call->threads, .watch = &self.progress.watch};
    cairn_status status = verify(&self, error);
    db_close(self.database);
    audit_clear(&self.audit);
    json_decref(self.findings);
    json_decref(self.losses);
    return status;
}

static const cli_option options[] = {
    {"deep", NULL, "also derive every entry from its children, by the reference rules"},
    {"sample", "N", "do that for about N entries of each table, chosen at random"},
    {"seed", "N", "choose the same sample as an earlier run"},
    {"repair", NULL, "compute what is damaged again"},
    {0},
};

const cli_command verify_command = {
    .verb = "verify",
    .summary = "check the database, and repair it",
    .details =
        "Checks every checksum, and that no block is missing. An unfinished build passes if\n"
        "what it has is sound. Damage gives exit status 4. Without --repair nothing is\n"
        "written, so it can run during a build. --deep compares search bounds with the table\n"
        "and with each other, but does not prove them again.\n\n"
        "  cairn verify\n"
        "  cairn verify --deep --sample 1000000\n"
        "  cairn verify --repair",
    .options = {options},
    .stops_itself = true,
    .run = run,
};
