# What the authors' program does, which made the paper's figures.
extra_operators: true
delete_keeps_children: true
push_back_ties: true
cross_gates_only: true
