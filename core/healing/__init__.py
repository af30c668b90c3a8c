"""Confirmed visits in, trends and concerns out. `docs/healing.md` states each rule."""
