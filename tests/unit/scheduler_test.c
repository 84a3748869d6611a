/* The scheduler, with its clock, its workers and its commits played by hand. */
#include "coordinator/dispatch.h"
#include "coordinator/placement.h"
#include "core/base/machine.h"
#include "core/base/packing.h"
#include "core/base/units.h"
#include "core/wire/empty.h"
#include "tests/support/check.h"

enum {
    LEASE = 10,
    WORKERS = 3,
    PLACED_JOBS = 400
};

typedef struct {
    transport outside;
    double now;
    scheduler runs;
    task *running;
    ARRAY(uint64_t) leases[WORKERS]; /* every one that the worker was ever sent */
    int dismissals;
    buffer spec;
} scene;

static double read_clock(const transport *outside) {
    return ((const scene *)outside)->now;
}

static bool note_parcel(transport *outside, const wire_peer *to, wire_parcel *parcel) {
    scene *self = (scene *)outside;
    Cairn__Envelope *sent =
        cairn__envelope__unpack(NULL, parcel->envelope.size, parcel->envelope.data);
    if (sent->body_case == CAIRN__ENVELOPE__BODY_JOB)
        assert_true(ARRAY_PUSH(&self->leases[to->id[0]], sent->job->lease));
    cairn__envelope__free_unpacked(sent, NULL);
    wire_parcel_free(parcel);
    return true;
}

static void note_dismissal(transport *outside, const wire_peer *peer,
                           const Cairn__Envelope *last_word) {
    (void)peer, (void)last_word;
    ((scene *)outside)->dismissals++;
}

static cairn_status by_hand(transport *outside, committer *writer, cairn_error *error) {
    (void)outside, (void)writer, (void)error;
    return CAIRN_OK;
}

static uint64_t true_size(bytes sealed) {
    return sealed.size;
}

static int set_up(void **state) {
    cairn_error error;
    scene *self = *state = malloc(sizeof *self);
    *self = (scene){
        {read_clock, note_parcel, note_dismissal, by_hand, machine_free_disk, true_size, NULL},
        .now = 1,
        .runs = {.lease_seconds = LEASE, .host = {.outside = &self->outside, .memory = GIB}}};
    assert_ok(db_open(machine_temporary_folder(), DB_TEMPORARY, &self->runs.host.blocks.database,
                      &error));
    assert_ok(scheduler_init(&self->runs, &error));
    return 0;
}

static int tear_down(void **state) {
    scene *self = *state;
    scheduler_end(&self->runs, self->running);
    scheduler_free(&self->runs);
    db_close(self->runs.host.blocks.database);
    for (int i = 0; i < WORKERS; i++)
        free(self->leases[i].items);
    buffer_free(&self->spec);
    free(self);
    return 0;
}

static void say(scene *self, int worker, Cairn__Envelope *envelope) {
    cairn_error error;
    wire_message message = {.from = {-1, 1, {(uint8_t)worker}}, .envelope = envelope};
    assert_ok(scheduler_hear(&self->runs, &message, &error));
}

static void pull(scene *self, int worker) {
    say(self, worker, WIRE_ENVELOPE(PULL, pull, &(Cairn__Pull)CAIRN__PULL__INIT));
}

/* With a capacity it is a shard, and else it has a cache of its own. */
static member *join(scene *self, int worker, uint32_t threads, uint64_t capacity) {
    Cairn__Shard shard = CAIRN__SHARD__INIT;
    shard.id = (uint64_t)worker + 1;
    shard.capacity = capacity;
    Cairn__Hello hello = CAIRN__HELLO__INIT;
    hello.threads = threads;
    hello.store = shard.id;
    hello.store_bytes = GIB;
    hello.shard = capacity ? &shard : NULL;
    say(self, worker, WIRE_ENVELOPE(HELLO, hello, &hello));
    pull(self, worker);
    Cairn__Inventory inventory = CAIRN__INVENTORY__INIT;
    inventory.last = true;
    if (capacity)
        say(self, worker, WIRE_ENVELOPE(INVENTORY, inventory, &inventory));
    return self->runs.workers.members.items[self->runs.workers.members.count - 1];
}

