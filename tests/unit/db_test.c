/* The database's file. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/base/machine.h"
#include "core/base/units.h"
#include "core/store/folder.h"
#include "core/store/live.h"
#include "core/store/replica.h"
#include "core/store/seal.h"
#include "tests/support/check.h"

/* The last commit takes pages at the end of the file and frees them, so LMDB never writes them. */
static cairn_status put_and_delete(db *database, cairn_error *error) {
    static const uint8_t block[1 << 18];
    for (int i = 0; i < 8; i++)
        TRY(db_commit(database, &(db_change){"small", {block, 8}}, 1, error));
    db_change changes[] = {{"large", {block, sizeof block}}, {"large", {0}}};
    return db_commit(database, changes, COUNT_OF(changes), error);
}

static void check_reopening(bool closed) {
    cairn_error error;
    db *database;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cairn-XXXXXX", machine_temporary_folder());
    assert_non_null(mkdtemp(path));
    if (fork() == 0) {
        bool written = db_open(path, DB_WRITE, &database, NULL) == CAIRN_OK &&
                       put_and_delete(database, NULL) == CAIRN_OK;
        if (closed)
            db_close(database);
        _exit(!written);
    }
    int status = -1;
    wait(&status);
    assert_int_equal(status, 0);
    assert_ok(db_open(path, DB_READ, &database, &error));
    db_close(database);
    db_folder_delete(path);
}

static void unwritten_last_pages_are_no_truncation(void **state) {
    (void)state;
    check_reopening(true);
}

static void nor_are_they_after_a_kill(void **state) {
    (void)state;
    check_reopening(false);
}

static void a_temporary_database_that_cannot_be_opened_leaves_nothing(void **state) {
    (void)state;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cairn-XXXXXX", machine_temporary_folder());
    assert_non_null(mkdtemp(path));
    if (fork() == 0) {
        db *database;
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
        _exit(db_open(path, DB_TEMPORARY, &database, NULL) != CAIRN_FAILED);
    }
    int status = -1;
    wait(&status);
    assert_int_equal(status, 0);
    assert_int_equal(rmdir(path), 0);
}

static bool on_nfs;

/* Takes the place of the C library's. */
int statfs(const char *file, struct statfs *buf) {
    int result = (int)syscall(SYS_statfs, file, buf);
    if (on_nfs)
        buf->f_type = 0x6969;
    return result;
}

static int make_database(void **state) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cairn-XXXXXX", machine_temporary_folder());
    db *database;
    if (!mkdtemp(path) || db_open(path, DB_WRITE, &database, NULL) != CAIRN_OK)
        return 1;
    db_close(database);
    *state = path;
    return 0;
}

static int delete_database(void **state) {
    on_nfs = false;
    db_folder_delete(*state);
    return 0;
}

static void readers_with_one_process_id_collide_only_in_a_lock_table(void **state) {
    cairn_error error;
    db *first, *second;
    assert_ok(db_open(*state, DB_READ, &first, &error));
    assert_int_equal(db_open(*state, DB_READ, &second, &error), CAIRN_BUSY);
    db_close(first);

    on_nfs = true;
    assert_ok(db_open(*state, DB_READ, &first, &error));
    assert_ok(db_open(*state, DB_READ, &second, &error));
    assert_false(db_follows_writers(second));
    db_close(first);
    db_close(second);
    assert_int_equal(db_open(*state, DB_WRITE, &first, &error), CAIRN_BAD_INPUT);
}

static void a_replaced_file_can_be_opened_beside_the_old_one(void **state) {
    cairn_error error;
    db *old, *new;
    db_replica *replica;
    buffer header = {0};
    assert_ok(db_open(*state, DB_READ, &old, &error));
    db_pack_header(DB_FORMAT, 7, &header);
    seal_append(&header, DB_HEADER_KEY);
    assert_ok(db_replica_open(*state, &replica, &error));
    assert_ok(db_replica_begin(replica, REPLICA_ANEW, 1, 0, &error));
    assert_ok(db_replica_put(replica, DB_HEADER_KEY, buffer_bytes(&header), &error));
    assert_ok(db_replica_finish(replica, &error));
    db_replica_close(replica);
    buffer_free(&header);

    assert_ok(db_open(*state, DB_READ, &new, &error));
    assert_int_equal(db_identity(new), 7);
    assert_true(db_follows_writers(new));
    assert_ok(db_check_in_place(new, &error));
    assert_int_equal(db_check_in_place(old, &error), CAIRN_FAILED);
    db_close(old);
    db_close(new);
}

static cairn_status expect_next(void *count, const char *key, bytes sealed, cairn_error *error) {
    (void)error;
    assert_string_equal(key, db_key_of("n/%04d", *(int *)count).text);
    assert_int_equal(load_u32(sealed.data), (*(int *)count)++);
    return CAIRN_OK;
}

