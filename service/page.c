/* The routes of the page. */
#include "service/page.h"

/* A refusal is sent with status 200, as within a batch: a player's slip is an everyday event, and
 * browsers log any other status as a fault of the page. */
static cairn_status describe(page_describer *describer, http_exchange *exchange,
                             cairn_error *error) {
    json_t *reply = NULL;
    cairn_status status = describer(exchange, &reply, error);
    if (status == CAIRN_OK)
        return http_reply_json(exchange, reply, error);
    if (status != CAIRN_BAD_INPUT && status != CAIRN_BUSY)
        return status;
    http_write_error(&exchange->reply, status, error);
    return CAIRN_OK;
}

static cairn_status get_kalah_game(http_exchange *exchange, cairn_error *error) {
    return describe(page_kalah_game, exchange, error);
}

static cairn_status get_kalah_move(http_exchange *exchange, cairn_error *error) {
    return describe(page_kalah_move, exchange, error);
}

static cairn_status get_peg_game(http_exchange *exchange, cairn_error *error) {
    return describe(page_peg_game, exchange, error);
}

static cairn_status get_peg_boards(http_exchange *exchange, cairn_error *error) {
    return describe(page_peg_boards, exchange, error);
}

const http_route page_routes[] = {
    {"GET", "/", page_get_file, false},
    {"GET", "/web/*", page_get_file, false},
    {"GET", "/page/kalah", get_kalah_game, true},
    {"GET", "/page/kalah/move", get_kalah_move, false},
    {"GET", "/page/peg", get_peg_game, true},
    {"GET", "/page/peg/boards", get_peg_boards, false},
    {0},
};
