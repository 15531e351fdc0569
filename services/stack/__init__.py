"""A whole stack on loopback, with no Docker and no root: for `semtag up`, the tests and the benchmarks."""
