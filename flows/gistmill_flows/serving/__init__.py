"""An HTTP server for one model. It needs no Prefect, DVC, Great Expectations or MLflow.

    access ─ app ─ admission ─ dispatcher ─ pool ┊ worker ─ handler ─ native, invocations
                               reloader ───┘

One process speaks HTTP and hands on each body unparsed. Worker processes, right of the dotted
line, parse and summarize. A pool of workers holds one version for life, and the reloader starts a
new pool when the model's source changes.
"""
