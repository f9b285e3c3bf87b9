"""Measure the ordering selector's accuracy and regret, into results/bench/selector*."""

import sys

from experiments.bench.selector import main

if __name__ == "__main__":
    sys.exit(main())
