//! Reads deliveries and their attempts.

use accounts::{Access, Result};
use model::{
    AttemptMetadata, Code, DeliveryId, DeliveryKind, DeliveryMetadata, DeliveryStatus, EndpointId, Page, Paging,
    Problem, Right, limits,
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Series, Span, deliveries_of};
use crate::Core;

/// The first characters of a response. Stored as bytes, because Postgres's text cannot hold NUL.
/// It may repeat the event, so an app that may no longer see that does not get it.
#[derive(Serialize, ToSchema)]
pub struct Excerpt(String);

model::column!(Excerpt, Vec<u8>, |excerpt| excerpt.0.clone().into(), |bytes| Ok(Excerpt(String::from_utf8(bytes)?)));

#[derive(Serialize, ToSchema, sqlx::FromRow)]
#[schema(as = WebhookDelivery)]
pub struct Delivery {
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub metadata: DeliveryMetadata,
    response_excerpt: Option<Excerpt>,
}

#[derive(Serialize, ToSchema, sqlx::FromRow)]
pub struct Attempt {
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub metadata: AttemptMetadata,
    response_excerpt: Option<Excerpt>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = WebhookDeliveryDetail)]
pub struct DeliveryDetail {
    #[serde(flatten)]
    pub delivery: Delivery,
    /// Oldest first.
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct DeliveryFilter {
    pub endpoint: Option<EndpointId>,
    pub event_type: Option<String>,
    pub kind: Option<DeliveryKind>,
    pub status: Option<DeliveryStatus>,
}

/// Steps from each of an endpoint's series to the next. A series is named `type kind status`.
const DELIVERIES: Series = Series {
    table: "deliveries",
    order: "id",
    list: "
        steps(endpoint_id, series) AS (
            SELECT id, CAST('' AS TEXT) /*pg COLLATE \"C\"*/ FROM endpoints
            WHERE app_id = $4 AND environment = $5 AND NOT deleted AND ($6 IS NULL OR id = $6)
            UNION ALL
            SELECT endpoint_id, (SELECT series FROM deliveries WHERE endpoint_id = steps.endpoint_id AND series > steps.series
                                 ORDER BY series LIMIT 1)
            FROM steps WHERE series IS NOT NULL),
        series AS (SELECT * FROM steps WHERE substr(series, 1, length($7)) = $7 AND series LIKE $8)",
    within: "deliveries.endpoint_id = s.endpoint_id AND deliveries.series = s.series",
};

const PAGE: &str = "
    SELECT d.*, a.response_status, a.response_time_ms, a.response_excerpt
    FROM page LEFT JOIN deliveries d ON d.endpoint_id = page.endpoint_id AND d.series = page.series AND d.id = page.ordinal
    LEFT JOIN attempts a ON a.delivery_id = d.id AND a.number = d.attempt_count AND a.attempted_at = d.last_attempt_at
    ORDER BY page.ordinal DESC";

impl Core {
    /// One endpoint's deliveries of the last 30 days.
    pub async fn recent_deliveries(
        &self,
        access: &Access,
        filter: &DeliveryFilter,
        paging: Paging<DeliveryId>,
    ) -> Result<Page<Delivery>> {
        let span = Span::since(self.clock.now() - limits::HISTORY, paging.before);
        let mut page = self.deliveries(access, filter, span, paging.limit).await?;
        let hidden = self.hidden_events(access, page.rows.iter().map(|row| row.metadata.event_id).collect()).await?;
        for delivery in page.rows.iter_mut().filter(|row| hidden.contains(&row.metadata.event_id)) {
            delivery.response_excerpt = None;
        }
        Ok(page)
    }

    pub(crate) async fn deliveries(
        &self,
        access: &Access,
        filter: &DeliveryFilter,
        span: Span<DeliveryId>,
        limit: u32,
    ) -> Result<Page<Delivery>> {
        access.require(Right::READ)?;
        if let Some(endpoint) = filter.endpoint {
            self.endpoint(access, endpoint).await?;
        }
        let starts_with = filter.event_type.as_deref().map_or(String::new(), |name| accounts::text::search(name) + " ");
        let ends_like = format!(
            "% {} {}",
            filter.kind.map_or("%", DeliveryKind::as_str),
            filter.status.map_or("%", DeliveryStatus::as_str)
        );
        let query = Series::newest(self.db.conn(), DELIVERIES.sql(PAGE), span, limit)
            .bind(access.app.id)
            .bind(access.environment);
        Ok(Page::cut(query.bind(filter.endpoint).bind(starts_with).bind(ends_like).all().await?, limit))
    }

    /// The delivery, if any, by which the same event did reach the same endpoint.
    pub async fn delivered_by(&self, access: &Access, of: &DeliveryMetadata) -> Result<Option<DeliveryId>> {
        self.endpoint(access, of.endpoint_id).await?;
        let sql = ["SELECT id FROM", deliveries_of!("$1", "$2"), "AND status = 'succeeded' AND superseded_by IS NULL"];
        Ok(self.db.query(sql).bind(of.event_id).bind(of.endpoint_id).column().await?.pop())
    }

    /// With `endpoint`, only if the delivery is that endpoint's.
    pub async fn delivery(
        &self,
        access: &Access,
        endpoint: Option<EndpointId>,
        id: DeliveryId,
    ) -> Result<DeliveryDetail> {
        let filter = DeliveryFilter { endpoint, ..DeliveryFilter::default() };
        let delivery = self.deliveries(access, &filter, Span::only(id), 1).await?.rows.pop();
        let mut delivery = delivery.ok_or_else(|| Problem::not_found("delivery").with_code(Code::DeliveryNotFound))?;
        let attempts = self.db.query("SELECT * FROM attempts WHERE delivery_id = $1 ORDER BY number, attempted_at");
        let mut attempts: Vec<Attempt> = attempts.bind(id).all().await?;
        if !self.hidden_events(access, vec![delivery.metadata.event_id]).await?.is_empty() {
            delivery.response_excerpt = None;
            attempts.iter_mut().for_each(|attempt| attempt.response_excerpt = None);
        }
        Ok(DeliveryDetail { delivery, attempts })
    }
}
