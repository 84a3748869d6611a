#include "cli/signals.h"

#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "core/cairn.h"

#define FAULT "the database is damaged or was cut short: part of its file cannot be read"

static atomic_bool stop, faults_as_json;
static atomic_int received;

static struct {
    atomic_bool guarded;
    struct termios modes;
    const char *leave_screen;
} terminal;

static void restore_terminal(void) {
    if (!terminal.guarded)
        return;
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    if (terminal.leave_screen)
        (void)!write(STDOUT_FILENO, terminal.leave_screen, strlen(terminal.leave_screen));
}

static void on_quit(int number) {
    restore_terminal();
    raise(number);
}

void signals_guard_terminal(const char *leave_screen) {
    terminal.leave_screen = leave_screen;
    terminal.guarded = tcgetattr(STDIN_FILENO, &terminal.modes) == 0;
    sigaction(SIGQUIT, &(struct sigaction){.sa_handler = on_quit, .sa_flags = SA_RESETHAND}, NULL);
}

void signals_release_terminal(void) {
    terminal.guarded = false;
}

static void on_fault(int number) {
    static const char text[] = "cairn: " FAULT "\n";
    static const char json[] = "{\"error\":\"" FAULT "\",\"code\":\"damaged\"}\n";
    (void)number;
    restore_terminal();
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
