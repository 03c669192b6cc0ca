//! Searches over whole tables.
