"""Downloads. A file is made, and audited, only when someone asks for it."""
