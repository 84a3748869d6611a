#include "core/kalah/table/summary.h"

void kalah_summary_add(kalah_summary *summary, const kalah_summary *more) {
    summary->digest += more->digest;
    summary->bytes += more->bytes;
    for (int take = 0; take <= KALAH_TABLE_MAX_STONES; take++)
        summary->takes[take] += more->takes[take];
}

uint64_t kalah_summary_positions(const kalah_summary *summary) {
    uint64_t positions = 0;
    for (int take = 0; take <= KALAH_TABLE_MAX_STONES; take++)
        positions += summary->takes[take];
    return positions;
}

Cairn__KalahSummary kalah_summary_to_message(const kalah_summary *summary, int layer) {
    Cairn__KalahSummary message = CAIRN__KALAH_SUMMARY__INIT;
    message.digest = summary->digest;
    message.bytes = summary->bytes;
    message.n_takes = (size_t)layer + 1;
    message.takes = (uint64_t *)summary->takes;
    return message;
}

bool kalah_summary_from_message(const Cairn__KalahSummary *message, int layer, uint64_t positions,
                                kalah_summary *summary) {
    if (!message || message->n_takes != (size_t)layer + 1)
        return false;
    *summary = (kalah_summary){.digest = message->digest, .bytes = message->bytes};
    memcpy(summary->takes, message->takes, message->n_takes * sizeof *message->takes);
    return kalah_summary_positions(summary) == positions;
}
