"""Patients, wounds, visits and their files. `docs/records.md` maps the modules."""
