//! What all requests of the owner share, or all of the visitors.

use std::sync::Arc;

use super::queues::Queues;
use crate::generate::TemporaryTables;
use crate::page::Site;

pub(super) struct SiteService {
    pub(super) site: Site,
    /// The site's own.
    pub(super) distances: Arc<TemporaryTables>,
    pub(super) queues: Arc<Queues>,
}
