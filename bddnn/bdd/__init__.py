"""Binary decision diagrams of fault trees: building, probability, cut sets and importance."""
