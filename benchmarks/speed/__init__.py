"""Time whole commands in fresh folders, in turns with the last release or with other tools."""
