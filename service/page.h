/* The handlers behind the page. They change with it, and are no part of the /v1 interface. */
#ifndef SERVICE_PAGE_H
#define SERVICE_PAGE_H

#include "service/route.h"

/* A file of service/web. */
http_handler page_get_file;

/* Each of these describes what the query names. `*reply` is NULL if memory ran out. */
typedef cairn_status page_describer(http_exchange *exchange, json_t **reply, cairn_error *error);

page_describer page_kalah_game; /* every position of a game, and where each sowing's stones go */
page_describer page_kalah_move; /* the engine's choice at a `level` */
page_describer page_peg_game;   /* the board, and every position of a game with its legal jumps */
page_describer page_peg_boards; /* the named boards */

/* Appends `item` and returns the list; or, if either is NULL, releases both and returns NULL. */
static inline json_t *page_append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

#endif
