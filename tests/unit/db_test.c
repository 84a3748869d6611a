/* The database's file. */
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/base/machine.h"
#include "core/store/folder.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unwritten_last_pages_are_no_truncation),
        cmocka_unit_test(nor_are_they_after_a_kill),
        cmocka_unit_test(a_temporary_database_that_cannot_be_opened_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
