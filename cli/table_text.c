#include "cli/table_text.h"

#include <stdio.h>
#include <string.h>

#include "core/base/units.h"

static const char *text(const json_t *object, const char *name) {
    const char *value = json_string_value(json_object_get(object, name));
    return value ? value : "";
}

static long long number(const json_t *object, const char *name) {
    return json_integer_value(json_object_get(object, name));
}

static void print_kalah_name(const json_t *table) {
    const json_t *rules = json_object_get(table, "rules");
    printf("Kalah (pits %lld, capture %s, end %s): ", number(rules, "pits"), text(rules, "capture"),
           text(rules, "end"));
    if (json_is_null(json_object_get(table, "stones")))
        printf("no layer yet");
    else
        printf("up to %lld stones", number(table, "stones"));
    if (!json_is_true(json_object_get(table, "complete")))
        printf(", of %lld asked for", number(table, "wanted"));
    putchar('\n');
}

static void print_peg_name(const json_t *table) {
    printf("Peg solitaire (board %s, finish %s): %s%s\n", text(table, "board"),
           text(table, "finish"), text(table, "kind"),
           json_is_true(json_object_get(table, "complete")) ? "" : ", unfinished");
    if (*text(table, "start"))
        printf("  from %s\n", text(table, "start"));
}

static void print_parts(const json_t *parts, const char *unit) {
    printf("  %6s  %18s  %s\n", unit, "positions", "digest");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        printf("  %6lld  %18s  %s\n", number(part, unit),
               units_count(number(part, "positions")).text, text(part, "digest"));
    }
}

void cli_print_table(const json_t *table, bool parts) {
    bool kalah = strcmp(text(table, "game"), "kalah") == 0;
    (kalah ? print_kalah_name : print_peg_name)(table);
    long long positions = number(table, "positions"), size = number(table, "bytes");
    printf("  %s position%s in %s", units_count(positions).text, positions == 1 ? "" : "s",
           units_size(size).text);
    if (positions > 0)
        printf(" (%.2f bits each)", 8.0 * (double)size / (double)positions);
    printf(", digest %s\n", text(table, "digest"));
    if (parts)
        print_parts(json_object_get(table, kalah ? "layers" : "levels"), kalah ? "stones" : "pegs");
}
