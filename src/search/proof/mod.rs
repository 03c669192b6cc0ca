//! The proof of one position, and its certificate.

pub(crate) mod certificate;
pub(crate) mod certify;
pub(crate) mod defence;
pub(crate) mod limits;
pub(crate) mod position;
pub(crate) mod reply;
