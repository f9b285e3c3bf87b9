across: 1
inside: 1
