#include "tests/fuzz/lookups.h"

#include "core/base/machine.h"
#include "core/store/folder.h"
#include "tests/fuzz/fuzz.h"

static service host;
static char folder[PATH_MAX];

static void delete_database(void) {
    db_folder_delete(folder);
}

static void open_service(void) {
    snprintf(folder, sizeof folder, "%s/cairn-fuzz-XXXXXX", machine_temporary_folder());
    CHECK(mkdtemp(folder) && atexit(delete_database) == 0);
    db *database;
    cairn_error error;
    CHECK(db_open(folder, DB_WRITE, &database, &error) == CAIRN_OK);
    fuzz_fill_database(database);
    db_close(database);
    service_settings settings = {.db_path = folder, .threads = 1, .searches = 1};
    CHECK(service_open(&host, &settings, &error) == CAIRN_OK);
}

service_request fuzz_lookup_request(void) {
    if (!host.source)
        open_service();
    return (service_request){.host = &host};
}
