"""Set the guided search against its peers, into results/bench/guided.csv and guided.png."""

import sys

from experiments.bench.guided.run import main

if __name__ == "__main__":
    sys.exit(main())
