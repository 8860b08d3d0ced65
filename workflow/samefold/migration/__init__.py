"""What opens the files of earlier releases. It spells out their names, which cannot change."""
