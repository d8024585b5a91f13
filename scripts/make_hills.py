#!/usr/bin/env python3
"""Writes the sample world's height map. Run it again after changing the numbers here.

Usage: scripts/make_hills.py
"""
import math
import pathlib
import random
import struct
import sys
import zlib

# As in world.terrain(), in config/sampleworld/world.py.
SIZE_M = 2048
HEIGHT_M = 80
SAMPLES = 513

# Each layer of noise has a wavelength and a height, in metres.
LAYERS = [(340, 34), (105, 38), (47, 4)]

# The village and the hunting ground, as x, z, half width and half depth.
LEVEL_PLACES = [(0, 0, 92, 96), (0, -630, 130, 130)]
FOOTHILLS_M = 60
RISE_M = 300

# Heights are rounded to 2 cm, which makes the file much smaller.
SAMPLE_STEP = 16


def ease(share):
    share = min(1, max(0, share))
    return share * share * (3 - 2 * share)


def noise(seed):
    """A smooth random function of the plane, from 0 to 1, with features about 1 apart."""
    draw = random.Random(seed).random
    values = [[draw() for _ in range(64)] for _ in range(64)]
    cos, sin = math.cos(seed), math.sin(seed)

    def at(x, z):
        u, v = x * cos - z * sin, x * sin + z * cos
        i, j = math.floor(u), math.floor(v)
        across, down = ease(u - i), ease(v - j)
        near, far = (row[i % 64] + (row[(i + 1) % 64] - row[i % 64]) * across
                     for row in (values[j % 64], values[(j + 1) % 64]))
        return near + (far - near) * down
    return at


NOISES = [noise(seed) for seed in (4, 7, 12)]


def height_m(x, z):
    away_m = min(math.hypot(max(0, abs(x - cx) - width), max(0, abs(z - cz) - depth))
                 for cx, cz, width, depth in LEVEL_PLACES)
    hills_m = sum(tall * at(x / length, z / length) for (length, tall), at in zip(LAYERS, NOISES))
    share = 0.42 * ease(away_m / FOOTHILLS_M) + 0.58 * ease(away_m / RISE_M)
    # The edge is level too, since its height goes on for ever.
    return hills_m * share * ease((SIZE_M / 2 - max(abs(x), abs(z))) / RISE_M)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(rows):
    """A 16-bit greyscale PNG. Each row is stored as its difference from the last."""
    lines, last = [], bytes(2 * len(rows))
    for row in rows:
        line = struct.pack(">%dH" % len(row), *row)
        lines.append(b"\2" + bytes((new - old) % 256 for new, old in zip(line, last)))
        last = line
    header = struct.pack(">IIBBBBB", len(rows), len(rows), 16, 0, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
            + chunk(b"IDAT", zlib.compress(b"".join(lines), 9)) + chunk(b"IEND", b""))


def main():
    if len(sys.argv) > 1:
        print(__doc__)
        sys.exit(0 if sys.argv[1] in ("-h", "--help") else 2)
    places = [SIZE_M * (i / (SAMPLES - 1) - 0.5) for i in range(SAMPLES)]
    rows = [[SAMPLE_STEP * round(height_m(x, z) / HEIGHT_M * 65535 / SAMPLE_STEP) for x in places]
            for z in places]
    project = pathlib.Path(__file__).resolve().parent.parent
    (project / "config/sampleworld/hills.png").write_bytes(png(rows))


if __name__ == "__main__":
    main()
