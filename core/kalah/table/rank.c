#include "core/kalah/table/rank.h"

uint64_t kalah_arrangements(int pits, int stones) {
    if (stones < 0)
        return 0;
    unsigned __int128 ways = 1;
    for (int k = 1; k < pits && ways < UINT64_MAX; k++)
        ways = ways * (unsigned)(stones + k) / (unsigned)k;
    return ways < UINT64_MAX ? (uint64_t)ways : UINT64_MAX;
}

void kalah_ranking_init(kalah_ranking *ranking, int pits) {
    *ranking = (kalah_ranking){.pits = pits};
    for (int stones = 0; stones <= KALAH_TABLE_MAX_STONES; stones++) {
        ranking->rows[stones] = (uint32_t)kalah_arrangements(pits, stones);
        for (int pit = 0; pit < pits - 1; pit++)
            ranking->later[pit][stones] = (uint32_t)kalah_arrangements(pits - pit, stones - 1);
    }
}
