"""External validation: fixed models on cohorts that played no part in their making."""
