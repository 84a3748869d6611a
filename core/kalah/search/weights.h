/* The fitted networks that are built into the program. `make weights` fits them again. */
#ifndef CORE_KALAH_SEARCH_WEIGHTS_H
#define CORE_KALAH_SEARCH_WEIGHTS_H

#include "core/kalah/search/guide.h"

kalah_estimator kalah_fitted_estimator(const kalah_rules *rules);
/* `table_stones` is -1 if there is no table. */
kalah_guide kalah_fitted_guide(const kalah_rules *rules, int table_stones);

#endif
