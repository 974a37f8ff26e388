"""Time everything, and print the tables of docs/performance.md. Needs Linux and a C compiler."""

import argparse

from benchmarks import ratios
from benchmarks.scaling import scaling
from benchmarks.shards import shards

SECTIONS = {
    "c": ratios.against_c,
    "plain": ratios.against_plain_mesa,
    "learners": ratios.every_learner,
    "waits": ratios.waits,
    "shards": shards,
    "scaling": scaling,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    for name in parser.parse_args().only:
        SECTIONS[name]()
