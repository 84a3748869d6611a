/* The HTTP server: libmicrohttpd's event loops, in front of the routes of route.h. */
#ifndef SERVICE_HTTP_H
#define SERVICE_HTTP_H

#include "service/service.h"

enum {
    HTTP_MAX_URL = 8192 /* bytes */
};

typedef struct {
    const char *address; /* see listen.h */
    const char *cors;    /* NULL, "*", or the allowed origins with commas between */
    int max_connections;
    double idle_seconds;
} http_settings;

typedef struct http_server http_server;

/* CAIRN_BUSY if the address is in use. */
cairn_status http_start(service *host, const http_settings *settings, http_server **started,
                        cairn_error *error);
/* Ends the searches, and gives the replies under way a moment to be sent. */
void http_stop(http_server *server);
/* Call a few times a second: cuts off slow clients, and ends the searches of vanished ones. */
void http_tick(http_server *server);

const char *http_url(const http_server *server);
int http_port(const http_server *server);

#endif
