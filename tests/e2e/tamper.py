"""Reads and alters a database behind the program's back."""

import struct

import lmdb
import xxhash

CHUNK = 1024


def seal(key, payload):
    seed = xxhash.xxh3_64_intdigest(key.encode(), seed=len(payload))
    sums = (
        xxhash.xxh3_64_intdigest(payload[at:][:CHUNK], seed=(seed + at) % 2**64)
        for at in range(0, max(len(payload), 1), CHUNK)
    )
    return payload + b"".join(struct.pack("<Q", checksum) for checksum in sums)


def payload_of(sealed):
    chunks = -(-len(sealed) // (CHUNK + 8))
    return sealed[: -8 * chunks]


def blocks(folder, prefix=""):
    """The sealed blocks whose keys start with `prefix`."""
    with lmdb.open(str(folder), readonly=True, lock=False) as env, env.begin() as transaction:
        pairs = ((key.decode(), value) for key, value in transaction.cursor())
        return {key: value for key, value in pairs if key.startswith(prefix)}


def write(folder, changes):
    """Stores each value as it is, and deletes the keys whose value is None."""
    with lmdb.open(str(folder), map_size=2**32, sync=False) as env:
        with env.begin(write=True) as transaction:
            for key, value in changes.items():
                if value is None:
                    assert transaction.delete(key.encode()), key
                else:
                    transaction.put(key.encode(), value)


def flipped(data, at, bits=1):
    changed = bytearray(data)
    changed[at] ^= bits
    return bytes(changed)


def corrupt(folder, key):
    """Flips a bit, as a failing disk would."""
    sealed = blocks(folder, key)[key]
    write(folder, {key: flipped(sealed, len(sealed) // 2)})


def delete(folder, key):
    write(folder, {key: None})


def forge(folder, key, at, bits=1):
    """Flips bits and seals the block again, as a worker with bad memory would."""
    payload = payload_of(blocks(folder, key)[key])
    write(folder, {key: seal(key, flipped(payload, at, bits))})


def put_bounds(folder, key, lower, upper):
    """Writes a KalahBookEntry."""
    write(folder, {key: seal(key, bytes([8, lower, 16, upper]))})
