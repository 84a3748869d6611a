#include "cli/batch.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "core/base/machine.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define FLUSH_SECONDS 0.05 /* so that slow answers appear as they are found */

enum {
    CHUNK = 64 * 1024,
    STOP_CHECK_MS = 200
};

typedef struct {
    const cli *call;
    cli_batch_handler *handle;
    void *context;
    char line[CLI_BATCH_MAX_LINE + 1];
    size_t length;
    bool too_long, after_cr;
    long number;
    double flushed;
    cairn_status gravest;
} batch;

bool cli_is_batch(const cli *call) {
    return call->operand && strcmp(call->operand, "-") == 0;
}

static int gravity(cairn_status status) {
    static const int order[] = {[CAIRN_MISSING] = 1,
                                [CAIRN_BAD_INPUT] = 2,
                                [CAIRN_BUSY] = 3,
                                [CAIRN_FAILED] = 3,
                                [CAIRN_DAMAGED] = 4};
    return order[status];
}

static cairn_status flush(batch *in, cairn_error *error) {
    in->flushed = machine_seconds();
    if (fflush(stdout) != 0 && errno != EINTR)
        return FAIL(error, CAIRN_FAILED, "cannot write the output: %s", strerror(errno));
    return CAIRN_OK;
}

static cairn_status answer_line(batch *in, cairn_error *error) {
    while (in->length > 0 && (in->line[in->length - 1] == ' ' || in->line[in->length - 1] == '\t'))
        in->length--;
    in->line[in->length] = '\0';
    bool has_nul = strlen(in->line) < in->length;
    /* Any line may have the mark, since files get joined. */
    const char *line = in->line + (strncmp(in->line, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    char first = line[strspn(line, " \t")];
    if (first == '#')
        return CAIRN_OK;
    if (in->too_long)
        return FAIL(error, CAIRN_BAD_INPUT, "the line is longer than %d bytes", CLI_BATCH_MAX_LINE);
    if (has_nul)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "the line has a NUL byte; the input must be UTF-8 text");
    return first == '\0' ? CAIRN_OK : in->handle(in->call, in->context, line, error);
}

static cairn_status end_line(batch *in, cairn_error *error) {
    in->number++;
    error->message[0] = '\0';
    cairn_status status = answer_line(in, error);
    in->length = 0;
    in->too_long = false;
    if (status == CAIRN_INTERRUPTED)
        return status;
    if (status != CAIRN_OK && error->message[0])
        cli_print_error(in->call, status, error, in->number);
    if (gravity(status) > gravity(in->gravest))
        in->gravest = status;
    if (*in->call->stop)
        return FAIL(error, CAIRN_INTERRUPTED, "interrupted");
    return machine_seconds() - in->flushed > FLUSH_SECONDS ? flush(in, error) : CAIRN_OK;
}

/* A line ends with LF, CRLF or CR. */
static cairn_status split_lines(batch *in, const char *chunk, size_t size, cairn_error *error) {
    for (size_t i = 0; i < size; i++) {
        char c = chunk[i];
        bool ends_crlf = c == '\n' && in->after_cr;
        in->after_cr = c == '\r';
        if (ends_crlf)
            continue;
        if (c == '\n' || c == '\r')
            TRY(end_line(in, error));
        else if (in->length < CLI_BATCH_MAX_LINE)
            in->line[in->length++] = c;
        else if (c != ' ' && c != '\t')
            in->too_long = true;
    }
    return CAIRN_OK;
}

/* Waits for input, with an eye on the stop flag: a signal may go to another thread. */
static cairn_status read_chunk(const cli *call, char *chunk, size_t *size, cairn_error *error) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (!*call->stop) {
        if (poll(&input, 1, STOP_CHECK_MS) <= 0)
            continue;
        ssize_t got = read(STDIN_FILENO, chunk, CHUNK);
        *size = (size_t)got;
        if (got >= 0)
            return CAIRN_OK;
        if (errno != EINTR && errno != EAGAIN)
            return FAIL(error, CAIRN_FAILED, "cannot read standard input: %s", strerror(errno));
    }
    return FAIL(error, CAIRN_INTERRUPTED, "interrupted");
}

static bool is_utf16(const char *chunk, size_t size) {
    return size >= 2 && (memcmp(chunk, "\xff\xfe", 2) == 0 || memcmp(chunk, "\xfe\xff", 2) == 0);
}

cairn_status cli_batch_run(const cli *call, cli_batch_handler *handle, void *context,
                           cairn_error *error) {
    batch in = {.call = call, .handle = handle, .context = context};
    char chunk[CHUNK];
    for (size_t size = 1; size > 0;) {
        TRY(flush(&in, error));
        TRY(read_chunk(call, chunk, &size, error));
        if (in.number == 0 && in.length == 0 && is_utf16(chunk, size))
            return FAIL(error, CAIRN_BAD_INPUT, "the input is UTF-16; save it as UTF-8");
        TRY(split_lines(&in, chunk, size, error));
    }
    TRY(end_line(&in, error));
    error->message[0] = '\0';
    return in.gravest;
}
