"""How sure one can be: intervals, comparisons and the verdict. See docs/statistics.md."""
