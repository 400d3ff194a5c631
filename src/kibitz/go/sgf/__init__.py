"""The Smart Game Format."""
