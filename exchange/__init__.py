"""What enters and leaves a clinic: spreadsheets, PDF, FHIR and data sets."""
