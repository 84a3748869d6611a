/* Turning a route's result into an HTTP response: status, caching and cross-origin headers. */
#ifndef SERVICE_HTTP_REPLY_H
#define SERVICE_HTTP_REPLY_H

#include <microhttpd.h>

#include "service/route.h"

/* Refuses a list of origins that no browser's Origin header could match. */
cairn_status http_check_cors(const char *cors, cairn_error *error);
/* The Access-Control-Allow-Origin that the request has earned, or NULL. */
const char *http_allowed_origin(struct MHD_Connection *connection, const char *cors);

/* Queues the exchange's reply, which it takes over. `allow` is NULL, or the methods of the path,
 * for an OPTIONS request or a wrong method. */
enum MHD_Result http_send(struct MHD_Connection *connection, http_exchange *exchange,
                          cairn_status status, const char *allow, const char *cors);

#endif
