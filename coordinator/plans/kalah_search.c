/* Solving a Kalah position: one test after another, each shared out as a tree of jobs. */
#include <stdio.h>
#include <stdlib.h>

#include "coordinator/kalah_tree.h"
#include "coordinator/plan.h"
#include "core/kalah/search/messages.h"

/* A job is split to feed an idle worker if it is forecast to be large, or has turned out so. */
enum {
    WORTH_SHARING = 16 * KALAH_BIT
};
static const double WORTH_SHARING_SECONDS = 0.015;
/* Any job is split at this age, which bounds what a worker that cannot read the book does twice. */
static const double LONG_JOB_SECONDS = 10;
/* How long a view of the database may keep its freed pages from being used again. */
static const double VIEW_SECONDS = 5;

typedef struct {
    task *host;
    kalah_goal goal;
    kalah_ledger *ledger;
    kalah_tree tree;
    double viewed;
    bool short_of_memory;
    buffer spec;

    kalah_bounds bounds; /* of the goal's position */
    kalah_stats stats;
    uint64_t jobs;
} solve;

static void keep(void *context, kalah_position position, kalah_book_entry entry) {
    solve *plan = context;
    buffer payload = {0};
    kalah_book_encode(entry, &payload);
    plan->short_of_memory |= payload.failed;
    if (!payload.failed)
        task_put(plan->host, kalah_book_key(&plan->ledger->rules, position).text,
                 buffer_bytes(&payload));
    buffer_free(&payload);
}

static void cancel(void *context, uint64_t job) {
    task_cancel_job(((solve *)context)->host, job);
}

/* Prunes the tree and, if that decides its test, plants the next. None is left at the goal. */
static cairn_status advance(solve *plan, cairn_error *error) {
    TRY(kalah_tree_prune(&plan->tree, error));
    if (!plan->tree.root) {
        kalah_test test;
        TRY(kalah_goal_next(&plan->goal, plan->ledger, &test, error));
        if (test.target)
            TRY(kalah_tree_plant(&plan->tree, test, error));
        kalah_book_entry root;
        TRY(kalah_ledger_entry(plan->ledger, plan->goal.position, &root, error));
        plan->bounds = root.bounds;
    }
    return plan->short_of_memory ? OUT_OF_MEMORY(error) : CAIRN_OK;
}

static cairn_status view_database(solve *plan, cairn_error *error) {
    plan->viewed = task_seconds(plan->host);
    return kalah_ledger_attach(plan->ledger, task_database(plan->host), error);
}

static cairn_status open_solve(task *host, bytes spec, void **state, cairn_error *error) {
    solve *plan = *state = calloc(1, sizeof *plan);
    if (!plan || !(plan->ledger = malloc(sizeof *plan->ledger)))
        return OUT_OF_MEMORY(error);
    plan->host = host;
    *plan->ledger = (kalah_ledger){.keep = keep, .context = plan};
    plan->tree = (kalah_tree){.ledger = plan->ledger, .cancel = cancel, .context = plan};
    TRY(kalah_goal_read(spec, &plan->ledger->rules, &plan->goal, error));
    TRY(view_database(plan, error));
    return advance(plan, error);
}

static void close_solve(void *state) {
    solve *plan = state;
    kalah_tree_free(&plan->tree);
    if (plan->ledger) {
        kalah_ledger_detach(plan->ledger);
        kalah_ledger_free(plan->ledger);
    }
    free(plan->ledger);
    buffer_free(&plan->spec);
    free(plan);
}

static cairn_status split(solve *plan, kalah_node *leaf, cairn_error *error) {
    TRY(kalah_tree_split(&plan->tree, leaf, error));
    return advance(plan, error);
}

/* The oldest job that is worth sharing, or NULL. */
static kalah_node *job_to_share(const solve *plan) {
    kalah_node *oldest = NULL;
    double now = task_seconds(plan->host);
    for (size_t i = 0; i < plan->tree.running.count; i++) {
        kalah_node *leaf = plan->tree.running.items[i];
        if ((leaf->forecast.cost >= WORTH_SHARING ||
             now - leaf->started >= WORTH_SHARING_SECONDS) &&
            (!oldest || leaf->started < oldest->started))
            oldest = leaf;
    }
    return oldest;
}

