/* The framing of cluster messages. The input is frames, each after a byte that gives its size.
 * However bad a message is, all of it must be consumed, and the next must arrive unharmed. */
#include "core/store/seal.h"
#include "core/wire/message.h"
#include "core/wire/socket.h"
#include "tests/fuzz/fuzz.h"

static void *listener, *sender;

static void connect_sockets(void) {
    wire_endpoint endpoint = {.address = "inproc://fuzz"};
    cairn_error error;
    CHECK(wire_context_open(&endpoint.context, &error) == CAIRN_OK);
    CHECK(wire_listen(&endpoint, ZMQ_ROUTER, &listener, &error) == CAIRN_OK);
    CHECK(wire_connect(&endpoint, ZMQ_DEALER, &sender, &error) == CAIRN_OK);
}

static void send_frames(bytes input) {
    do {
        size_t size = fuzz_byte(&input);
        size = MIN(size, input.size);
        CHECK(zmq_send(sender, input.data, size, size < input.size ? ZMQ_SNDMORE : 0) >= 0);
        input = (bytes){input.data + size, input.size - size};
    } while (input.size > 0);
}

static cairn_status receive(wire_message *message, cairn_error *error) {
    wire_wait(listener, ZMQ_POLLIN, -1, 60);
    return wire_receive(listener, true, message, error);
}

static void check_message(const wire_message *message) {
    cairn_error error = {""};
    CHECK(message->blocks.count == message->envelope->n_blocks);
    for (size_t i = 0; i < message->blocks.count; i++) {
        const wire_block *block = message->blocks.items[i];
        bytes sealed = fuzz_copy(block->sealed);
        fuzz_accepted(seal_check(block->key, sealed, NULL, &error), CAIRN_DAMAGED, &error);
        fuzz_free(sealed);
    }
}

void fuzz_frames(bytes input) {
    if (!listener)
        connect_sockets();
    send_frames(input);
    Cairn__Hello hello = CAIRN__HELLO__INIT;
    hello.threads = 7;
    CHECK(wire_send(sender, NULL, WIRE_ENVELOPE(HELLO, hello, &hello)));

    wire_message message;
    cairn_error error = {""};
    cairn_status status = receive(&message, &error);
    if (fuzz_accepted(status, status == CAIRN_DAMAGED ? status : CAIRN_BAD_INPUT, &error))
        check_message(&message);
    wire_message_free(&message);

    CHECK(receive(&message, &error) == CAIRN_OK);
    CHECK(message.envelope->body_case == CAIRN__ENVELOPE__BODY_HELLO &&
          message.envelope->hello->threads == 7);
    wire_message_free(&message);
}
