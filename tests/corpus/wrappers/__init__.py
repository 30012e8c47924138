"""A wrapper for each host, written from the host's own source or specification. Each has the
SUFFIXES of its files, and `wrap`, which fills a script for one of them."""
