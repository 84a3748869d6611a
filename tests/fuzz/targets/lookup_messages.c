/* A LookupRequest. The reply must decode, and have its id and either an error or every result. */
#include "service/messages.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/lookups.h"

void fuzz_lookup_messages(bytes input) {
    Cairn__LookupRequest *asked = cairn__lookup_request__unpack(NULL, input.size, input.data);
    if (!asked)
        return;
    service_request request = fuzz_lookup_request();
    buffer encoded = {0};
    cairn_status status = messages_answer(&request, asked, &encoded);
    Cairn__LookupReply *reply = cairn__lookup_reply__unpack(NULL, encoded.size, encoded.data);
    CHECK(reply && reply->id == asked->id);
    CHECK(status == CAIRN_OK ? reply->n_results == asked->n_queries : reply->error != NULL);
    cairn__lookup_reply__free_unpacked(reply, NULL);
    cairn__lookup_request__free_unpacked(asked, NULL);
    buffer_free(&encoded);
    answer_view_drop(request.view);
}
