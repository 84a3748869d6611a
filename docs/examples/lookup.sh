#!/bin/sh
# Asks a running `cairn serve` over HTTP. Usage: lookup.sh [URL]
set -eu
server=${1:-http://127.0.0.1:7480}

# From a table.
curl -sS --get "$server/v1/kalah" --data-urlencode 'position=0 1 2 0 1 1 20 2 0 1 0 1 1 18 north'

# By search, if no table has it.
curl -sS "$server/v1/kalah?seeds=4&moves=3,6&time=100ms"

# Several at once.
curl -sS "$server/v1/batch" -H 'Content-Type: application/json' --data '{"queries": [
    {"game": "kalah", "seeds": 1},
    {"game": "peg", "board": "triangle", "moves": "a3-a1", "time": "1s"}]}'
