"""The test-set browser: where a model set fails."""
