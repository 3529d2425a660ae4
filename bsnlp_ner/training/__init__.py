"""Making model folders: by a protocol from the public corpora, or from a user's own data."""
