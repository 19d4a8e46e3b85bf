"""`ahc init`: from the official tools and a source file to a config and a first score."""
