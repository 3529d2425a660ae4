"""Names in Slavic-language text: found, put in their base form and linked."""
