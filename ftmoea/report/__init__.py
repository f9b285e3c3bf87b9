"""Results as text, as JSON and as the error-size front."""
