"""Score the saved model on rows that it never saw, and time it. docs/evidence.md has the method."""
