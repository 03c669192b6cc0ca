//! Counting configurations and positions without tables.
