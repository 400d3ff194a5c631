"""What every kernel uses: C types and intrinsics, each with a Python twin."""
