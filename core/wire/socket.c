#include "core/wire/socket.h"

#include <arpa/inet.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/array.h"
#include "core/base/wakeup.h"

enum {
    LINGER_MS = 200,
    RECONNECT_MS = 50,
    RECONNECT_MAX_MS = 1000
};

cairn_status wire_context_open(void **context, cairn_error *error) {
    *context = zmq_ctx_new();
    if (!*context)
        return FAIL(error, CAIRN_FAILED, "cannot start ZeroMQ: %s", zmq_strerror(errno));
    return CAIRN_OK;
}

void wire_context_close(void *context) {
    while (context && zmq_ctx_term(context) != 0 && errno == EINTR) {
    }
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_loopback(const char *host) {
    struct in_addr address;
    return strcmp(host, "[::1]") == 0 ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

static bool is_port(const char *text) {
    size_t digits = strspn(text, "0123456789");
    long port = strtol(text, NULL, 10);
    return text[digits] == '\0' && digits <= 5 && port > 0 && port <= UINT16_MAX;
}

/* Checks the address, and puts it as ZeroMQ wants it. */
static cairn_status resolve(const char *address, bool listening, wire_address *out,
                            cairn_error *error) {
    bool fits = snprintf(out->text, sizeof out->text, "%s", address) < (int)sizeof out->text;
    if (fits && (starts_with(address, "inproc://") || starts_with(address, "ipc://")))
        return CAIRN_OK;
    const char *colon = strrchr(address, ':');
    if (!fits || !starts_with(address, "tcp://") || colon < address + strlen("tcp://") ||
        !(is_port(colon + 1) || (listening && strcmp(colon + 1, "*") == 0)))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "'%.80s' is not an address such as tcp://127.0.0.1:7470", address);
    char host[sizeof out->text];
    const char *first = address + strlen("tcp://");
    snprintf(host, sizeof host, "%.*s", (int)(colon - first), first);
    if (strcmp(host, "localhost") == 0)
        snprintf(out->text, sizeof out->text, "tcp://127.0.0.1%s", colon);
    else if (!is_loopback(host))
        return FAIL(error, CAIRN_BAD_INPUT, "%s is not a loopback address; use 127.0.0.1", host);
    return CAIRN_OK;
}

static void set_option(void *socket, int option, int value) {
    zmq_setsockopt(socket, option, &value, sizeof value);
}

static cairn_status open_socket(const wire_endpoint *endpoint, int type, bool listening,
                                void **socket, cairn_error *error) {
    wire_address address;
    TRY(resolve(endpoint->address, listening, &address, error));
    *socket = zmq_socket(endpoint->context, type);
    if (!*socket)
        return FAIL(error, CAIRN_FAILED, "cannot make a socket: %s", zmq_strerror(errno));
    set_option(*socket, ZMQ_LINGER, LINGER_MS);
    set_option(*socket, ZMQ_SNDHWM, 0);
    set_option(*socket, ZMQ_RCVHWM, 0);
    set_option(*socket, ZMQ_IMMEDIATE, 1);
    set_option(*socket, ZMQ_RECONNECT_IVL, RECONNECT_MS);
    set_option(*socket, ZMQ_RECONNECT_IVL_MAX, RECONNECT_MAX_MS);
    set_option(*socket, ZMQ_IPV6, strchr(address.text, '[') != NULL);
    if (type == ZMQ_ROUTER)
        set_option(*socket, ZMQ_ROUTER_MANDATORY, 1);
    if ((listening ? zmq_bind : zmq_connect)(*socket, address.text) == 0)
        return CAIRN_OK;

    int cause = errno;
    zmq_close(*socket);
    *socket = NULL;
    if (cause == EADDRINUSE)
        return FAIL(error, CAIRN_FAILED,
                    "%s is in use; stop what listens there or choose another port", address.text);
    return FAIL(error, CAIRN_FAILED, "cannot %s %s: %s", listening ? "listen on" : "connect to",
                address.text, zmq_strerror(cause));
}

cairn_status wire_listen(const wire_endpoint *endpoint, int type, void **socket,
                         cairn_error *error) {
    return open_socket(endpoint, type, true, socket, error);
}

cairn_status wire_connect(const wire_endpoint *endpoint, int type, void **socket,
                          cairn_error *error) {
    return open_socket(endpoint, type, false, socket, error);
}

wire_address wire_bound_address(void *socket) {
    wire_address address = {""};
    size_t size = sizeof address.text;
    zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, address.text, &size);
    return address;
}

void wire_wait(void *socket, short events, int wakeup, double seconds) {
    zmq_pollitem_t items[] = {{.socket = socket, .events = events},
                              {.fd = wakeup, .events = ZMQ_POLLIN}};
    zmq_poll(items, wakeup >= 0 ? 2 : 1, (long)ceil(MAX(seconds, 0) * 1000));
    if (items[1].revents)
        wakeup_clear(wakeup);
}
