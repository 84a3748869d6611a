#include "cli/keys.h"

const cli_option cli_listen_key_options[] = {
    {"key", "FILE", "the secret key to listen with, from `cairn keygen`"},
    {"allow", "PATH", "others' public keys to admit: a file, or a folder of .pub files"},
    {"insecure", NULL, "listen to other hosts without a key, on a trusted network"},
    {0},
};

cairn_status cli_read_keys(const cli *call, wire_endpoint *endpoint, cairn_error *error) {
    if (endpoint->address && wire_address_is_in_process(endpoint->address))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "'%.80s' reaches no other process; write tcp://HOST:PORT, as in "
                    "tcp://127.0.0.1:7470",
                    endpoint->address);
    const char *key = params_get(&call->options, "key");
    const char *server_key = params_get(&call->options, "server-key");
    endpoint->allow = params_get(&call->options, "allow");
    endpoint->has_key = key != NULL;
    TRY(params_flag(&call->options, "insecure", &endpoint->insecure, error));
    if (!key && (server_key || endpoint->allow))
        return FAIL(error, CAIRN_BAD_INPUT, "--%s needs --key; make one with `cairn keygen`",
                    server_key ? "server-key" : "allow");
    if (!key)
        return CAIRN_OK;
    if (endpoint->insecure)
        return FAIL(error, CAIRN_BAD_INPUT, "give --key or --insecure, not both");
    TRY(wire_keys_read_secret(key, &endpoint->keys, error));
    endpoint->server_key = endpoint->keys.public_key;
    if (server_key)
        TRY(wire_keys_read_public(server_key, &endpoint->server_key, error));
    bool listed; /* the list is read now only to find its faults early */
    return endpoint->allow ? wire_keys_find(endpoint->allow, NULL, &listed, error) : CAIRN_OK;
}
