"""The shipped model set, and the code that loads and runs any set."""
