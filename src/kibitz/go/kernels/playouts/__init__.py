"""Games played to the end at random, and the policies that choose their moves."""
