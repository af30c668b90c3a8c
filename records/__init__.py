"""Patients, wounds, visits and their files."""
