"""The benchmarks. Each compares within one run, and writes to results/bench/."""
