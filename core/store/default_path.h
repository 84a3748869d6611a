/* Where the database is when nobody says. */
#ifndef CORE_STORE_DEFAULT_PATH_H
#define CORE_STORE_DEFAULT_PATH_H

#include "core/base/bytes.h"

/* Appends $CAIRN_DB, else $XDG_DATA_HOME/cairn, else ~/.local/share/cairn. */
void db_default_path(buffer *path);

#endif
