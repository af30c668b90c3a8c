"""CSV and Excel: templates, the export, and the import."""
