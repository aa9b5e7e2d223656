# The default image serves an exported model: see docs/serving.md.
# `--target team` is the whole product, which compose.yaml uses for the servers and the worker.

FROM python:3.11-slim AS base
ENV PATH=/opt/venv/bin:$PATH
RUN useradd --create-home --uid 10001 gistmill

# The larger image has a compiler, for any library that has no wheel for the platform.
FROM python:3.11 AS source
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1
RUN python -m venv /opt/venv
WORKDIR /source
COPY constraints.txt requirements-serve.txt ./

FROM source AS team-install
COPY . .
RUN pip install -c constraints.txt '.[team,documents]'

FROM source AS serve-install
RUN pip install -r requirements-serve.txt
COPY . .
RUN pip install --no-deps .

FROM base AS team
COPY --from=team-install /opt/venv /opt/venv
USER 10001
WORKDIR /home/gistmill
CMD ["gistmill", "--help"]

FROM base AS serve
COPY --from=serve-install /opt/venv /opt/venv
USER 10001
WORKDIR /home/gistmill
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/ping')"]
ENTRYPOINT ["gistmill", "serve", "--host", "0.0.0.0"]
CMD ["/model"]
