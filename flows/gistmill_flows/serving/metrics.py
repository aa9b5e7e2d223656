"""The server's Prometheus metrics. No label holds anything that a request sent."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from gistmill_flows.serving.admission import Admission
from gistmill_flows.serving.messages import Reply
from gistmill_flows.serving.reloader import Reloader

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self, reloader: Reloader, admission: Admission) -> None:
        self._reloader = reloader
        self._registry = registry = CollectorRegistry()
        self._requests = Counter(
            "gistmill_requests", "Requests to summarize.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "gistmill_request_seconds",
            "Time to answer.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._rows = Counter("gistmill_rows", "Rows in replies.", ["outcome"], registry=registry)
        self.batch_size = Histogram(
            "gistmill_batch_size",
            "Requests that a worker took at once.",
            buckets=(1, 2, 4, 8, 16, 32),
            registry=registry,
        )
        in_progress = Gauge(
            "gistmill_requests_in_progress", "Requests that wait or run.", registry=registry
        )
        in_progress.set_function(lambda: admission.requests)
        registry.register(self)

    def count(self, route: str, reply: Reply, seconds: float) -> None:
        self._requests.labels(route, reply.status).inc()
        self._seconds.labels(route).observe(seconds)
        self._rows.labels("summary").inc(reply.summaries)
        self._rows.labels("error").inc(reply.errors)

    def collect(self) -> list[Metric]:
        """The state of the model. The registry calls this for each scrape."""
        reloader, info = self._reloader, self._reloader.pool.info
        labels = ["model", "version", "method"]
        model = GaugeMetricFamily("gistmill_model_info", "The version in service.", labels=labels)
        model.add_metric([info.model, str(info.version or ""), info.method], 1)
        stale = "1 while the source can't be read, or its version doesn't load."
        return [
            model,
            GaugeMetricFamily("gistmill_model_stale", stale, bool(reloader.problem)),
            CounterMetricFamily("gistmill_model_swaps", "Versions swapped in.", reloader.swaps),
        ]

    def text(self) -> bytes:
        return generate_latest(self._registry)