static void a_live_source_keeps_what_it_gave_and_pins_nothing(void **state) {
    static uint32_t block[1 << 16];
    cairn_error error;
    db *database;
    block_source *live;
    bytes first = {0};
    assert_ok(db_open(machine_temporary_folder(), DB_TEMPORARY, &database, &error));
    assert_ok(db_live_open(database, LIVE_COPYING, &live, &error));
    const uint8_t *places[2] = {0};
    for (block[0] = 0; block[0] < 300; block[0]++) {
        db_key key = db_key_of("n/%04u", block[0]);
        db_change changes[] = {{"large", {(uint8_t *)block, sizeof block}},
                               {key.text, {(uint8_t *)block, 4}}};
        assert_ok(db_commit(database, changes, COUNT_OF(changes), &error));
        if (block[0] == 0)
            assert_ok(block_get_sealed(live, "large", &first, &error));
        block_source *snapshot;
        bytes latest;
        assert_ok(db_snapshot_open(database, &snapshot, &error));
        assert_ok(block_get_sealed(snapshot, "large", &latest, &error));
        places[block[0] > 0] = MAX(places[block[0] > 0], latest.data);
        block_source_close(snapshot);
    }
    assert_true(first.data && load_u32(first.data) == 0);
    assert_true(places[1] - places[0] < 20 * (long)sizeof block);
    int count = 0;
    assert_ok(block_scan(live, "n/", expect_next, &count, &error));
    assert_int_equal(count, 300);
    block_source_close(live);
    db_close(database);
    (void)state;
}

enum {
    COMMITS = 100
};

static void *count_up(void *database) {
    for (uint32_t count = 1; count <= COMMITS; count++)
        db_commit(database, &(db_change){"count", {(const uint8_t *)&count, sizeof count}}, 1,
                  NULL);
    return NULL;
}

/* A reader of a cluster takes what was absent at a generation to stay so until the next. */
static void a_generation_begins_only_when_snapshots_show_it(void **state) {
    cairn_error error;
    db *database;
    assert_ok(db_open(*state, DB_WRITE, &database, &error));
    uint64_t first = db_generation(database), commits = 0, early = 0;
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, count_up, database), 0);
    while (commits < COMMITS) {
        commits = db_generation(database) - first;
        block_source *snapshot;
        bytes count;
        assert_ok(db_snapshot_open(database, &snapshot, &error));
        bool found = block_get_sealed(snapshot, "count", &count, NULL) == CAIRN_OK;
        early += (found ? load_u32(count.data) : 0) < commits;
        block_source_close(snapshot);
    }
    pthread_join(writer, NULL);
    db_close(database);
    assert_int_equal(early, 0);
}

static uint64_t file_size(const char *folder) {
    struct stat file;
    assert_int_equal(stat(db_file_in(folder, DB_DATA_FILE).text, &file), 0);
    return file.st_size;
}

enum {
    EXPECTED_BLOCKS = 24,
    EXPECTED_BYTES = 1 << 19
};

static void *expect_blocks(void *database) {
    for (int i = 0; i < 2 * EXPECTED_BLOCKS; i++, usleep(100)) /* half of them never come */
        db_expect_write(database, EXPECTED_BYTES);
    return NULL;
}

static void expecting_writes_changes_no_data_and_leaves_no_room(void **state) {
    cairn_error error;
    db *database;
    uint8_t *block = malloc(EXPECTED_BYTES);
    assert_ok(db_open(*state, DB_WRITE, &database, &error));
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, expect_blocks, database), 0);
    for (int i = 0; i < EXPECTED_BLOCKS; i++) {
        db_key key = db_key_of("block/%d", i);
        bytes filled = {memset(block, i + 1, EXPECTED_BYTES), EXPECTED_BYTES};
        assert_ok(db_commit(database, &(db_change){key.text, filled}, 1, &error));
    }
    pthread_join(other, NULL);
    db_expect_write(database, 8 * MIB);
    assert_true(file_size(*state) >= EXPECTED_BLOCKS * EXPECTED_BYTES + 8 * MIB);
    db_close(database);

    assert_ok(db_open(*state, DB_READ, &database, &error));
    db_expect_write(database, 8 * MIB);
    assert_true(file_size(*state) < EXPECTED_BLOCKS * EXPECTED_BYTES + MIB);
    block_source *snapshot;
    assert_ok(db_snapshot_open(database, &snapshot, &error));
    for (int i = 0; i < EXPECTED_BLOCKS; i++) {
        bytes kept;
        assert_ok(block_get_sealed(snapshot, db_key_of("block/%d", i).text, &kept, &error));
        assert_memory_equal(kept.data, memset(block, i + 1, EXPECTED_BYTES), EXPECTED_BYTES);
    }
    block_source_close(snapshot);
    db_close(database);
    free(block);
}

static void the_next_writer_frees_the_room_of_one_that_was_killed(void **state) {
    cairn_error error;
    db *database;
    if (fork() == 0) {
        if (db_open(*state, DB_WRITE, &database, NULL) == CAIRN_OK &&
            put_and_delete(database, NULL) == CAIRN_OK)
            db_expect_write(database, 8 * MIB);
        _exit(0);
    }
    wait(NULL);
    assert_true(file_size(*state) >= 8 * MIB);
    assert_ok(db_open(*state, DB_WRITE, &database, &error));
    assert_true(file_size(*state) < MIB);
    db_close(database);
}

#define WITH_DATABASE(test) cmocka_unit_test_setup_teardown(test, make_database, delete_database)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unwritten_last_pages_are_no_truncation),
        cmocka_unit_test(nor_are_they_after_a_kill),
        cmocka_unit_test(a_temporary_database_that_cannot_be_opened_leaves_nothing),
        WITH_DATABASE(readers_with_one_process_id_collide_only_in_a_lock_table),
        WITH_DATABASE(a_replaced_file_can_be_opened_beside_the_old_one),
        WITH_DATABASE(a_generation_begins_only_when_snapshots_show_it),
        WITH_DATABASE(expecting_writes_changes_no_data_and_leaves_no_room),
        WITH_DATABASE(the_next_writer_frees_the_room_of_one_that_was_killed),
        cmocka_unit_test(a_live_source_keeps_what_it_gave_and_pins_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
