# The sizes that results/ is made with.
results: results
seeds: 5
verdict_seeds: 30

rusnac:
  population: 400
  max_generations: 100
  unchanged_generations: 20
  large_generations: 20  # on the large table of Figure 6

bartlett:
  training_trees: 198  # of each seed
  test_trees: 20
  folds: 10  # of all the seeds' trees together
  hidden_sizes: [2, 3, 5, 8, 12]
  steps: 400
  fold_steps: 1000