static void finish(scene *self, int worker, uint64_t held) {
    Cairn__Result result = CAIRN__RESULT__INIT;
    result.lease = held;
    say(self, worker, WIRE_ENVELOPE(RESULT, result, &result));
}

static void take_turn(scene *self) {
    scheduler_patrol(&self->runs, true);
    task_advance(self->running, true);
    dispatch_jobs(&self->runs, self->running);
}

static void a_lease_that_is_not_renewed_moves_and_its_late_result_is_dropped(void **state) {
    scene *self = *state;
    Cairn__EmptyTask asked = CAIRN__EMPTY_TASK__INIT;
    asked.jobs = 1;
    buffer_pack(&self->spec, &asked.base);
    self->running = scheduler_begin(&self->runs, plan_find(EMPTY_PLAN), buffer_bytes(&self->spec));
    join(self, 0, 1, 0);
    take_turn(self);
    self->now += 0.6 * LEASE;
    join(self, 1, 1, 0);
    pull(self, 0); /* alive, but it does not name the lease */
    self->now += 0.6 * LEASE;
    pull(self, 1);
    take_turn(self);
    require(self->leases[0].count == 1 && self->leases[1].count == 1, "the job did not move");
    finish(self, 0, self->leases[0].items[0]);
    assert_int_equal(self->running->outcome.jobs, 0);
    finish(self, 1, self->leases[1].items[0]);
    assert_true(task_has_ended(self->running));
    assert_int_equal(self->running->outcome.retries, 1);
    assert_int_equal(self->dismissals, 0);
}

/* A plan whose jobs lie evenly, are all ready at once, and each read a block named after them. */
static cairn_status open_even(task *host, bytes spec, void **plan, cairn_error *error) {
    (void)spec;
    *plan = calloc(1, sizeof(int));
    for (int i = 0; i < 3; i++)
        task_put(host, db_key_of("even/%d", i).text, (bytes){(const uint8_t *)"block", 5});
    return task_shard(host, 0) ? task_check_room(host, 1000, error) : CAIRN_OK;
}

static cairn_status next_even(void *plan, plan_job *job, cairn_error *error) {
    (void)error;
    static const db_key keys[] = {{"even/0"}, {"even/1"}, {"even/2"}};
    int *given = plan;
    if (*given < PLACED_JOBS)
        *job = (plan_job){*given, "even", .inputs = &keys[*given % 3], .input_count = 1,
                          .place = (*given + 0.5) / PLACED_JOBS};
    *given += *given < PLACED_JOBS;
    return CAIRN_OK;
}

static bool never(const void *plan) {
    (void)plan;
    return false;
}

static const plan_type even_plan = {"even",        JOB_STREAMED,      .open = open_even,
                                    .close = free, .next = next_even, .finished = never};

/* Takes all the jobs that are the worker's own. */
static int count_share(scene *self, const member *worker) {
    int count = 0;
    for (task_job *job; (job = shares_own_job(&self->runs.shares[0], worker)); count++)
        task_job_drop(job);
    return count;
}

static void shares_follow_threads_as_far_as_there_is_room(void **state) {
    scene *self = *state;
    cairn_error error;
    member *taker, *small = join(self, 0, 1, 10000), *large = join(self, 1, 3, 10000),
                   *cramped = join(self, 2, 8, 200);
    self->running = scheduler_begin(&self->runs, &even_plan, (bytes){0});
    shares *dealt = &self->runs.shares[0];
    assert_ok(shares_deal(dealt, &self->runs.workers, &error));
    assert_int_equal(count_share(self, small), PLACED_JOBS / 5);
    assert_null(shares_spare_job(dealt, &taker));
    small->wants_spare = true;
    const task_job *spare = shares_spare_job(dealt, &taker);
    require(spare && taker == small, "an idle shard is given no spare job");
    assert_int_equal(spare->asked.id, PLACED_JOBS / 5); /* the nearest */
    assert_int_equal(count_share(self, large), 3 * PLACED_JOBS / 5);
    assert_int_equal(count_share(self, cramped), PLACED_JOBS / 5);
    assert_null(shares_spare_job(dealt, &taker));
}

