#include "core/store/default_path.h"

#include <stdlib.h>

/* An empty variable counts as unset. */
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

void db_default_path(buffer *path) {
    const char *own = variable("CAIRN_DB"), *data = variable("XDG_DATA_HOME"),
               *home = variable("HOME");
    if (own)
        buffer_printf(path, "%s", own);
    else if (data)
        buffer_printf(path, "%s/cairn", data);
    else
        buffer_printf(path, "%s/.local/share/cairn", home ? home : ".");
}
