"""Time each command and Python entry point, into results/bench/interfaces.csv."""

import sys

from experiments.bench.interfaces import main

if __name__ == "__main__":
    sys.exit(main())
