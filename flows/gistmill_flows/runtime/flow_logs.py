"""Shows gistmill's progress lines on the flow's page in Prefect's UI."""

import logging

from prefect.context import FlowRunContext
from prefect.logging.handlers import APILogHandler


class _InsideFlows(APILogHandler):
    def emit(self, record: logging.LogRecord) -> None:
        if FlowRunContext.get():
            super().emit(record)


def send_logs_to_prefect() -> None:
    log = logging.getLogger("gistmill")
    if not any(isinstance(handler, _InsideFlows) for handler in log.handlers):
        log.addHandler(_InsideFlows())
    log.setLevel(log.level or logging.INFO)
