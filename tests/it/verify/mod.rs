//! Checking tables, and the record of those checks.

mod foreign_records;
mod proof_records;
mod sound_tables;
