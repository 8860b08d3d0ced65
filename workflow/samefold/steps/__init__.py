"""One function a job, from values to a value, and the formats that store those."""
