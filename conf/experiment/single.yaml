# @package _global_
# One run of Rusnac's algorithm. The sweeps in rusnac/ build on it.
run:
  _target_: experiments.rusnac.run.run
  dataset: ${dataset}
  noise: ${noise}
  objectives: ${objectives.names}
  variant: ${variant}
  search: ${search}
  workers: ${parallel.inside}
  seed: ${seed}
