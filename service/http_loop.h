/* A thread that drives one libmicrohttpd daemon.
 *
 * The library's own threads are not used: in 0.9.75, when epoll reports exactly 128 events they
 * wait for one more before serving any, which stalls a busy server. */
#ifndef SERVICE_HTTP_LOOP_H
#define SERVICE_HTTP_LOOP_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#define HTTP_LOOP_FLAGS (MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME)

typedef struct {
    struct MHD_Daemon *daemon;
    pthread_t thread;
    int bell; /* wakes the thread */
    atomic_bool stopping;
} http_loop;

/* Takes over `daemon`, which was started with HTTP_LOOP_FLAGS, even if this fails. */
bool http_loop_start(http_loop *loop, struct MHD_Daemon *daemon);
/* Closes every connection. None may be suspended. */
void http_loop_stop(http_loop *loop);

/* Safe from any thread. */
void http_loop_resume(http_loop *loop, struct MHD_Connection *suspended);

#endif
