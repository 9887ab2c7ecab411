"""Drives a masked lane with random sharings and masks."""


def shared(values, bits, random):
    """Return each value as a pair of XOR shares, domain 0 lowest."""
    masks = (random.getrandbits(bits) for _ in values)
    return [mask << bits | value ^ mask for value, mask in zip(values, masks, strict=True)]


def opened(pairs, bits):
    return [(pair ^ pair >> bits) % 2**bits for pair in pairs]


def run(unit, inputs, output, latency, random):
    count, bits = len(next(iter(inputs.values()))), unit.ports["random_i"].bits
    masks = [random.getrandbits(bits) for _ in range(count)]
    return unit.run({**inputs, "random_i": masks}, [output], latency)[output]
