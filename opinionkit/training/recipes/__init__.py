"""One recipe for each kind of model."""
