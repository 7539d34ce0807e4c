"""Every query, in one module for each subject."""
