"""A FHIR R4 bundle, aligned with HL7's Skin and Wound Assessment guide."""
