"""Time a generation of FT-MOEA and FT-MOEA-CM, into results/bench/moea.csv."""

import sys

from experiments.bench.moea import main

if __name__ == "__main__":
    sys.exit(main())
