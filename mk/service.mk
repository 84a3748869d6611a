# `cairn serve`: the file that it embeds, and what its tests need.

$(BUILD)/obj/service/routes.o: schema/openapi.yaml

TEST_PACKAGES += curl:curl yaml.py:python3-yaml jsonschema.py:python3-jsonschema \
    prometheus_client.py:python3-prometheus-client
