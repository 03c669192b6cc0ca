//! Choosing, ordering and running jobs.
