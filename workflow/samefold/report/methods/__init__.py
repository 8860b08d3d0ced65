"""A paper's methods: a short paragraph, and a supplement with every setting."""
