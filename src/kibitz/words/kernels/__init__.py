"""Build, and read, the universal word graph and the anagram index."""
