"""What `make bench` runs."""

import os

# On a clinic's server these name the real records, which a benchmark would fill and erase.
os.environ.update(WOUNDTRACK_DATABASE_URL="", WOUNDTRACK_FILES_URL="")
