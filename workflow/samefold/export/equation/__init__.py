"""An additive model as formulas, from which the calculators and the manuscript are written."""
