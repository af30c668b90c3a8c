"""Forms that keep unsaved work, and the ways in which a page offers them."""
