#include "core/base/units.h"

#include <inttypes.h>
#include <stdio.h>

units_text units_size(uint64_t size) {
    static const char *const names[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)size;
    int unit = 0;
    for (; value >= 1024; unit++)
        value /= 1024;
    units_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit > 0 && value < 100, value, names[unit]);
    return out;
}

units_text units_count(uint64_t count) {
    char digits[21];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    units_text out = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            out.text[at++] = ',';
        out.text[at++] = digits[i];
    }
    return out;
}

units_text units_rounded(double count) {
    static const char *const names[] = {"", " k", " M", " G", " T", " P", " E"};
    int unit = 0;
    for (; count >= 999.5 && unit < 6; unit++)
        count /= 1000;
    units_text out;
    snprintf(out.text, sizeof out.text, "%.3g%s", count, names[unit]);
    return out;
}

units_text units_seconds(double seconds) {
    units_text out;
    long whole = seconds < 1e15 ? (long)(seconds + 0.5) : 0;
    if (seconds < 1)
        snprintf(out.text, sizeof out.text, "%.0f ms", seconds * 1000);
    else if (seconds < 60)
        snprintf(out.text, sizeof out.text, "%.1f s", seconds);
    else if (seconds < 3600)
        snprintf(out.text, sizeof out.text, "%d min %d s", (int)(whole / 60), (int)(whole % 60));
    else if (seconds < 48 * 3600)
        snprintf(out.text, sizeof out.text, "%d h %d min", (int)(whole / 3600),
                 (int)(whole / 60 % 60));
    else
        snprintf(out.text, sizeof out.text, "%.3g days", seconds / 86400);
    return out;
}
