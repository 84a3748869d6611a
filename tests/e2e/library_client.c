/* A program that uses libcairn from several threads, and with bad arguments; test_library.py builds
 * and runs it. The database has a 12-stone Kalah table and the triangle's. */
#undef NDEBUG
#include <assert.h>
#include <cairn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 4,
    POSITIONS = 2000,
    PITS = 12
};

static cairn_db *database;

static void check_status(cairn_status status, cairn_status expected) {
    assert(status == expected);
}

/* The batch, the single lookup and the notation must agree. */
static void *compare_kalah_calls(void *seed) {
    uint8_t positions[POSITIONS][PITS] = {{0}};
    int32_t values[POSITIONS];
    for (int i = 0; i < POSITIONS; i++)
        for (int stone = 0; stone < i % 13; stone++)
            positions[i][rand_r(seed) % PITS]++;
    check_status(cairn_kalah_values(database, NULL, positions[0], POSITIONS, values, NULL, NULL),
                 CAIRN_OK);
    for (int i = 0; i < POSITIONS; i++) {
        char text[80] = "";
        for (int pit = 0, at = 0; pit < PITS; pit++)
            at += sprintf(text + at, pit % 6 == 5 ? "%d %d " : "%d ", positions[i][pit], pit);
        cairn_kalah_answer bare, stored;
        check_status(cairn_kalah_moves(database, NULL, positions[i], &bare, NULL), CAIRN_OK);
        check_status(cairn_kalah_lookup(database, NULL, text, &stored, NULL), CAIRN_OK);
        assert(bare.value == values[i] && stored.value == values[i] + 5 - 11);
        assert(bare.move_count == stored.move_count && bare.line_length == 0);
        assert(bare.move_count == 0 ||
               (bare.moves[0].value == bare.value && stored.line[0] == bare.best));
    }
    return NULL;
}

static void compare_peg_calls(void) {
    const cairn_peg_rules triangle = {"triangle", NULL, NULL};
    cairn_peg_answer answer;
    check_status(cairn_peg_lookup(database, &triangle, NULL, NULL, &answer, NULL), CAIRN_OK);
    assert(answer.solvable == 1 && strcmp(answer.solutions, "29760") == 0 &&
           answer.line_length == 13);
    check_status(cairn_peg_lookup(database, &triangle, NULL, "a3-a1,c3-a3", &answer, NULL),
                 CAIRN_OK);
    assert(answer.move_count > 0);
    for (int i = 0; i < answer.move_count; i++) {
        int32_t solvable;
        check_status(
            cairn_peg_values(database, &triangle, &answer.moves[i].next, 1, &solvable, NULL, NULL),
            CAIRN_OK);
        assert(solvable == answer.moves[i].solvable);
    }
    check_status(cairn_peg_lookup(database, NULL, NULL, NULL, &answer, NULL), CAIRN_MISSING);
    check_status(cairn_peg_lookup(database, &triangle, "xx", "z9", &answer, NULL), CAIRN_BAD_INPUT);
}

static void *use_library(void *seed) {
    compare_peg_calls();
    return compare_kalah_calls(seed);
}

static void check_refusals(void) {
    const cairn_kalah_rules nine = {9, CAIRN_CAPTURE_STANDARD, CAIRN_END_EITHER};
    const uint8_t positions[3][PITS] = {{255, 255}, {20, [6] = 1}, {3}};
    int32_t values[3];
    uint8_t statuses[3];
    cairn_kalah_answer answer;
    cairn_error error;
    char *json;
    check_status(cairn_kalah_values(database, NULL, positions[0], 3, values, statuses, &error),
                 CAIRN_BAD_INPUT);
    assert(strstr(error.message, "510 stones") && memcmp(statuses, "\2\3\0", 3) == 0 &&
           values[2] == 3);
    check_status(cairn_kalah_values(database, &nine, positions[0], 3, values, statuses, NULL),
                 CAIRN_BAD_INPUT);
    assert(statuses[2] == CAIRN_BAD_INPUT);
    check_status(cairn_kalah_values(database, NULL, NULL, 0, NULL, NULL, NULL), CAIRN_OK);
    check_status(cairn_kalah_lookup(database, NULL, NULL, &answer, NULL), CAIRN_BAD_INPUT);
    check_status(cairn_kalah_lookup(NULL, NULL, "<1,0,0,1,1>", &answer, NULL), CAIRN_BAD_INPUT);
    check_status(cairn_kalah_lookup(database, NULL, "<1,0,0,1,1>", &answer, NULL), CAIRN_MISSING);
    check_status(cairn_lookup_json(database, "go", NULL, &json, NULL), CAIRN_BAD_INPUT);
    check_status(cairn_lookup_json(database, "kalah", (const char *[]){"seeds", NULL}, &json, NULL),
                 CAIRN_BAD_INPUT);
}

static void print_json(const char *game, const char *name, const char *value) {
    char *json;
    check_status(
        cairn_lookup_json(database, game, (const char *[]){name, value, NULL}, &json, NULL),
        CAIRN_OK);
    puts(json);
    free(json);
}

int main(void) {
    pthread_t threads[THREADS];
    unsigned seeds[THREADS] = {1, 2, 3, 4};
    check_status(cairn_open(NULL, &database, NULL), CAIRN_OK);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, use_library, &seeds[i]) != 0)
            return EXIT_FAILURE;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    check_refusals();
    int stones;
    check_status(cairn_kalah_stones(database, NULL, &stones, NULL), CAIRN_OK);
    printf("cairn %s\n%d\n", cairn_version(), stones);
    print_json("kalah", "seeds", "1");
    print_json("peg", "board", "triangle");
    cairn_close(database);
    return EXIT_SUCCESS;
}