/* Splits until there is a leaf to start, or nothing is worth splitting. */
static cairn_status find_work(solve *plan, kalah_node **leaf, cairn_error *error) {
    for (;;) {
        *leaf = kalah_tree_ready_leaf(&plan->tree);
        kalah_node *large = *leaf;
        if (*leaf) {
            kalah_book_entry entry;
            TRY(kalah_ledger_entry(plan->ledger, large->test.position, &entry, error));
            large = entry.split ? large : NULL;
        } else if (plan->tree.running.count < (size_t)task_workers(plan->host)) {
            large = job_to_share(plan);
        }
        if (!large)
            return CAIRN_OK;
        TRY(split(plan, large, error));
    }
}

static cairn_status next_job(void *state, plan_job *job, cairn_error *error) {
    solve *plan = state;
    kalah_node *leaf;
    TRY(find_work(plan, &leaf, error));
    if (!leaf)
        return CAIRN_OK;
    plan->spec.size = 0;
    kalah_search_job_write(&(kalah_search_job){plan->ledger->rules, leaf->test,
                                               kalah_ledger_table_stones(plan->ledger),
                                               task_workers(plan->host) > 1},
                           &plan->spec);
    if (plan->spec.failed)
        return OUT_OF_MEMORY(error);
    *job = (plan_job){
        .id = ++plan->jobs, .runner = KALAH_SEARCH_PLAN, .spec = buffer_bytes(&plan->spec)};
    return kalah_tree_start(&plan->tree, leaf, job->id, task_seconds(plan->host), error);
}

static cairn_status take_report(void *state, uint64_t id, bytes report, cairn_error *error) {
    (void)id;
    solve *plan = state;
    TRY(kalah_findings_learn(report, plan->ledger, &plan->stats, error));
    return advance(plan, error);
}

static cairn_status take_result(void *state, const plan_result *result, cairn_error *error) {
    kalah_tree_end(&((solve *)state)->tree, result->id);
    return take_report(state, result->id, result->summary, error);
}

static cairn_status tick(void *state, cairn_error *error) {
    solve *plan = state;
    double now = task_seconds(plan->host);
    if (now - plan->viewed >= VIEW_SECONDS)
        TRY(view_database(plan, error));
    for (size_t i = 0; i < plan->tree.running.count; i++) {
        kalah_node *leaf = plan->tree.running.items[i];
        if (now - leaf->started >= LONG_JOB_SECONDS) {
            kalah_book_entry hint = {{0, KALAH_MAX_STONES}, .split = true};
            TRY(kalah_ledger_merge(plan->ledger, leaf->test.position, hint, error));
            return split(plan, leaf, error);
        }
    }
    return CAIRN_OK;
}

static bool is_finished(const void *state) {
    return !((const solve *)state)->tree.root;
}

static void show_progress(const void *state, task_progress *progress) {
    const solve *plan = state;
    *progress = (task_progress){.done = plan->stats.nodes, .unit = "nodes"};
    int least = plan->goal.lead - kalah_stones(plan->goal.position);
    snprintf(progress->note, sizeof progress->note, "value %+d to %+d, %llu jobs, %zu running",
             least + 2 * plan->bounds.lower, least + 2 * plan->bounds.upper,
             (unsigned long long)plan->jobs, plan->tree.running.count);
}

static void pack(void *answer, const ProtobufCMessage *message) {
    buffer_pack(answer, message);
}

static void give_answer(const void *state, buffer *answer) {
    const solve *plan = state;
    kalah_findings findings = {.stats = plan->stats};
    if (kalah_goal_facts(plan->ledger, plan->goal.position, &findings.facts, NULL) != CAIRN_OK ||
        !kalah_findings_send(&findings, pack, answer))
        answer->failed = true;
    free(findings.facts.items);
}

const plan_type kalah_search_plan = {
    .name = KALAH_SEARCH_PLAN,
    .shape = JOB_TEAM,
    .open = open_solve,
    .close = close_solve,
    .next = next_job,
    .accept = take_result,
    .report = take_report,
    .tick = tick,
    .finished = is_finished,
    .progress = show_progress,
    .outcome = give_answer,
};
