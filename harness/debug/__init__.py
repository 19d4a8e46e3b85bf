"""`ahc debug`: one case with its stderr live, or under a profiler."""
