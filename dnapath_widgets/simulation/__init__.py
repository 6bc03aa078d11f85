"""The simulation study of Grimes et al. (2019): networks with known truth, and scoring by it."""
