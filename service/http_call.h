/* One HTTP request's life: its limits, its route, its trip to another thread, and its reply. */
#ifndef SERVICE_HTTP_CALL_H
#define SERVICE_HTTP_CALL_H

#include "service/clients.h"
#include "service/http_loop.h"
#include "service/service.h"

/* What all of a server's requests share. */
typedef struct {
    service *host;
    const char *cors;
    client_list clients;
    atomic_int deferred; /* requests in other threads' hands */
    atomic_int unsent;   /* requests received whole and not yet completed */
} http_front;

/* What those of one event loop share: the `context` of the callbacks below. */
typedef struct {
    http_front *front;
    http_loop loop;
} http_station;

/* libmicrohttpd calls this with a request's first line. The socket's context must be its client. */
void *http_call_begin(void *context, const char *url, struct MHD_Connection *connection);
/* ... this with the headers, with each piece of the body, at its end, and on resuming. */
enum MHD_Result http_call_step(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *data,
                               size_t *size, void **state);
/* ... and this when the reply has gone, or the connection has. */
void http_call_end(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode how);

#endif
