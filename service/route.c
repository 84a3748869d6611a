#include "service/route.h"

static int append_json(const char *text, size_t size, void *out) {
    buffer_append(out, text, size);
    return 0;
}

static void write_json(buffer *out, json_t *value) {
    if (!value ||
        json_dump_callback(value, append_json, out, JSON_COMPACT | JSON_REAL_PRECISION(6)) != 0)
        out->failed = true;
    json_decref(value);
}

cairn_status http_reply_json(http_exchange *exchange, json_t *value, cairn_error *error) {
    write_json(&exchange->reply, value);
    buffer_append(&exchange->reply, "\n", 1);
    return exchange->reply.failed ? OUT_OF_MEMORY(error) : CAIRN_OK;
}

void http_write_error(buffer *out, cairn_status status, const cairn_error *error) {
    write_json(out, json_pack("{ss ss}", "error", error->message, "code", error_code(status)));
}
