"""The Hydra application that reproduces both papers."""
