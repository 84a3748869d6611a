#include "cli/signals.h"

#include <link.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <termios.h>
#include <ucontext.h>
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

/* A flipped bit in its own pages can make LMDB follow a null pointer. That is damage; the same
 * fault in any other code is a bug, and is left to crash. */
static struct { uintptr_t start, size; } lmdb_code;
static struct sigaction usual_crash;

static int find_lmdb_code(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    (void)context;
    for (int i = 0; i < library->dlpi_phnum && strstr(library->dlpi_name, "liblmdb"); i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            lmdb_code.start = library->dlpi_addr + segment->p_vaddr;
            lmdb_code.size = segment->p_memsz;
        }
    }
    return 0;
}

static uintptr_t instruction_of(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#else
    (void)context;
    return 0;
#endif
}

static void on_bad_address(int number, siginfo_t *cause, void *context) {
    bool sent = cause->si_code <= 0; /* by kill, so it does not recur on return as a fault does */
    if (!sent && instruction_of(context) - lmdb_code.start < lmdb_code.size)
        on_fault(number);
    sigaction(number, &usual_crash, NULL);
    if (sent)
        raise(number);
}

static void on_stop(int number) {
    received = number;
    stop = true;
}

void signals_catch_faults(bool json) {
    faults_as_json = json;
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_fault}, NULL);
    dl_iterate_phdr(find_lmdb_code, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_bad_address, .sa_flags = SA_SIGINFO},
              &usual_crash);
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
