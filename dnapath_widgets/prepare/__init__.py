"""From measured values to those that are compared: scale, gaps and covariates."""
