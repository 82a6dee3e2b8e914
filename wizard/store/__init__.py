"""Where things are kept: directories, run folders and the journal."""
