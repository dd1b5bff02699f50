"""Reading and writing files. Every reader states a size limit and raises InputError."""