static cairn_status next_narrow(void *plan, plan_job *job, cairn_error *error) {
    TRY(next_even(plan, job, error));
    job->breadth = 2;
    return CAIRN_OK;
}

static void jobs_spread_no_further_than_their_breadth(void **state) {
    scene *self = *state;
    cairn_error error;
    static const plan_type narrow_plan = {"narrow",      JOB_STREAMED,        .open = open_even,
                                          .close = free, .next = next_narrow, .finished = never};
    member *shards[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        shards[i] = join(self, i, 1, 10000);
    self->running = scheduler_begin(&self->runs, &narrow_plan, (bytes){0});
    assert_ok(shares_deal(&self->runs.shares[0], &self->runs.workers, &error));
    int used = 0;
    for (int i = 0; i < WORKERS; i++)
        used += count_share(self, shards[i]) > 0;
    assert_int_equal(used, 2);
}

static void without_shards_a_job_goes_to_the_host_that_has_its_inputs(void **state) {
    scene *self = *state;
    member *hosts[] = {join(self, 0, 1, 0), join(self, 1, 1, 0)};
    self->running = scheduler_begin(&self->runs, &even_plan, (bytes){0});
    const char *const held[] = {"even/2", "even/1"};
    for (int i = 0; i < 2; i++)
        holdings_add(hosts[i]->host, block_weigh(held[i], 13));
    for (int i = 0; i < 2; i++)
        assert_string_equal(
            placement_choose(&self->runs.workers, hosts[i], self->running)->inputs[0], held[i]);
}

/* A plan that has `ready` jobs at first, and one more for each that it is told is committed. */
typedef struct {
    uint64_t given, ready, told;
} chain;

static cairn_status open_chain(task *host, bytes spec, void **plan, cairn_error *error) {
    (void)host, (void)spec, (void)error;
    chain *self = *plan = malloc(sizeof *self);
    *self = (chain){.ready = 3};
    return CAIRN_OK;
}

static cairn_status next_link(void *plan, plan_job *job, cairn_error *error) {
    (void)error;
    chain *self = plan;
    if (self->given < self->ready + self->told)
        *job = (plan_job){.id = self->given++, .runner = "chain"};
    return CAIRN_OK;
}

static cairn_status accept_link(void *plan, const plan_result *result, cairn_error *error) {
    (void)plan, (void)result, (void)error;
    return CAIRN_OK;
}

static cairn_status note_link(void *plan, uint64_t id, cairn_error *error) {
    (void)error;
    assert_int_equal(id, ((chain *)plan)->told++);
    return CAIRN_OK;
}

static void a_plan_runs_ahead_of_the_disk_only_for_its_own_idle_worker(void **state) {
    scene *self = *state;
    static const plan_type chain_plan = {
        "chain",           JOB_STREAMED,          .open = open_chain,     .close = free,
        .next = next_link, .accept = accept_link, .committed = note_link, .finished = never};
    self->running = scheduler_begin(&self->runs, &chain_plan, (bytes){0});
    const chain *plan = self->running->plan;
    member *worker = join(self, 0, 1, 0);
    worker->reads_database = true;
    take_turn(self);
    for (uint64_t job = 0; job < 3; job++) { /* after the first, it still has one in hand */
        finish(self, 0, self->leases[0].items[job]);
        take_turn(self);
        assert_int_equal(plan->told, job);
        assert_int_equal(self->leases[0].count, 3 + job);
    }
    worker->peer.descriptor = 0; /* as if it were another process */
    finish(self, 0, self->leases[0].items[3]);
    take_turn(self);
    assert_int_equal(plan->told, 2);
    for (uint64_t size; committer_begin(self->running->writes.writer, &size);)
        committer_finish(self->running->writes.writer);
    take_turn(self);
    assert_int_equal(plan->told, 4);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_lease_that_is_not_renewed_moves_and_its_late_result_is_dropped),
        TEST(shares_follow_threads_as_far_as_there_is_room),
        TEST(jobs_spread_no_further_than_their_breadth),
        TEST(without_shards_a_job_goes_to_the_host_that_has_its_inputs),
        TEST(a_plan_runs_ahead_of_the_disk_only_for_its_own_idle_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
