# @package _global_
# Sections 5.3 and 7: what the duplicate filter and the cache each save.
defaults:
  - /experiment/single@_here_

timed: true
sweep:
  - &grid
    dataset: [covid-19, mpps]
    search.duplicate_filter: [false, true]
    search.cache: [false, true]
    seed: ${upto:${seeds}}
  - <<: *grid
    dataset: [large]
    search.max_generations: ["${budget.rusnac.large_generations}"]
