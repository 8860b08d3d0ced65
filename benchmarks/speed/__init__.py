"""Time samefold beside scikit-learn and other tools. docs/evidence.md has the method."""
