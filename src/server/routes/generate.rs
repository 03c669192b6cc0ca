//! Making the small set of tables for the owner.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;

use crate::Generator;
use crate::page::{Filter, small_set};
use crate::server::reply::{self, Reply};
use crate::server::service::SiteService;

pub(super) async fn generate(State(service): State<Arc<SiteService>>, Query(filter): Query<Filter>) -> Reply {
    let site = &service.site;
    let all = filter.selection(site).map_err(|error| reply::error(&error, site))?;
    let selection = small_set(all.collection().rules, all.pieces);
    if !(site.generates && site.is_owner) {
        let cause = match site.generates {
            true => "only the address with the key that `minitb serve` printed may generate tables",
            false => "this server does not generate tables",
        };
        return Err((StatusCode::FORBIDDEN, format!("{cause}; run `{}`", site.wording.command(&selection))));
    }
    let solve = move |SiteService { site, .. }: &SiteService| {
        Generator::new(&site.tablebase, &selection).run()?;
        Ok("null".into())
    };
    reply::json(&service, &service.queues.generation, solve).await
}
