/* The body of POST /v1/batch. Whatever it holds, the reply must be valid JSON. */
#include "service/batch.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/lookups.h"

void fuzz_lookup_json(bytes input) {
    http_exchange exchange = {.request = fuzz_lookup_request(), .body = input};
    cairn_error error = {""};
    if (!fuzz_accepted(batch_answer(&exchange, &error), CAIRN_BAD_INPUT, &error))
        http_write_error(&exchange.reply, CAIRN_BAD_INPUT, &error);
    json_t *reply = json_loadb((const char *)exchange.reply.data, exchange.reply.size, 0, NULL);
    CHECK(json_is_object(reply));
    json_decref(reply);
    buffer_free(&exchange.reply);
    answer_view_drop(exchange.request.view);
}
