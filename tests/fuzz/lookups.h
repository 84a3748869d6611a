/* What the targets for lookup requests share. */
#ifndef TESTS_FUZZ_LOOKUPS_H
#define TESTS_FUZZ_LOOKUPS_H

#include "service/service.h"

/* A request to a service that has a few small tables. It may not search. Drop its view after use.
 */
service_request fuzz_lookup_request(void);

#endif
