#include "service/http_reply.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <xxhash.h>

#define BETWEEN_ORIGINS ", "

enum {
    MAX_ORIGIN = 300
};

static const char *request_header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

cairn_status http_check_cors(const char *cors, cairn_error *error) {
    if (!cors || strcmp(cors, "*") == 0)
        return CAIRN_OK;
    do {
        size_t length = strcspn(cors, BETWEEN_ORIGINS);
        const char *host = memmem(cors, length, "://", 3);
        if (!host || length > MAX_ORIGIN ||
            strcspn(host + 3, "/*") < (size_t)(cors + length - host - 3))
            return FAIL(error, CAIRN_BAD_INPUT,
                        "an allowed origin is '*', or like https://example.org with no path, not "
                        "'%.*s'",
                        (int)(length < 80 ? length : 80), cors);
        cors += length + strspn(cors + length, BETWEEN_ORIGINS);
    } while (*cors);
    return CAIRN_OK;
}

const char *http_allowed_origin(struct MHD_Connection *connection, const char *cors) {
    if (!cors || strcmp(cors, "*") == 0)
        return cors;
    const char *origin = request_header(connection, MHD_HTTP_HEADER_ORIGIN);
    while (origin && *cors) {
        size_t length = strcspn(cors, BETWEEN_ORIGINS);
        if (strlen(origin) == length && strncasecmp(origin, cors, length) == 0)
            return origin;
        cors += length + strspn(cors + length, BETWEEN_ORIGINS);
    }
    return NULL;
}

static void add_cors(struct MHD_Connection *connection, struct MHD_Response *response,
                     const char *allow, const char *cors) {
    const char *origin = http_allowed_origin(connection, cors);
    if (cors && origin != cors)
        MHD_add_response_header(response, "Vary", "Origin");
    if (origin)
        MHD_add_response_header(response, "Access-Control-Allow-Origin", origin);
    if (origin && allow) {
        MHD_add_response_header(response, "Access-Control-Allow-Methods", allow);
        MHD_add_response_header(response, "Access-Control-Allow-Headers",
                                "Content-Type, If-None-Match");
        MHD_add_response_header(response, "Access-Control-Max-Age", "86400");
    }
}

/* Returns whether the client has this very reply already. */
static bool add_caching(struct MHD_Connection *connection, struct MHD_Response *response,
                        http_cache cache, bytes reply) {
    static const char *const controls[] = {[HTTP_CACHE_NEVER] = "no-store",
                                           [HTTP_CACHE_CHECKED] = "no-cache",
                                           [HTTP_CACHE_BRIEFLY] = "public, max-age=60",
                                           [HTTP_CACHE_LONG] = "public, max-age=86400"};
    MHD_add_response_header(response, "Cache-Control", controls[cache]);
    if (cache == HTTP_CACHE_NEVER)
        return false;
    char tag[24];
    snprintf(tag, sizeof tag, "\"%016" PRIx64 "\"", (uint64_t)XXH3_64bits(reply.data, reply.size));
    MHD_add_response_header(response, "ETag", tag);
    const char *held = request_header(connection, MHD_HTTP_HEADER_IF_NONE_MATCH);
    return held && (strstr(held, tag) || strcmp(held, "*") == 0);
}

static unsigned usual_status(cairn_status status) {
    switch (status) {
    case CAIRN_OK:
        return MHD_HTTP_OK;
    case CAIRN_BAD_INPUT:
        return MHD_HTTP_BAD_REQUEST;
    case CAIRN_MISSING:
        return MHD_HTTP_NOT_FOUND;
    case CAIRN_BUSY:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

enum MHD_Result http_send(struct MHD_Connection *connection, http_exchange *exchange,
                          cairn_status status, const char *allow, const char *cors) {
    buffer *reply = &exchange->reply;
    struct MHD_Response *response =
        reply->failed
            ? NULL
            : MHD_create_response_from_buffer(reply->size, reply->data, MHD_RESPMEM_MUST_FREE);
    if (!response)
        return MHD_NO;
    unsigned code =
        status != CAIRN_OK && exchange->failure ? exchange->failure : usual_status(status);
    if (add_caching(connection, response, exchange->cache, buffer_bytes(reply)))
        code = MHD_HTTP_NOT_MODIFIED;
    *reply = (buffer){0};

    if (allow && status == CAIRN_OK)
        code = MHD_HTTP_NO_CONTENT;
    else
        MHD_add_response_header(response, "Content-Type",
                                exchange->type ? exchange->type : "application/json");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (exchange->policy)
        MHD_add_response_header(response, "Content-Security-Policy", exchange->policy);
    if (allow)
        MHD_add_response_header(response, "Allow", allow);
    if (status == CAIRN_BUSY)
        MHD_add_response_header(response, "Retry-After", "1");
    add_cors(connection, response, allow, cors);
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}
