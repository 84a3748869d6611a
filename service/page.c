/* The page at the server's root. */
#include "service/route.h"

static cairn_status get_index(http_exchange *exchange, cairn_error *error) {
    (void)error;
    exchange->type = "text/html; charset=utf-8";
    buffer_printf(&exchange->reply,
                  "<!DOCTYPE html><html lang=en><title>Cairn</title><h1>Cairn</h1><ul>"
                  "<li><a href=v1/kalah?seeds=4&amp;time=1s>/v1/kalah</a>"
                  "<li><a href=v1/peg?board=english&amp;time=1s>/v1/peg</a>"
                  "<li><a href=v1/tables>/v1/tables</a>"
                  "<li><a href=openapi.yaml>/openapi.yaml</a></ul></html>\n");
    return CAIRN_OK;
}

const http_route page_routes[] = {
    {"GET", "/", get_index, false},
    {0},
};
