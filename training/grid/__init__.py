"""Tools for the bots of gridded Go. Run them in training/, for example as `python3 -m grid.measure`."""
