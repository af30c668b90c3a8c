"""The `woundtrack` command."""
