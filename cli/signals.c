#include "cli/signals.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

#include "core/cairn.h"

#define FAULT "the database is damaged or was cut short: part of its file cannot be read"

static atomic_bool stop, faults_as_json;
static atomic_int received;

static void on_fault(int number) {
    static const char text[] = "cairn: " FAULT "\n";
    static const char json[] = "{\"error\":\"" FAULT "\",\"code\":\"damaged\"}\n";
    (void)number;
    (void)!write(STDERR_FILENO, text, sizeof text - 1);
    if (faults_as_json)
        (void)!write(STDOUT_FILENO, json, sizeof json - 1);
    _exit(CAIRN_DAMAGED);
}

static void on_stop(int number) {
    received = number;
    stop = true;
}

void signals_catch_faults(bool json) {
    faults_as_json = json;
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_fault}, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error from write() */
}

void signals_catch_stops(void) {
    /* No SA_RESTART: a wait should end, so that its loop sees the flag. */
    struct sigaction action = {.sa_handler = on_stop};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

const atomic_bool *signals_stop_flag(void) {
    return &stop;
}

int signals_received(void) {
    return received;
}
