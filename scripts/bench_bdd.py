"""Set `bddnn analyze` beside SCRAM and CUDD, into results/bench/bdd.csv and bdd.png."""

import sys

from experiments.bench.bdd.main import main

if __name__ == "__main__":
    sys.exit(main())
