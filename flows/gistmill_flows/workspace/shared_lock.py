"""A lock that holds across machines."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

log = logging.getLogger("gistmill")

_LEASE = 60  # seconds, the shortest that Prefect allows; the lock of a dead holder opens after this


@contextmanager
def shared_lock(name: str, holder: str) -> Iterator[None]:
    """A Prefect concurrency limit of one, which its holder keeps renewing."""
    from prefect.client.orchestration import get_client
    from prefect.client.schemas.actions import GlobalConcurrencyLimitCreate
    from prefect.concurrency.sync import concurrency
    from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound

    name = f"gistmill-{name}"
    with get_client(sync_client=True) as client:
        try:
            if client.read_global_concurrency_limit_by_name(name).active_slots:
                log.info(
                    "Waiting for %s to finish. If it died, Prefect frees %s in about a minute.",
                    holder,
                    name,
                )
        except ObjectNotFound:
            with suppress(ObjectAlreadyExists):
                client.create_global_concurrency_limit(
                    GlobalConcurrencyLimitCreate(name=name, limit=1)
                )
    with concurrency(name, lease_duration=_LEASE, strict=True):
        yield
