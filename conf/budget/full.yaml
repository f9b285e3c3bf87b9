# The sizes that results/ is made with.
results: results
seeds: 5
verdict_seeds: 30

rusnac:
  population: 400
  max_generations: 100
  unchanged_generations: 20
  large_generations: 20  # on the large table of Figure 6
