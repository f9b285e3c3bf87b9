# @package _global_
# Section 2.2: random trees, each with its eleven characteristics and its nodes under six orderings.
run:
  _target_: experiments.bartlett.corpus.draw
  training_trees: ${budget.bartlett.training_trees}
  test_trees: ${budget.bartlett.test_trees}
  seed: ${seed}

sweep:
  seed: ${upto:${seeds},${budget.verdict_seeds}}
