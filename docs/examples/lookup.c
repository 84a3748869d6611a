/* Looks positions up with libcairn. Usage: lookup [DATABASE]
 *
 *     cc lookup.c $(pkg-config --cflags --libs cairn) -o lookup
 */
#include <cairn.h>
#include <stdio.h>

static cairn_status show(cairn_db *database, cairn_error *error) {
    cairn_kalah_answer answer;
    cairn_status status =
        cairn_kalah_lookup(database, NULL, "1 1 1 1 1 1 0 1 1 1 1 1 1 0", &answer, error);
    if (status != CAIRN_OK)
        return status;
    printf("value %d best %d\n", answer.value, answer.best);

    /* Values alone: twelve bytes a position, the mover's pits first. */
    const uint8_t positions[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, /* the same again */
                                 0, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 1};
    int32_t values[2];
    status = cairn_kalah_values(database, NULL, positions, 2, values, NULL, error);
    if (status == CAIRN_OK)
        printf("values %d %d\n", values[0], values[1]);
    return status;
}

int main(int count, char **words) {
    cairn_db *database;
    cairn_error error;
    cairn_status status = cairn_open(count > 1 ? words[1] : NULL, &database, &error);
    if (status == CAIRN_OK)
        status = show(database, &error);
    if (status != CAIRN_OK)
        fprintf(stderr, "%s\n", error.message);
    cairn_close(database);
    return status;
}
