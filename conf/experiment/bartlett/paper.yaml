# @package _global_
# Section 3: train, rank and retrain on one seed's trees, as many as the paper had.
needs: bartlett/corpus

run:
  _target_: experiments.bartlett.trial.on_seed
  hidden_sizes: ${budget.bartlett.hidden_sizes}
  steps: ${budget.bartlett.steps}
  seed: ${seed}

sweep:
  seed: ${upto:${seeds},${budget.verdict_seeds}}
