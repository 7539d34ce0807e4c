"""Work on a whole database: opening, migrating, checking, copying and backing it up."""
