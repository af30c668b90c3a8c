"""Photo in, Assessment out."""
