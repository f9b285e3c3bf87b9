"""Learn fault trees from failure data."""
