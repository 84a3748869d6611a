#include "core/upkeep/sheet.h"

#include <errno.h>

#include "core/base/digits.h"
#include "core/base/units.h"

#define WRITE_BYTES (64 * KIB)

static void add(sheet *out, const char *text) {
    buffer_append(&out->pending, text, strlen(text));
}

void sheet_begin(sheet *out, const char *const *columns, uint64_t records) {
    out->columns = columns;
    for (int i = 0; out->format == SHEET_CSV && columns[i]; i++)
        buffer_printf(&out->pending, "%s%c", columns[i], columns[i + 1] ? ',' : '\n');
    upkeep_begin(out->watch, "exporting", "positions", records);
}

static void begin_field(sheet *out) {
    if (out->format == SHEET_JSON_LINES) {
        add(out, out->column ? ",\"" : "{\"");
        add(out, out->columns[out->column]);
        add(out, "\":");
    } else if (out->column) {
        add(out, ",");
    }
    out->column++;
}

void sheet_text(sheet *out, bytes text) {
    begin_field(out);
    if (out->format == SHEET_JSON_LINES)
        add(out, "\"");
    buffer_append(&out->pending, text.data, text.size);
    if (out->format == SHEET_JSON_LINES)
        add(out, "\"");
}

void sheet_number(sheet *out, int number) {
    char digits[sizeof "-2147483648"];
    begin_field(out);
    buffer_append(&out->pending, digits, (size_t)(put_int(digits, number) - digits));
}

void sheet_flag(sheet *out, bool flag) {
    begin_field(out);
    add(out, flag ? "true" : "false");
}

void sheet_unknown(sheet *out) {
    begin_field(out);
    if (out->format == SHEET_JSON_LINES)
        add(out, "null");
}

static cairn_status write_pending(sheet *out, cairn_error *error) {
    size_t size = out->pending.size;
    uint64_t records = out->pending_records;
    out->pending.size = out->pending_records = 0;
    if (out->pending.failed)
        return OUT_OF_MEMORY(error);
    if (size && fwrite(out->pending.data, 1, size, out->file) != size)
        return FAIL(error, CAIRN_FAILED, "cannot write the output: %s", strerror(errno));
    return upkeep_advance(out->watch, records, error);
}

cairn_status sheet_end_record(sheet *out, cairn_error *error) {
    add(out, out->format == SHEET_JSON_LINES ? "}\n" : "\n");
    out->column = 0;
    out->pending_records++;
    return out->pending.size >= WRITE_BYTES ? write_pending(out, error) : CAIRN_OK;
}

cairn_status sheet_finish(sheet *out, cairn_status status, cairn_error *error) {
    if (status == CAIRN_OK)
        status = write_pending(out, error);
    buffer_free(&out->pending);
    return status;
}
