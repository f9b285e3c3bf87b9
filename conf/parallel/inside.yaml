# One run at a time, with its variation and evaluation spread over the cores.
across: 1
inside: 16
