"""Records and data sets, in and out of files."""
