"""`bddnn analyze` beside SCRAM, for time, and beside CUDD's sifting, for nodes."""
