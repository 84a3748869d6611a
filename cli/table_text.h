/* A table of the catalog, as text for people. */
#ifndef CLI_TABLE_TEXT_H
#define CLI_TABLE_TEXT_H

#include <jansson.h>
#include <stdbool.h>

/* Prints its name and totals and, if `parts`, a line for each layer or level. */
void cli_print_table(const json_t *table, bool parts);

#endif
